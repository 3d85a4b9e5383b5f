"""Searches and asks a small handbook in five languages, within each language and across them.

multilingual.toml is model-written and model-labelled. It has 14 sections, so it can show a part that
does harm, and says little about a large library. No part of it is held out from development.
"""

import argparse
import shutil
import statistics
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wellread import Library
from wellread.core.answers import SearchMode
from wellread.core.settings import Settings
from wellread.hub import ModelFiles

ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["entry"]
OTHERS = ("de", "es", "ru", "zh")
PAIRS = {  # the language of the questions, then of the handbook
    **{language: [(language, language)] for language in OTHERS},
    "English on others": [("en", language) for language in OTHERS],
    "others on English": [(language, "en") for language in OTHERS],
}


@dataclass(frozen=True)
class Question:
    text: str
    fact: str | None


def questions(language: str, half: str = "all") -> list[Question]:
    chosen = {"all": ENTRIES, "tune": ENTRIES[::2], "report": ENTRIES[1::2]}[half]
    return [Question(entry["ask"][language], entry.get("fact")) for entry in chosen]


def write_handbook(folder: Path, language: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for number, entry in enumerate(entry for entry in ENTRIES if "text" in entry):
        heading, text = entry["text"][language].split("|")
        (folder / f"{number}.md").write_text(f"# {heading}\n\n{text}\n", encoding="utf-8")
    return folder


def reciprocal_ranks(library: Library, asked: Sequence[Question], mode: SearchMode) -> list[float]:
    def reciprocal_rank(text: str, fact: str) -> float:
        hits = library.search(text, k=10, mode=mode)
        return next((1 / rank for rank, hit in enumerate(hits, 1) if fact in hit.text), 0.0)

    return [reciprocal_rank(question.text, question.fact) for question in asked if question.fact]


def is_answered_rightly(library: Library, question: Question) -> bool:
    answer = library.ask(question.text)
    return question.fact in answer.text if question.fact else answer.status == "unknown"


def unrecognised_reranker(folder: Path) -> str:
    """The default reranker under a name that is not known as English-only, so that it is always used."""
    settings = Settings()
    files = ModelFiles(settings.reranker, settings.cache)
    folder.mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        shutil.copy(files.fetch(name), folder / name)
    return str(folder)


def measure(
    root: Path, pairs: Sequence[tuple[str, str]], half: str, **settings: Any
) -> dict[str, list[float]]:
    scores: dict[str, list[float]] = {}
    for asking, reading in pairs:
        asked = questions(asking, half)
        with Library(root / f"home-{reading}", **settings) as library:
            library.add(write_handbook(root / reading, reading))
            for mode in ("vector", "hybrid", "auto"):
                scores.setdefault(f"{mode} MRR", []).extend(reciprocal_ranks(library, asked, mode))
            for question in asked:
                column = "has the fact" if question.fact else "rightly declined"
                scores.setdefault(column, []).append(is_answered_rightly(library, question))
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--embedder", default="multilingual")
    parser.add_argument("--model", default="none")
    parser.add_argument("--half", choices=["tune", "report", "all"], default="all")
    parser.add_argument(
        "--force-reranker", action="store_true", help="use the English reranker on everything"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        settings = {"embedder": options.embedder, "model": options.model}
        if options.force_reranker:
            settings |= {"reranker": unrecognised_reranker(root / "forced"), "cache": str(root / "cache")}
        for name, pairs in PAIRS.items():
            scores = measure(root, pairs, options.half, **settings)
            cells = (
                f"{column} {statistics.mean(values):.3f}"
                if "MRR" in column
                else f"{column} {sum(values)}/{len(values)}"
                for column, values in scores.items()
            )
            print(f"{name:18}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
