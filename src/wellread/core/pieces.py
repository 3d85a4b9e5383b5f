"""What a longer piece of writing is to be like."""

from dataclasses import dataclass
from typing import Literal

PieceKind = Literal["blog", "tutorial", "report", "summary"]

USUAL_WORDS: dict[PieceKind, int] = {"blog": 700, "tutorial": 1000, "report": 1000, "summary": 250}
FEWEST_WORDS, MOST_WORDS = 50, 5000


@dataclass(frozen=True, slots=True)
class Piece:
    kind: PieceKind
    words: int
    """Of prose, to aim for. Sources that say less give a shorter piece."""
    audience: str = ""
    tone: str = ""
