"""Compares vector search on passages as they are with search on their gist, which is what gets embedded.

Takes folders in the BEIR layout, and reports tokens embedded and nDCG@10 for each way.
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.encoders import open_embedder
from wellread.text.chunking import Chunker
from wellread.text.gist import gist


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ndcg(ranking: list[str], relevant: set[str]) -> float:
    discounts = 1 / np.log2(np.arange(2, 12))
    gained = sum(discount for discount, found in zip(discounts, ranking, strict=False) if found in relevant)
    return gained / discounts[: len(relevant)].sum()


def compare(folder: Path) -> None:
    settings = Settings()
    embedder = open_embedder(settings)
    chunker = Chunker(embedder.count_tokens, embedder.window - embedder.overhead, settings.overlap_tokens)
    cut = [
        (row["_id"], passage.embedded_text)
        for row in rows(folder / "corpus.jsonl")
        for passage in chunker.cut(Document("", row["title"], row["text"], "jsonl"))
    ]
    queries = {row["_id"]: row["text"] for row in rows(folder / "queries.jsonl")}
    relevant = defaultdict(set)
    for label in csv.DictReader((folder / "qrels/test.tsv").read_text().splitlines(), delimiter="\t"):
        relevant[label["query-id"]].add(label["corpus-id"])

    for name, reduce in (("as they are", str), ("gist", gist)):
        with patch("wellread.encoders.embedder.gist", reduce):
            vectors = embedder.embed_passages([text for _, text in cut])
            nearest = {
                query: np.argsort(-vectors @ embedder.embed_query(queries[query])) for query in relevant
            }
        scores = [
            ndcg([*dict.fromkeys(cut[at][0] for at in nearest[query])], relevant[query]) for query in relevant
        ]
        tokens = sum(embedder.count_tokens([reduce(text) for _, text in cut]))
        print(f"{folder.name}, {name}: {tokens:,} tokens, nDCG@10 {np.mean(scores):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for each in parser.parse_args().folders:
        compare(each)
