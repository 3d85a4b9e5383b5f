"""Floors on quick subsets, with the real models. docs/benchmarks.md has the full figures."""

import json

import pytest

from tests.cli.running import as_json

pytestmark = pytest.mark.models
QUESTIONS = 60


def subset(data, into):
    """The first questions, with their own documents and a fifth of the others."""
    queries = (data / "queries.jsonl").read_text().split("\n")[:QUESTIONS]
    asked = {json.loads(line)["_id"] for line in queries}
    header, *rows = (data / "qrels/test.tsv").read_text().splitlines()
    rows = [row for row in rows if row.split("\t")[0] in asked]
    needed = {row.split("\t")[1] for row in rows}
    corpus = filter(None, (data / "corpus.jsonl").read_text().split("\n"))
    kept = [line for n, line in enumerate(corpus) if n % 5 == 0 or json.loads(line)["_id"] in needed]
    (into / "qrels").mkdir(parents=True)
    for name, lines in {
        "queries.jsonl": queries,
        "qrels/test.tsv": [header, *rows],
        "corpus.jsonl": kept,
    }.items():
        (into / name).write_text("\n".join(lines))
    return into


@pytest.mark.parametrize(
    ("name", "floor", "needs_hops"),
    [
        ("2wiki", "recall@5=0.95", True),
        ("musique", "recall@5=0.75", True),
        ("docs-qa", "ndcg@10=0.82", False),
    ],
)
def test_search_holds_its_floor(shared_data, tmp_path, name, floor, needs_hops):
    beir = subset(shared_data / name, tmp_path / name)
    assert as_json("eval", beir, "--floor", floor)["below_floor"] == []
    if needs_hops:
        assert as_json("eval", beir, "--floor", floor, "--config", "hops=0", status=1)["below_floor"]
