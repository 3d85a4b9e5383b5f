"""English text as a row of its meaningful words, each known as a number, a name or neither."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from wellread.text.names import identifiers
from wellread.text.terms import is_stop_word, terms, whole_term, words

Kind = Literal["word", "number", "count", "name", "opener", "code"]
"""A count is a number spelt out. An opener has a capital that may be only for its place in the sentence."""
NUMBERS, NAMES = ("number", "count"), ("name", "code")

_PIECE = re.compile(
    r"(?P<stop>[,;:()|—]|[.!?](?!\w)|\s[-–]\s|\n)|(?P<tick>`+)|(?P<number>\d+(?:\.\d+)*|(?<![\w.])\.\d+)"
    r"|(?P<word>[^\W\d]\w*(?:\.[^\W\d]\w*|['’]\w+)*)"
)
_GIVES_A_VALUE = re.compile(r"(?:\b(?:is|be|to) |[=:] ?)['\"‘“]$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_COUNTS = {
    word: str(value)
    for value, word in [
        *enumerate(
            """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
            sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
        ),
        *zip(range(30, 100, 10), "thirty forty fifty sixty seventy eighty ninety".split(), strict=True),  # noqa: SIM905
    ]
}
_DENIES = re.compile(r"not|no|never|cannot|none|neither|nor|nothing|\w+n['’]t")
# These deny in other words, so what follows them agrees with a denial and with its absence alike.
_HEDGES = frozenset(
    terms(
        """avoid prevent without unable lack instead rather unless except stop refrain fail disable exclude
        impossible hardly rarely only free prohibit forbid omit ignore skip until whether"""
    )
)
_ARTICLES = ("a", "an", "the")
_NEW_CLAUSE = frozenset("but because if when while whereas which so although however and then".split())  # noqa: SIM905
# Words that frame or join statements, and that a faithful rewording adds freely.
_FILLER = frozenset(
    terms(
        """according additionally additional addition allow although answer based because both called certain
        common commonly context depending different document documentation each either ensure example finally
        following furthermore generally help here however important include just known like made main make
        may might more moreover must need often once one other overall own particular provide recommended
        refer several simply specific specifically step still such sure text therefore through thus
        typically up use using usually various very way well whereas while within yes"""
    )
)


@dataclass(frozen=True, slots=True)
class Word:
    term: str
    kind: Kind
    denial: int
    """1 for the first word after "not", 2 for the next and so on, and 0 outside its reach."""
    hedged: bool
    link: str
    """The small word or the punctuation before it, such as "by" or a comma. A dot is that of `os.path`."""

    @property
    def is_exact(self) -> bool:
        """Whether it has no synonyms."""
        return self.kind in ("number", "name", "code")


@lru_cache(maxsize=2**14)
def phrasing(text: str) -> tuple[Word, ...]:
    return tuple(_words(text))


@lru_cache(maxsize=2**14)
def held(text: str) -> frozenset[str]:
    """Every term that a claim may draw from this text."""
    spelt = (_COUNTS.get(word.lower(), "") for word in words(text))
    digits = re.findall(r"\d+(?:\.\d+)*", evened(text))
    return frozenset({*terms(text), *(word.term for word in phrasing(text)), *spelt, *map(_number, digits)})


def _words(text: str) -> Iterator[Word]:
    in_code, opens, denial, hedged, link = False, True, 0, False, ""
    pieces = list(_PIECE.finditer(evened(text)))
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        spelling, lower = piece[0], piece[0].lower()
        if piece["tick"]:
            in_code = not in_code and len(spelling) < 3
        elif piece["stop"] or (lower in _NEW_CLAUSE and not in_code):
            denial, hedged = 0, hedged and spelling == ","
            link = "" if lower == "." else lower
            opens = spelling not in ",;)" and not piece["word"]
        elif _DENIES.fullmatch(lower) and not in_code and (opens or not spelling.istitle()):
            is_idiom = following and following[0] in ("only", "just", "matter")
            denial = 0 if is_idiom or (denial == 1 and lower != "nor") else 1  # two together cancel
            opens = False
        else:
            before, link = link, link if lower in _ARTICLES else lower
            for term, kind in _read(spelling, in_code or _is_a_literal(piece), opens, denial == 1):
                yield Word(term, kind, denial, hedged, before)
                denial, before, link = denial + bool(denial), ".", ""
            hedged |= whole_term(lower) in _HEDGES
            opens &= bool(piece["number"])  # as after the number of a step


def _is_a_literal(piece: re.Match[str]) -> bool:
    """As in `the default is "site"`, where no synonym will do."""
    text, (start, end) = piece.string, piece.span()
    is_closed = text.startswith(("'", '"', "’", "”"), end)
    return is_closed and bool(_GIVES_A_VALUE.search(text[max(0, start - 8) : start]))


def _read(spelling: str, in_code: bool, opens: bool, denied: bool) -> Iterator[tuple[str, Kind]]:
    if not (spelling[0].isalpha() or spelling[0] == "_"):
        yield _number(spelling), "number"
        return
    spelling = re.split(r"['’]", spelling)[0]
    term = whole_term(spelling)
    if in_code or identifiers(spelling):
        yield from ((whole_term(part), "code") for part in spelling.split(".") if part)
    elif spelling.lower() in _COUNTS and term not in _FILLER:
        yield _COUNTS[spelling.lower()], "count"
    elif is_stop_word(spelling) or (term in _FILLER and not denied and (opens or spelling.islower())):
        return
    elif spelling[0].isupper():
        yield term, "opener" if opens and spelling[1:].islower() else "name"
    elif "." not in spelling:  # e.g.
        yield term, "word"


def evened(text: str) -> str:
    """With one spelling for each figure: the checker takes 1,500 and 1500 to contradict each other."""
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", _FRACTION.sub(" ", text)))


def _number(digits: str) -> str:
    """2.50 is 2.5, though version 3.10 is not 3.1; so only the zeros of a whole number go."""
    return re.sub(r"^(\d+)\.0+$", r"\1", f"0{digits}" if digits[0] == "." else digits)
