"""Works out an expression: exactly, in fractions, until a root or a logarithm rules that out."""

import decimal
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from wellread.calculation.expressions import Apply, Step, steps_of
from wellread.calculation.wording import quoted, tidied, without_opener
from wellread.calculation.worked import LONGEST_WHOLE_NUMBER, Worked, written
from wellread.core.errors import ToolError, WrongArguments

LONGEST_EXPRESSION = 1000  # characters
MOST_DIGITS = 1000  # of any value on the way
SHOWN_DIGITS = 12

_PRECISION = LONGEST_WHOLE_NUMBER + 10  # so that no digit of an approximation is shown as if it were exact
_MOST_BITS = math.ceil(MOST_DIGITS * math.log2(10))
_LARGEST_FACTORIAL = 449  # the last with no more than MOST_DIGITS
_PI = (
    "3.14159265358979323846264338327950288419716939937510582097"
    "494459230781640628620899862803482534211706798214808651"
)
_SHARE = r"(?:%|per ?cent(?:age)?)"
_PERCENTAGES = (
    rf"what {_SHARE} of (?P<whole>.+) is (?P<part>.+)",
    rf"(?:what|the) {_SHARE} is (?P<part>.+?) (?:out )?of (?P<whole>.+)",
    rf"(?P<part>.+?) (?:is what|as an?) {_SHARE} of (?P<whole>.+)",
    rf"(?P<part>.+?) out of (?P<whole>.+) (?:as an?|in) {_SHARE}",
    rf"(?:the )?{_SHARE} (?:change|increase|decrease|growth) "
    r"(?:from|between) (?P<a>.+?) (?:to|and) (?P<b>.+)",
)


def calculate(expression: str) -> Worked:
    text = without_opener(tidied(expression, LONGEST_EXPRESSION)).strip("`")
    steps, sides = read(text)
    if len(set(re.findall("[$€£¥₹]", text))) > 1:
        raise WrongArguments(f"{quoted(text)} mixes currencies: multiply by an exchange rate instead.")
    number = _result(steps, text)
    value, exact = written(number, SHOWN_DIGITS)
    about = "" if exact else "about "
    if "whole" in sides:
        return Worked(f"{sides['part']} is {about}{value}% of {sides['whole']}.", f"{value}%")
    if sides:
        change = f"{'a decrease' if number < 0 else 'an increase'} of {about}{value.lstrip('-')}%"
        return Worked(f"From {sides['a']} to {sides['b']} is {change}.", f"{value}%")
    base = " (log is to base 10)" if Apply("log", 1) in steps else ""
    return Worked(f"{text} {'=' if exact else '≈'} {value}{base}", value)


def read(text: str) -> tuple[list[Step], dict[str, str]]:
    """The steps and, if it asks for a percentage, the two numbers as they were written."""
    for pattern in _PERCENTAGES:
        if found := re.fullmatch(pattern, text, re.IGNORECASE):
            sides = found.groupdict()
            first, second, operation = ("part", "whole", "share") if "part" in sides else ("a", "b", "change")
            return [*steps_of(sides[first]), *steps_of(sides[second]), Apply(operation, 2)], sides
    return steps_of(text), {}


def _result(steps: list[Step], text: str) -> Fraction:
    values: list[Fraction] = []
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow, decimal.Underflow]
    try:
        with decimal.localcontext(decimal.Context(_PRECISION, None, -MOST_DIGITS, MOST_DIGITS, traps=traps)):
            for step in steps:
                if isinstance(step, Apply):
                    first = len(values) - step.operands
                    values[first:] = [_bounded(Fraction(_OPERATIONS[step.operation](*values[first:])))]
                else:
                    values.append(_bounded(step))
    except ZeroDivisionError:
        raise WrongArguments(f"{quoted(text)} divides by zero: check its numbers.") from None
    except (OverflowError, decimal.Overflow, decimal.Underflow):
        raise ToolError(f"{quoted(text)} needs over {MOST_DIGITS:,} digits: use smaller numbers.") from None
    except (ValueError, decimal.InvalidOperation):
        raise WrongArguments(
            f"{quoted(text)} has no real value: check what its roots, logarithms and factorials are given."
        ) from None
    return values[0]


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _bounded(number: Fraction) -> Fraction:
    return number if _bits(number) <= _MOST_BITS else Fraction(_decimal(number))


def _decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    if not base and exponent < 0:
        raise ZeroDivisionError
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= 2 * _MOST_BITS:
        return base**exponent.numerator
    return _settled(_decimal(base) ** _decimal(exponent))


def _logarithm(number: Fraction, base: Fraction | None = None) -> Decimal:
    if number <= 0 or (base is not None and base <= 0):
        raise ValueError
    return _settled(_decimal(number).ln() / (_decimal(base).ln() if base else 1))


def _settled(number: Decimal) -> Decimal:
    """Without the last few digits, or the cube root of 27 would be 2.99…9, and its floor 2."""
    return decimal.Context(_PRECISION - 5).plus(number)


def _factorial(number: Fraction) -> int:
    if number.denominator != 1:
        raise ValueError
    if number > _LARGEST_FACTORIAL:
        raise OverflowError
    return math.factorial(number.numerator)


def _round(number: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school and unlike in Python."""
    scale = Fraction(_power(Fraction(10), Fraction(int(places))))
    return math.floor(abs(number) * scale + Fraction(1, 2)) / scale * (-1 if number < 0 else 1)


def _median(*numbers: Fraction) -> Fraction:
    ordered, middle = sorted(numbers), len(numbers) // 2
    return (ordered[middle] + ordered[~middle]) / 2


_OPERATIONS: dict[str, Callable[..., Fraction | Decimal | int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "of": operator.mul,
    "scale": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "mod": operator.mod,
    "negate": operator.neg,
    "%": lambda number: number / 100,
    "+%": lambda number, share: number * (1 + share),
    "-%": lambda number, share: number * (1 - share),
    "off": lambda share, number: number * (1 - share),
    "share": lambda part, whole: 100 * part / whole,
    "change": lambda old, new: 100 * (new - old) / abs(old),
    "pow": _power,
    "sqrt": lambda number: _decimal(number).sqrt(),
    "cbrt": lambda number: _power(abs(number), Fraction(1, 3)) * (-1 if number < 0 else 1),
    "exp": lambda number: _decimal(number).exp(),
    "ln": _logarithm,
    "log": lambda number, base=Fraction(10): _logarithm(number, base),
    "log2": lambda number: _logarithm(number, Fraction(2)),
    "log10": lambda number: _logarithm(number, Fraction(10)),
    "factorial": _factorial,
    "round": _round,
    "floor": math.floor,
    "ceil": math.ceil,
    "abs": abs,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "sum": lambda *numbers: sum(numbers),
    "product": lambda *numbers: math.prod(numbers),
    "average": lambda *numbers: Fraction(sum(numbers), len(numbers)),
    "median": _median,
    "pi": lambda: Decimal(_PI),
    "e": lambda: Decimal(1).exp(),
}
