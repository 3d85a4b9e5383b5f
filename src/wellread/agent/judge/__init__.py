"""Decides whether evidence bears a sentence out, and which excerpts to cite for it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge.assertions import assertion, may_be_title
from wellread.agent.judge.disputes import find_disputes
from wellread.agent.judge.english import judge_english
from wellread.agent.judge.findings import BASELESS, NOTHING_ASSERTED, Finding, together
from wellread.agent.judge.premises import spelt_out
from wellread.agent.judge.risk import overall_risk
from wellread.agent.judge.support import find_support
from wellread.agent.likeness import Likeness
from wellread.agent.segments import Segment
from wellread.core.privacy import PiiKind
from wellread.encoders import Checker, Embedder
from wellread.text.blocks import scan, without_bullet
from wellread.text.language import ENGLISH, language_of

__all__ = ["Finding", "Judge", "overall_risk"]

_LONGEST_SENTENCE = 120  # words
_language_of = lru_cache(maxsize=256)(language_of)


class Judge:
    def __init__(
        self,
        checker: Checker,
        embedder: Embedder,
        forbidden_in: Callable[[str], tuple[PiiKind, ...]] | None = None,
    ) -> None:
        """`forbidden_in` tells what personal data a text has, where the reader may not see any."""
        self._forbidden_in = forbidden_in
        self._checker = checker
        self._embedder = embedder

    def check(self, segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Finding:
        """Judge one sentence, table or code block of an answer."""
        if self._forbidden_in and (kinds := self._forbidden_in(segment.text)):
            return Finding("unsupported", 1.0, (), exposes=kinds)
        if segment.is_code:
            return self._in_any_language(segment, question, evidence)
        if parts := _rows(segment.text) or _pieces(segment.text):
            return together([self._sentence(part, question, evidence) for part in parts])
        finding = self._sentence(segment, question, evidence)
        return (
            NOTHING_ASSERTED if finding.verdict == "unsupported" and may_be_title(segment.text) else finding
        )

    def for_reader(self, forbidden_in: Callable[[str], tuple[PiiKind, ...]]) -> "Judge":
        return Judge(self._checker, self._embedder, forbidden_in)

    def disputing(
        self, claim: str, finding: Finding, question: str, evidence: Sequence[Excerpt]
    ) -> Sequence[Excerpt]:
        """Excerpts of other documents that disagree with a supported claim about the same thing."""
        if finding.verdict != "supported" or language_of(claim, language_of(question)) != ENGLISH:
            return ()
        return find_disputes(claim, finding.excerpts, question, evidence, self._checker)

    def _sentence(self, segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Finding:
        if not (claim := assertion(segment.text)):
            return NOTHING_ASSERTED
        asking = language_of(question)
        if language_of(claim, asking) != ENGLISH:
            return self._in_any_language(segment, question, evidence)
        english = [each for each in evidence if _language_of(each.evidence.text, asking) == ENGLISH]
        foreign = [each for each in evidence if _language_of(each.evidence.text, asking) != ENGLISH]
        is_item = without_bullet(segment.text) != segment.text
        finding = judge_english(claim, question, english, self._checker, is_item=is_item)
        if finding.verdict == "unsupported" and foreign:
            return self._in_any_language(segment, question, foreign)
        return finding

    def _in_any_language(self, segment: Segment, question: str, evidence: Sequence[Excerpt]) -> Finding:
        support = find_support(segment, question, evidence, Likeness(self._embedder))
        if support.sufficient:
            return Finding("supported", 1 - support.coverage, support.excerpts)
        return Finding("unsupported", max(0.5, 1 - support.coverage), ()) if support.excerpts else BASELESS


def _rows(text: str) -> list[Segment]:
    """Those of a table, as the items of a list."""
    if [block.kind for block in scan(text)] != ["table"]:
        return []
    head, _, *rows = text.strip().split("\n")
    return [Segment("", f"- {spelt_out(head, row)}", is_code=False) for row in rows]


def _pieces(text: str) -> list[Segment]:
    """Those of text that runs on without a full stop, which would be slow to judge whole."""
    words = text.split()
    if len(words) <= _LONGEST_SENTENCE:
        return []
    count = len(words) // (_LONGEST_SENTENCE // 3)
    edges = pairwise(len(words) * at // count for at in range(count + 1))
    return [Segment("", " ".join(words[start:end]), is_code=False) for start, end in edges]
