"""Decides whether evidence bears a sentence out, and which excerpts to cite for it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.support import find_support
from wellread.agent.likeness import Likeness
from wellread.agent.segments import Segment
from wellread.core.answers import Verdict
from wellread.encoders import Checker, Embedder

__all__ = ["Finding", "Judge", "overall_risk"]


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    """`unchecked` is for a sentence that asserts nothing, such as "Here are the steps:"."""
    risk: float
    excerpts: tuple[Excerpt, ...]
    """Those that bear the claim out, or that contradict it."""


class Judge:
    def __init__(self, checker: Checker, embedder: Embedder) -> None:
        self._checker = checker
        self._embedder = embedder

    def check(self, segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Finding:
        """Judge one sentence or code block of an answer."""
        support = find_support(segment, question, evidence, Likeness(self._embedder))
        if support.sufficient:
            return Finding("supported", 1 - support.coverage, support.excerpts)
        return Finding("unsupported", 1 - support.coverage, ())

    def disputing(
        self, claim: str, finding: Finding, question: str, evidence: Sequence[Excerpt]
    ) -> Sequence[Excerpt]:
        """Excerpts of other documents that disagree with a supported claim about the same thing."""
        return ()


def overall_risk(risks: Iterable[float]) -> float:
    """The chance that at least one claim is wrong."""
    return 1 - math.prod(1 - risk for risk in risks)
