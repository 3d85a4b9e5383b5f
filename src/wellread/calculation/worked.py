"""The result of a calculation, and how a number is written in it."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

LONGEST_WHOLE_NUMBER = 100  # digits
_SMALLEST_PLAIN = -9  # as a power of ten


@dataclass(frozen=True)
class Worked:
    statement: str
    """Stands alone: "15% of 240 = 36"."""
    value: str
    """The bare result: "36"."""


def written(number: Fraction, digits: int) -> tuple[str, bool]:
    """The number, and whether that is exact. A short one is given whole, and a long one to `digits`."""
    whole = len(str(abs(int(number))))
    if whole > LONGEST_WHOLE_NUMBER:
        shown = _rounded(number, digits)
    elif Fraction(shown := _rounded(number, whole + digits + 4)) != number:
        shown = _rounded(number, max(digits, whole + 2))
    plain = _SMALLEST_PLAIN <= shown.adjusted() < LONGEST_WHOLE_NUMBER
    return format(shown, "f" if plain else "e"), Fraction(shown) == number


def _rounded(number: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(number.numerator, number.denominator).normalize(context)
