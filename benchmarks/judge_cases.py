"""What the judge is fitted and measured on: RAGTruth's answers, documentation, and alterations by rule."""

import json
import random
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from wellread.agent.excerpts import Excerpt, excerpts
from wellread.agent.segments import Segment, segments
from wellread.core.answers import Evidence

HALVES = ("tune", "report")
KINDS = (
    "negation",
    "name from elsewhere",
    "name from the evidence",
    "new number",
    "number from the evidence",
    "opposite word",
)

_AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|will|should|must|may)\b(?! no\b| not|n't|'t)")
_VERB = re.compile(
    r"\b(use|return|provide|support|allow|contain|accept|require|make|take|help|need|let|run)s\b(?= )"
)
_NOT = re.compile(r"(?<=\bcan)not\b| not\b(?! only)| never\b|(?<!ca)(?<!wo)n['’]t\b")
_NAME = re.compile(r"`[A-Za-z_][\w.]{2,}`|(?<=[a-z,] )(?!Passage)[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*\b")
_NUMBER = re.compile(r"(?<![\w.,])(?<![Pp]assage )(?<!Step )\d+(?:[.,]\d+)*(?![.)] [A-Z])")
_PAIRS = """more-less before-after increase-decrease increases-decreases higher-lower highest-lowest
    first-last enable-disable enabled-disabled required-optional same-different add-remove added-removed
    hot-cold high-low large-small larger-smaller faster-slower maximum-minimum most-least include-exclude
    includes-excludes automatically-manually open-close inside-outside easy-difficult top-bottom"""
_OPPOSITES = dict(pair.split("-")[::step] for pair in _PAIRS.split() for step in (1, -1))
_OPPOSABLE = re.compile(rf"(?<= )(?:{'|'.join(_OPPOSITES)})(?=[ ,.])")
_BULLET = re.compile(r"\W*\d+[.)] ")


@dataclass(frozen=True)
class Sentence:
    segment: Segment
    question: str
    evidence: Sequence[Excerpt]
    wrong: bool = False


@dataclass(frozen=True)
class Response:
    source: int
    text: str
    question: str
    passages: list[str]
    hallucinated: bool
    sentences: list[Sentence]


def responses(data: Path, half: str) -> Iterator[Response]:
    """Every source's id in this sample is even, so the multiples of four are for tuning."""
    for line in (data / "ragtruth-qa/items.jsonl").read_text(encoding="utf-8").splitlines():
        item = json.loads(line)
        if HALVES[item["source_id"] // 2 % 2] != half:
            continue
        text, question, evidence = item["response"], item["question"], _quotable(item["evidence"])
        sentences, end = [], 0
        for segment in segments(text):
            start = max(end, text.find(segment.text[:30], end))
            end = start + len(segment.text)
            wrong = any(min(end, span["end"]) - max(start, span["start"]) > 3 for span in item["spans"])
            sentences.append(Sentence(segment, question, evidence, wrong))
        yield Response(
            item["source_id"], text, question, item["evidence"], item["label"] != "supported", sentences
        )


def documentation(data: Path, half: str, count: int = 400) -> list[Sentence]:
    """Sentences of the Pydantic AI documentation, each with its own section and the two around it."""
    found = []
    for path in sorted((data / "pydantic-ai-docs/new").rglob("*.md")):
        if HALVES[zlib.crc32(path.name.encode()) % 2] == half:
            sections = re.split(r"\n(?=##+ )", path.read_text(encoding="utf-8"))
            for at, section in enumerate(sections):
                evidence = _quotable(sections[max(0, at - 1) : at + 2])
                found += [
                    Sentence(Segment("", each.text, is_code=False), "", evidence)
                    for each in _quotable([section])
                    if each.kind == "sentence" and re.fullmatch(r"[A-Z`].{40,250}\.", each.text)
                ]
    numbered = [each for each in found if _NUMBER.search(each.segment.text)]  # few, so all are wanted
    others = [each for each in found if not _NUMBER.search(each.segment.text)]
    return numbered[: count // 4] + random.Random(0).sample(others, count - len(numbered[: count // 4]))


def altered(sentences: Sequence[Sentence]) -> Iterator[tuple[str, Sentence]]:
    """Each sentence changed in each way that it can be. A few, such as a swap within a list, stay true."""
    everywhere = sorted({name for each in sentences for name in _NAME.findall(each.segment.text)})
    for sentence in sentences:
        text, source = sentence.segment.text, " ".join(each.text for each in sentence.evidence)
        text = _BULLET.sub("", text, 1) if _BULLET.match(text) else text
        lot = random.Random(text)
        foreign = [name for name in everywhere if name.strip("`").lower() not in source.lower()]
        new = [number for number in map(str, range(2, 100)) if number not in _NUMBER.findall(source)]
        versions = (
            _negated(text),
            _swapped(text, _NAME, foreign, lot),
            _swapped(text, _NAME, _NAME.findall(source), lot),
            _swapped(text, _NUMBER, new, lot),
            _swapped(text, _NUMBER, _NUMBER.findall(source), lot),
            _OPPOSABLE.sub(lambda word: _OPPOSITES[word[0]], text, 1),
        )
        for kind, version in zip(KINDS, versions, strict=True):
            if version and version != text and version not in source:
                yield kind, replace(sentence, segment=Segment("", version, is_code=False), wrong=True)


def _negated(text: str) -> str | None:
    for pattern, replacement in ((_NOT, ""), (_AUXILIARY, r"\g<0> not"), (_VERB, r"does not \1")):
        if pattern.search(text):
            return pattern.sub(replacement, text, 1).replace("can not", "cannot")
    return None


def _swapped(text: str, pattern: re.Pattern[str], others: Sequence[str], lot: random.Random) -> str | None:
    if not (found := list(pattern.finditer(text))):
        return None
    old = lot.choice(found)
    alike = sorted({each for each in others if each not in text and (each[0] == "`") == (old[0][0] == "`")})
    return text[: old.start()] + lot.choice(alike) + text[old.end() :] if alike else None


def _quotable(passages: Sequence[str]) -> list[Excerpt]:
    now = datetime.now(UTC)
    given = (Evidence("passage", f"evidence:{n}", "", text, text, now) for n, text in enumerate(passages, 1))
    return [excerpt for each in given for excerpt in excerpts(each)]
