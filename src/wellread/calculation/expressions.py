"""Reads arithmetic, in signs or in words, into steps. Nothing is worked out here."""

import re
from fractions import Fraction
from typing import NamedTuple, NoReturn

from wellread.calculation.wording import NUMBER_WORDS, NUMERAL, SCALES, NotUnderstood, quoted

DEEPEST = 40  # brackets, signs and powers within each other


class Apply(NamedTuple):
    """Replaces the last few values with what the operation makes of them."""

    operation: str
    operands: int


Step = Fraction | Apply

_PERCENT = Apply("%", 1)
_LISTS = ("sum", "product", "average", "median", "min", "max")
_OPERANDS = {  # the fewest and the most
    **dict.fromkeys(_LISTS, (1, 1000)),
    **dict.fromkeys(("sqrt", "cbrt", "abs", "floor", "ceil", "factorial", "exp", "log2", "log10"), (1, 1)),
    **dict.fromkeys(("round", "log", "ln"), (1, 2)),
    "pow": (2, 2),
}
_PHRASES = (
    (r"\b(?:math|np)\.log\b", "ln"),  # natural in Python, and to base 10 on a calculator
    (r"\b(?:math|np)\.|\bthe\b|[$€£¥₹]|\b(?:dollars?|euros?|usd|eur|gbp)\b", " "),
    (r"\( ?\[([^][]*)\] ?\)", r"(\1)"),
    (r"\bsquare root\b", "sqrt"),
    (r"\bcube root\b", "cbrt"),
    (r"\babsolute value\b", "abs"),
    (r"\bnatural log(?:arithm)?\b", "ln"),
    (r"\b(?:multiplied by|times)\b", "*"),
    (r"\bdivided by\b", "/"),
    (r"\b(?:raised +)?to +power(?: of)?\b", "^"),
    (r"\b(?:raised +)?to +(\d+)(?:st|nd|rd|th)(?: power)?\b", r"^ \1"),
    (r"\bper ?cent\b", "%"),
    (r"^ *(?:increase|raise) (.+) by (.+)", r"(\1) + \2"),
    (r"^ *(?:decrease|reduce) (.+) by (.+)", r"(\1) - \2"),
    (r"^ *add (.+) (?:and|to) (.+)", r"(\2) + \1"),
    (r"^ *subtract (.+) from (.+)", r"(\2) - (\1)"),
    (r"^ *multiply (.+) (?:by|and) (.+)", r"(\1) * (\2)"),
    (r"^ *divide (.+) by (.+)", r"(\1) / (\2)"),
    (r"^ *round (.+) to (\w+) (?:decimal places?|decimals?|places?|dp)$", r"round(\1, \2)"),
)
_SPELLINGS = (
    "+ plus, - minus negative –, * x × ·, / ÷ over, ^ **, mod modulo, ( [, ) ], sqrt √, pi π, squared ²,"
    "cubed ³, average mean avg, sum total, min minimum, max maximum, log logarithm, billion bn, thousand k"
)
_SYNONYMS = {other: token for token, *others in map(str.split, _SPELLINGS.split(",")) for other in others}
_TOKEN = rf"{NUMERAL}|log(?:2|10)\b|[a-z]+|\*\*|//|\S"
_LIST = rf"\b(?:{'|'.join(_LISTS)}|mean|avg|total|minimum|maximum)(?: of | ?\(+\[?)[^()]+"


def steps_of(expression: str) -> list[Step]:
    """In postfix order."""
    text = re.sub(_LIST, _spaced, expression.lower())
    for phrase, signs in _PHRASES:
        text = re.sub(phrase, signs, text)
    return _Reader(expression, [_SYNONYMS.get(token, token) for token in re.findall(_TOKEN, text)]).whole()


def _spaced(items: re.Match[str]) -> str:
    """ "max(100,200)" has two numbers, and so has "max(1,200, 3,400)"."""
    return items[0] if re.search(r", | and |,0\d\d", items[0]) else items[0].replace(",", ", ")


