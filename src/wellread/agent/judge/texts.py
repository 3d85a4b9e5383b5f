"""Judges a whole text that somebody else wrote."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from wellread.agent.citations import Citations
from wellread.agent.excerpts import Excerpt, excerpts
from wellread.agent.judge import Finding, Judge, overall_risk
from wellread.agent.judge.assertions import assertion
from wellread.agent.segments import Segment, segments
from wellread.core.answers import Claim, Evidence, Judgement, SearchMode
from wellread.core.arguments import LONGEST_QUERY
from wellread.core.errors import UsageError
from wellread.text.blocks import scan
from wellread.text.inline import plain
from wellread.text.terms import key_terms

_PASSAGES = 5  # for each claim
_FEWEST_TERMS = 4  # "It is 8 by default" finds nothing without the sentence before it

Search = Callable[[str, int, SearchMode], Sequence[Evidence]]

SOURCES = "## Sources"
_LISTED_SOURCES = re.compile(rf"^{SOURCES}\s*\n(?:- (?:\[\d+\])+ .*: <\S+>[ \r]*(?:\n|\Z))+", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^>(?: |(?=\r?$))", re.MULTILINE)


def check_against(judge: Judge, text: str, question: str, evidence: Iterable[str]) -> Judgement:
    """Citations give the place of each text in `evidence`, from 1, as `evidence:1`."""
    is_several = isinstance(evidence, Iterable) and not isinstance(evidence, str | bytes)
    now, given = datetime.now(UTC), evidence if is_several else [evidence]
    quotable = [
        excerpt
        for n, each in enumerate((_readable("evidence", each) for each in given), 1)
        for excerpt in excerpts(Evidence("passage", f"evidence:{n}", "", each, plain(each), now))
    ]
    return _judgement((part, judge.check(part, question, quotable)) for part in _parts(text))


def check_by_search(judge: Judge, text: str, question: str, search: Search) -> Judgement:
    findings, before = [], question
    for part in _parts(text):
        quotable: list[Excerpt] = []
        if claim := part.text if part.is_code else assertion(part.text):
            query = claim if len(key_terms(claim)) >= _FEWEST_TERMS else f"{claim} {before}"
            found = search(query[:LONGEST_QUERY], _PASSAGES, "auto")
            # Their grades say how well they fit the claim, and nothing of the question.
            quotable = [excerpt for item in found for excerpt in excerpts(replace(item, relevance=None))]
        findings.append((part, judge.check(part, question, quotable)))
        before = f"{part.text} {question}"
    return _judgement(findings)


def as_asserted(text: str) -> str:
    """A draft without what a written piece adds, which asserts nothing: the list of sources, and `>`."""
    body = _LISTED_SOURCES.sub("", text)
    edges = [at for each in scan(body) if each.kind == "code" for at in (each.start, each.end)]
    body = _QUOTE_MARK.sub(lambda mark: mark[0] * (bisect(edges, mark.start()) % 2), body)
    return body if body.strip() else text


def _parts(text: str) -> list[Segment]:
    if not (parts := segments(as_asserted(_readable("text", text)))):
        raise UsageError("The text is empty; give something to check.")
    return parts


def _readable(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise UsageError(f"The {name} is of type {type(text).__name__}; give it as strings.")
    return text.encode(errors="replace").decode().replace("\0", " ").replace("\r\n", "\n")


def _judgement(found: Iterable[tuple[Segment, Finding]]) -> Judgement:
    findings, citations = list(found), Citations()
    claims = tuple(Claim(part.text, citations.cite(each.excerpts), each.verdict) for part, each in findings)
    return Judgement(
        supported=all(claim.verdict in ("supported", "unchecked") for claim in claims),
        risk=round(overall_risk(each.risk for _, each in findings), 3),
        claims=claims,
        citations=tuple(citations),
    )
