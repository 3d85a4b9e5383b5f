"""Ask about the old Pydantic AI docs, move to the new, and see which answers `stale` lists.

python benchmarks/stale.py DATA WORK_FOLDER [--to-label FILE]

The answers are kept in the work folder, and are asked only once. They are in quotes, with no chat model.
`stale_labels.jsonl` says whether each answer whose quotes changed was really invalidated. It is
model-labelled, from the file that `--to-label` writes, which has none of wellread's verdicts.
"""

import argparse
import hashlib
import json
import shutil
from collections import Counter
from pathlib import Path

from refresh import put

from wellread import Answer, Library, NotFound

HERE = Path(__file__).parent
LABELLED = ("questions", "documentation/report", "documentation/tune-more", "documentation/tune")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--to-label", type=Path)
    options = parser.parse_args()
    docs, work = options.data / "pydantic-ai-docs", options.work
    if not (work / "asked").exists():
        ask_and_move(docs, work)
    shutil.rmtree(work / "checked", ignore_errors=True)
    with Library(shutil.copytree(work / "asked", work / "checked"), model="none") as library:
        answers = {each.question: library.resume(each.answers[0]) for each in library.sessions()}
        answers = {question: each for question, each in answers.items() if each.status == "answered"}
        moved = {question for question, each in answers.items() if has_moved(each, library)}
        if options.to_label:
            lines = (
                json.dumps(to_label(question, answers[question], work / "docs")) for question in sorted(moved)
            )
            options.to_label.write_text("\n".join(lines))
            return
        listed = {each.question for each in library.stale()}
    labels = {
        e["text"]: e["invalid"]
        for e in map(json.loads, (HERE / "stale_labels.jsonl").read_text().splitlines())
    }
    print(f"{len(answers)} answered, {len(moved)} with a changed quote; others listed: {len(listed - moved)}")
    print(f"without a label: {len(moved - labels.keys())}")
    for half in ("tune", "report"):
        counts = Counter((labels[q], q in listed) for q in moved & labels.keys() if half_of(q) == half)
        print(
            f"{half}: invalid, listed {counts[True, True]} and missed {counts[True, False]}; "
            f"valid, listed {counts[False, True]} and left {counts[False, False]}"
        )


def ask_and_move(docs: Path, work: Path) -> None:
    files = [HERE / f"{name}.jsonl" for name in LABELLED]
    every = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    put(docs / "old", work / "docs")
    with Library(work / "asking", model="none") as library:
        library.add(work / "docs")
        for question in dict.fromkeys(each["text"] for each in every if each["corpus"] == "pydantic-ai"):
            library.ask(question)
        put(docs / "new", work / "docs")
        library.add(work / "docs")  # unlike `refresh`, it leaves the checking to `stale`
    (work / "asking").rename(work / "asked")


def has_moved(answer: Answer, library: Library) -> bool:
    try:
        return any(each.quote not in library.show(each.uri).markdown for each in answer.citations)
    except NotFound:
        return True


def to_label(question: str, answer: Answer, folder: Path) -> dict[str, object]:
    cited = [{"n": each.n, "file": each.uri.removeprefix(f"{folder.as_uri()}/")} for each in answer.citations]
    return {"text": question, "answer": answer.text, "cited": cited}


def half_of(question: str) -> str:
    return ("tune", "report")[hashlib.sha256(question.encode()).digest()[0] % 2]


if __name__ == "__main__":
    main()