def _is_numeral(token: str) -> bool:
    return bool(re.fullmatch(NUMERAL, token))


class _Reader:
    """Recursive descent: each method reads what binds more tightly than the one before."""

    def __init__(self, expression: str, tokens: list[str]) -> None:
        self._expression = expression
        self._rest = ["", "", *reversed(tokens)]
        self._steps: list[Step] = []
        self._depth = 0

    def whole(self) -> list[Step]:
        self._sum()
        if self._rest[-1]:
            self._fail()
        return self._steps

    def _sum(self) -> None:
        self._product()
        of_percentages = self._steps[-1] == _PERCENT
        while sign := self._take("+", "-"):
            self._product()
            is_share = self._steps[-1] == _PERCENT and not of_percentages  # 200 + 10% is 220
            self._steps.append(Apply(sign + "%" if is_share else sign, 2))

    def _product(self) -> None:
        self._signed()
        while True:
            sign = self._take("*", "/", "//", "mod", "%", "of", "off")
            if not sign and self._rest[-1] not in ("(", "pi", "sqrt"):
                return
            if sign == "off":
                if self._steps[-1] != _PERCENT:
                    self._fail()
                self._take("of")
            self._signed()
            self._steps.append(Apply({"": "*", "%": "mod"}.get(sign, sign), 2))

    def _signed(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            raise NotUnderstood(f"The expression is nested over {DEEPEST} deep: work it out in parts.")
        if sign := self._take("-", "+"):
            self._signed()
            self._steps += [Apply("negate", 1)] if sign == "-" else []
        else:
            self._suffixed()
            if self._take("^"):
                self._signed()
                self._steps.append(Apply("pow", 2))
        self._depth -= 1

    def _suffixed(self) -> None:
        self._atom()
        while True:
            if scale := self._take(*SCALES):
                self._steps += [Fraction(SCALES[scale]), Apply("scale", 2)]
            elif power := self._take("squared", "cubed"):
                self._steps += [Fraction(2 if power == "squared" else 3), Apply("pow", 2)]
            elif self._take("!", "factorial"):
                self._steps.append(Apply("factorial", 1))
            elif not (self._rest[-2] == "(" or _is_numeral(self._rest[-2])) and self._take("%"):
                self._steps.append(_PERCENT)
            else:
                return

    def _atom(self) -> None:
        if _is_numeral(self._rest[-1]):
            self._steps.append(Fraction(self._rest.pop().replace(",", "")))
        elif word := self._take(*NUMBER_WORDS):
            self._steps.append(Fraction(NUMBER_WORDS[word]))
        elif self._take("half"):
            self._steps.append(Fraction(1, 2))
        elif constant := self._take("pi", "e"):
            self._steps.append(Apply(constant, 0))
        elif function := self._take(*_OPERANDS):
            self._call(function)
        else:
            self._expect("(")
            self._sum()
            self._expect(")")

    def _call(self, function: str) -> None:
        in_words = self._take("of")
        if self._take("("):
            count = self._items()
            self._expect(")")
        elif in_words and function in _LISTS:
            count = self._items()
        elif in_words or function == "sqrt":
            count = 1
            self._signed()
        else:
            self._fail()
        fewest, most = _OPERANDS[function]
        if not fewest <= count <= most:
            raise NotUnderstood(f"{function} cannot take {count} numbers: check {quoted(self._expression)}.")
        self._steps.append(Apply(function, count))

    def _items(self) -> int:
        self._sum()
        count = 1
        while self._take(",", "and"):
            self._take("and")
            self._sum()
            count += 1
        return count

    def _expect(self, token: str) -> None:
        if not self._take(token):
            self._fail()

    def _take(self, *tokens: str) -> str:
        return self._rest.pop() if self._rest[-1] in tokens else ""

    def _fail(self) -> NoReturn:
        where = f"at {quoted(self._rest[-1])}" if self._rest[-1] else "as it ends too soon"
        raise NotUnderstood(
            f"Cannot read {quoted(self._expression)} {where}: write numbers and signs, as in (12 + 3) * 4."
        )
