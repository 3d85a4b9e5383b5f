"""Makes the missing-answer test: a BEIR folder with SQuAD's answerable questions and half of its paragraphs.

`wellread eval FOLDER --answers` then expects "I don't know" wherever a question's paragraph is left out.
"""

import argparse
import json
import shutil
from collections.abc import Callable
from pathlib import Path


def copy_rows(source: Path, target: Path, keep: Callable[[dict], bool]) -> None:
    with source.open(encoding="utf-8") as lines:
        target.write_text("".join(line for line in lines if keep(json.loads(line))), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("squad", type=Path, help="SQuAD 2 as a BEIR folder")
    parser.add_argument("folder", type=Path, help="where to write the test")
    options = parser.parse_args()
    squad, folder = options.squad, options.folder

    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(squad / "qrels/test.tsv", folder / "qrels/test.tsv")
    copy_rows(squad / "corpus.jsonl", folder / "corpus.jsonl", lambda row: int(row["_id"][-1]) % 2 == 0)
    copy_rows(squad / "queries.jsonl", folder / "queries.jsonl", lambda row: bool(row["metadata"]["answer"]))


if __name__ == "__main__":
    main()
