"""Converts a quantity to another unit, with pint."""

import re
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

from wellread.calculation.units import LONGEST_QUANTITY, parts_of, unit_named
from wellread.calculation.wording import quoted, tidied
from wellread.calculation.worked import Worked, written
from wellread.core.errors import WrongArguments

if TYPE_CHECKING:
    import pint

SHOWN_DIGITS = 6

_MONEY = (
    r"(?i)[$€£¥₹]|(?<![a-z])(?:dollars?|euros?|yen|yuan|rupees?|pesos?|francs?|sterling|cents?|pence|bitcoins?"
    r"|usd|eur|gbp|jpy|cny|inr|chf|cad|aud|btc)\b"
)
# pint evaluates what it is given, so it gets only a few names, each to a power of one digit.
_FACTOR = r"[A-Za-zµΩÅ_]+(?:(?:\^|\*\*)-?[1-9]|[²³])?"
_SAFE = rf"{_FACTOR}(?:(?: ?[*/·] ?| ){_FACTOR}){{0,5}}"
_ASSUMED = {
    r"\b(?:gallon|pint|quart|cup|fluid_ounce|ton)\b": "US measures",
    r"month|year|century": "taking a year as 365.25 days",
}


def convert_units(quantity: str, to: str) -> Worked:
    quantity = tidied(quantity, LONGEST_QUANTITY)
    to = re.sub(r"(?i)^(?:in|to|into) ", "", tidied(to, LONGEST_QUANTITY))
    if re.search(_MONEY, f"{quantity} {to}"):
        raise WrongArguments("Currencies cannot be converted, as rates change: look up a rate and multiply.")
    parts = parts_of(quantity)
    if not parts or not all(words for _, words in parts):
        raise WrongArguments(
            f"{quoted(quantity)} is not a quantity: give a number and a unit, as in 5 miles."
        )
    spellings = [to, *(words for _, words in parts)]
    target, *sources = names = [_name(words, spellings) for words in spellings]
    converted = [_converted(amount, name, target) for (amount, _), name in zip(parts, sources, strict=True)]
    amounts = [amount for amount in converted if amount is not None]
    if len(amounts) < len(parts):
        raise WrongArguments(
            f"{quoted(quantity)} and {quoted(to)} measure different things: choose a unit of the same kind."
        )
    number, exact = written(sum(amounts, Fraction(0)), SHOWN_DIGITS)
    notes = [note for pattern, note in _ASSUMED.items() if re.search(pattern, " ".join(names))]
    note = f" ({', '.join(notes)})" if notes and not {*names} <= {"month", "year"} else ""
    return Worked(f"{quantity} {'=' if exact else '≈'} {number} {to}{note}", f"{number} {to}")


def _name(words: str, beside: list[str]) -> str:
    import pint

    if unit := unit_named(words):
        is_liquid = any(other and other.kind == "volume" for other in map(unit_named, beside))
        return "fluid_ounce" if unit.name == "ounce" and is_liquid else unit.name
    for name in (words.replace(" ", "_"), words, words.lower()) if re.fullmatch(_SAFE, words) else ():
        try:
            _registry().Unit(name)
        except (pint.PintError, ValueError, TypeError):
            continue
        return name
    raise WrongArguments(f"{quoted(words)} is not a known unit: give one such as km, pounds or celsius.")


def _converted(amount: Fraction, source: str, target: str) -> Fraction | None:
    import pint

    registry = _registry()
    try:
        # To pint, bytes and degrees are both plain numbers. Their root units tell them apart.
        if registry.get_root_units(source)[1] != registry.get_root_units(target)[1]:
            return None
        return Fraction(registry.Quantity(amount, source).to(target).magnitude)
    except (pint.PintError, ArithmeticError, ValueError, TypeError):
        return None


@cache
def _registry() -> "pint.UnitRegistry[Any]":
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
