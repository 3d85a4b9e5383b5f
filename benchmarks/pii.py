"""Recall and precision of `redact`, and what it flags in documentation that has next to no personal data.

    python benchmarks/pii.py DATA [--half tune|report] [--errors] [--documentation]

DATA holds `pii/items.jsonl` and `pydantic-ai-docs`. Its sentences are made from templates. Every other
template is for tuning and the rest for reporting, so the halves share no wording. Neither has every kind.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from wellread import Library
from wellread.core.privacy import PiiKind, PiiSpan

KINDS: dict[str, PiiKind] = {
    "CREDIT_CARD": "card",
    "EMAIL_ADDRESS": "email",
    "IBAN_CODE": "iban",
    "US_SSN": "national_id",
    "IP_ADDRESS": "ip_address",
    "PERSON": "person",
    "PHONE_NUMBER": "phone",
}
_HALVES = {"tune": slice(0, None, 2), "report": slice(1, None, 2), None: slice(None)}
_UNSCORED = {"US_DRIVER_LICENSE": "national_id"}  # right to find, and not required


def _overlap(one: PiiSpan, other: PiiSpan) -> bool:
    return one.kind == other.kind and one.start < other.end and other.start < one.end


def _is_covered(text: str, wanted: PiiSpan, found: tuple[PiiSpan, ...]) -> bool:
    """Every letter and digit of it, whatever kind they were taken for."""
    hidden = {at for span in found for at in range(span.start, span.end)}
    return all(at in hidden for at in range(wanted.start, wanted.end) if text[at].isalnum())


def score(library: Library, data: Path, half: str | None, shows_errors: bool) -> None:
    rows = [json.loads(line) for line in (data / "pii/items.jsonl").read_text("utf-8").splitlines()]
    templates = sorted({row["template_id"] for row in rows})[_HALVES[half]]
    rows = [row for row in rows if row["template_id"] in templates]
    counts: Counter[tuple[str, str]] = Counter()
    started = time.perf_counter()
    for row in rows:
        text, found = row["text"], library.redact(row["text"]).spans
        wanted = [PiiSpan(s["start"], s["end"], KINDS[s["type"]]) for s in row["spans"] if s["type"] in KINDS]
        unscored = [s for s in row["spans"] if s["type"] in _UNSCORED]
        for span in wanted:
            is_whole = _is_covered(text, span, found)
            counts[span.kind, "wanted"] += 1
            counts[span.kind, "recalled"] += any(_overlap(span, each) for each in found)
            counts[span.kind, "whole"] += is_whole
            if shows_errors and not is_whole:
                print(f"missed {span.kind} {text[span.start : span.end]!r} in {text[:200]!r}")
        for span in found:
            if any(s["start"] == span.start and _UNSCORED[s["type"]] == span.kind for s in unscored):
                continue
            is_right = any(_overlap(span, each) for each in wanted)
            counts[span.kind, "found"] += 1
            counts[span.kind, "right"] += is_right
            if shows_errors and not is_right:
                print(f"wrong {span.kind} {text[span.start : span.end]!r} in {text[:200]!r}")
    each_ms = (time.perf_counter() - started) / len(rows) * 1000

    print(f"{len(rows)} sentences, {each_ms:.0f} ms each\n{'kind':12} spans  recall  whole  precision")
    for kind in [*KINDS.values(), "all"]:
        n = Counter[str]()
        for (its, what), count in counts.items():
            n[what] += count * (kind in (its, "all"))
        recall, whole = (100 * n[what] / max(1, n["wanted"]) for what in ("recalled", "whole"))
        precision = 100 * n["right"] / max(1, n["found"])
        if n["wanted"] or n["found"]:
            print(f"{kind:12} {n['wanted']:5} {recall:7.1f} {whole:6.1f} {precision:10.1f}")


def flag_documentation(library: Library, data: Path, is_tuning: bool) -> None:
    """Every eighth page, in the order of their paths; tuning takes others than reporting."""
    pages = sorted((data / "pydantic-ai-docs/new").rglob("*.md"))[0 if is_tuning else 4 :: 8]
    flagged: Counter[tuple[str, str]] = Counter()
    words, started = 0, time.perf_counter()
    for text in (page.read_text("utf-8") for page in pages):
        words += len(text.split())
        flagged.update((span.kind, text[span.start : span.end]) for span in library.redact(text).spans)
    seconds = time.perf_counter() - started
    print(f"{len(pages)} pages, {words:,} words, {words / seconds:,.0f} words/s, {flagged.total()} flagged")
    for (kind, value), count in flagged.most_common():
        print(f"{count:5} {kind:12} {value[:70]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["tune", "report"])
    for flag in ("--errors", "--documentation"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.redact("Loading the model is not timed, Ada Byron.")
        if given.documentation:
            flag_documentation(library, given.data, given.half == "tune")
        else:
            score(library, given.data, given.half, given.errors)


if __name__ == "__main__":
    main()
