"""What the judge makes of one claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.core.answers import Verdict
from wellread.core.privacy import PiiKind


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    """`unchecked` is for a sentence that asserts nothing, such as "Here are the steps:"."""
    risk: float
    excerpts: tuple[Excerpt, ...]
    """Those that bear the claim out, or that contradict it."""
    is_loose: bool = False
    """It is supported, but strays from the quotes' words or may be at odds with them."""
    exposes: tuple[PiiKind, ...] = ()
    """The personal data that it would show to someone who may not see it."""


NOTHING_ASSERTED = Finding("unchecked", 0.0, ())
BASELESS = Finding("unsupported", 1.0, ())

_WORST_FIRST = ("contradicted", "unsupported", "supported", "unchecked")


def together(parts: Sequence[Finding]) -> Finding:
    """A claim of several parts is as good as the worst of them."""
    verdict = min((part.verdict for part in parts), key=_WORST_FIRST.index)
    excerpts = {id(each): each for part in parts if part.verdict == verdict for each in part.excerpts}
    return Finding(verdict, max(part.risk for part in parts), tuple(excerpts.values()))
