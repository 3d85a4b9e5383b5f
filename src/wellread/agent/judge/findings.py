"""What the judge makes of one claim."""

from dataclasses import dataclass

from wellread.agent.excerpts import Excerpt
from wellread.core.answers import Verdict


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    """`unchecked` is for a sentence that asserts nothing, such as "Here are the steps:"."""
    risk: float
    excerpts: tuple[Excerpt, ...]
    """Those that bear the claim out, or that contradict it."""


NOTHING_ASSERTED = Finding("unchecked", 0.0, ())
BASELESS = Finding("unsupported", 1.0, ())
