"""What becomes of each sentence that a model writes: the judge's finding, in the light of what was asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wellread.agent.excerpts import Excerpt
from wellread.agent.judge import Finding, Judge
from wellread.agent.judge.assertions import is_refusal
from wellread.agent.judge.findings import BASELESS, NOTHING_ASSERTED
from wellread.agent.kinds import is_a_choice, is_yes_or_no, kind_of
from wellread.agent.segments import Segment

Fate = Literal["keep", "skip", "loose", "fail", "refusal"]
"""A skipped sentence is left out with no harm to the rest. A loose one passes, but is too freely put."""

_CONCLUDED = 0.4  # the risk of what the model has worked out from the evidence, and no quote states
_BARE_VERDICT = re.compile(r"(yes|no)\W*", re.IGNORECASE)
_VERDICT = re.compile(r"(yes|no)[,.!]", re.IGNORECASE)
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Pp]lease)\b|^(?:Dear|Hi|Hello|Subject|Thank|Best|Kind|Sincerely)\b")


@dataclass(frozen=True, slots=True)
class Vetting:
    judge: Judge
    question: str
    quotable: Sequence[Excerpt]
    is_brief: bool = False
    wants_closeness: bool = False
    """A small model's freer sentences pass the judge, and more often than not are wrong."""

    @property
    def is_creative(self) -> bool:
        return kind_of(self.question) == "creative"

    def of(self, segment: Segment) -> tuple[Fate, Finding]:
        text = segment.text
        if is_refusal(text):
            return "refusal", NOTHING_ASSERTED
        if self.is_brief and (verdict := _BARE_VERDICT.fullmatch(text)):
            return self._yes_or_no(verdict[1].lower())
        if self.is_creative and _PERSONAL.search(text) and not re.search(r"[\d`]", text):
            return "keep", NOTHING_ASSERTED  # it speaks for the user, and not of the sources
        finding = self.judge.check(segment, self.question, self.quotable)
        if finding.verdict == "supported":
            if self.is_brief and is_a_choice(self.question):
                return "keep", replace(finding, verdict="unchecked", risk=max(finding.risk, _CONCLUDED))
            return "loose" if self.wants_closeness and finding.is_loose else "keep", finding
        if _VERDICT.match(text) and finding.verdict != "contradicted":
            return "skip", finding  # "Yes, you can." proves nothing, and the reason may follow
        if finding.verdict == "unchecked":
            return "keep", finding
        return "fail", finding

    def _yes_or_no(self, verdict: str) -> tuple[Fate, Finding]:
        """No quote can bear out a bare "no", so it goes unchecked, with what it was concluded from."""
        if not is_yes_or_no(self.question):
            return "fail", BASELESS
        asked = Segment("", self.question.partition(" ")[2].rstrip("? ") + ".", is_code=False)
        finding = self.judge.check(asked, "", self.quotable)
        if verdict == "yes" and finding.verdict == "contradicted":
            return "fail", finding
        return "keep", Finding("unchecked", _CONCLUDED, finding.excerpts or tuple(self.quotable[:1]))
