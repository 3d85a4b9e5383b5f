"""People's names: what the model picks out, less what is plainly code or a product."""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence

from wellread.core.errors import ModelError
from wellread.core.privacy import PiiSpan
from wellread.encoders.tagger import Tagged, Tagger
from wellread.privacy.surroundings import Surroundings, spaced

# Tuned on the tuning half of benchmarks/pii.py, and on the Pydantic AI documentation.
LEAST_CHANCE = 0.4
LEAST_CHANCE_IF_INTRODUCED = 0.01
REMEMBERED = 50_000  # paragraphs

_PARAGRAPH = re.compile(r"^[ \t]*+\|.*+|(?:^(?![ \t]*+\|)[ \t]*+\S.*+\n?)++", re.MULTILINE)
_INTRODUCED = re.compile(
    r"\b(?:(?:mr|mrs|ms|miss|mx|dr|prof)\.?|dear"
    r"|(?:my|his|her|first|last|full|given|family|maiden) name(?: is|:)"
    r"|surname(?: is|:)|call me|i am|i['’]m) $|^\W*name\W*:\W*$",
    re.IGNORECASE | re.MULTILINE,
)
_PEOPLE_COLUMN = re.compile(
    r"(?:first|last|full|given|family|middle|employee|patient|contact|student) ?name|surname|forename"
)
_PARTICLES = frozenset(
    ["van", "von", "der", "den", "de", "da", "di", "del", "dos", "du", "la", "le", "bin", "al"]
)
_TITLES = frozenset(["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "dear", "hi", "hello"])
_IN_CODE_BEFORE = re.compile(r"[_/@\\‹]$|[a-z]{2}\.$")
_IN_CODE_AFTER = re.compile(r"[_(\[@=]|\.[a-z_]")
_CAMEL_CASE = re.compile(r"(?!Ma?c|D[aeiu]|L[ae]|Van|Fitz)\w*[a-z][A-Z]|.*\d")
_VERSION = re.compile(r"[ -]v?\d\.\d")
_PRODUCTS = frozenset(
    """ada alexa apache bert cassandra celery claude copilot cortana django docker gemini gemma grafana grok
    groq haiku jenkins jinja jira jupyter kafka kimi kotlin kubernetes llama maven mistral nova ollama opus
    pascal perl postgres prometheus pydantic python qwen redis siri sonnet sphinx terraform vercel""".split()  # noqa: SIM905
)
"""Alone or with each other. Beside a surname, one of these is a first name."""


class Names:
    """Threads may share it. The same paragraphs come up again and again, so it keeps what it found."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._found: OrderedDict[bytes, tuple[tuple[int, int], ...]] = OrderedDict()
        self._keeping = threading.Lock()

    def load(self) -> None:
        try:
            self._tagger.load()
        except ModelError as error:
            raise ModelError(
                f"Cannot look for people's names, so nothing was sent or shown. {error} Correct the setting "
                "names_model, or set it to `none` to let names through."
            ) from error

    def find(self, texts: Sequence[str]) -> list[list[PiiSpan]]:
        self.load()
        paragraphs = [
            [(each.start(), each[0].rstrip()) for each in _PARAGRAPH.finditer(text)] for text in texts
        ]
        found = self._in_paragraphs({text for its in paragraphs for _, text in its})
        return [
            [PiiSpan(at + start, at + end, "person") for at, text in its for start, end in found[text]]
            for its in paragraphs
        ]

    def _in_paragraphs(self, paragraphs: set[str]) -> dict[str, tuple[tuple[int, int], ...]]:
        keys = {text: hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in paragraphs}
        with self._keeping:
            found = {text: self._found[key] for text, key in keys.items() if key in self._found}
        if unread := [text for text in paragraphs if text not in found]:
            tagged = self._tagger.tag([_as_prose(text) for text in unread])
            found |= {text: tuple(_names(text, words)) for text, words in zip(unread, tagged, strict=True)}
        with self._keeping:
            for text, key in keys.items():
                self._found[key] = found[text]
                self._found.move_to_end(key)
            while len(self._found) > REMEMBERED:
                self._found.popitem(last=False)
        return found


def names_in_columns(around: Surroundings) -> Iterator[PiiSpan]:
    for cell in around.cells:
        value = around.text[cell.start : cell.end]
        if _PEOPLE_COLUMN.fullmatch(spaced(cell.column)) and len(value) > 1 and value[0].isalpha():
            yield PiiSpan(cell.start, cell.end, "person")


def _as_prose(paragraph: str) -> str:
    """Of the same length. The model has seen no Markdown."""
    return paragraph.replace("|", ",").replace("*", " ").replace("·", " ").replace("’", "'")


def _names(text: str, words: Sequence[Tagged]) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(words):
        if not _begins_a_name(text, words[at]):
            at += 1
            continue
        first = last = at
        while (further := _next_part(text, words, last, 1)) is not None:
            last = further
        while (further := _next_part(text, words, first, -1)) is not None:
            first = further
        start, end, at = words[first].start, words[last].end, last + 1
        if end - start > 1 and not _is_a_thing(text, start, end):
            yield start, end


def _begins_a_name(text: str, word: Tagged) -> bool:
    if word.person < LEAST_CHANCE_IF_INTRODUCED and word.named < LEAST_CHANCE:
        return False
    if not _may_be_part(text, word) or word.end - word.start < 2:
        return False
    return word.person >= LEAST_CHANCE or bool(_INTRODUCED.search(text[max(0, word.start - 24) : word.start]))


def _may_be_part(text: str, word: Tagged) -> bool:
    spelling = text[word.start : word.end]
    if not spelling[0].isalpha() or spelling.lower() in _TITLES or _CAMEL_CASE.match(spelling):
        return False
    if _IN_CODE_BEFORE.search(text[max(0, word.start - 3) : word.start]) and not text.endswith(
        " _", 0, word.start
    ):
        return False
    return not _IN_CODE_AFTER.match(text, word.end) and not (
        spelling.islower() and word.is_everyday and len(spelling) > 1 and word.person < 0.9
    )


def _next_part(text: str, words: Sequence[Tagged], at: int, step: int) -> int | None:
    """The word that carries a name on in one direction, past a hyphen, an initial's stop or a `van der`."""
    for other in range(at + step, at + 4 * step, step):
        if not 0 <= other < len(words):
            return None
        word, (left, right) = words[other], sorted([at, other])
        spelling, gap = text[word.start : word.end], text[words[left].end : words[right].start]
        if not spelling[0].isalpha() or spelling in _PARTICLES:
            continue
        is_initial = words[left].end - words[left].start == 1
        is_joined = (
            gap in (" ", "\xa0", "-")
            or (is_initial and gap in (". ", ".", "'", "’", "''"))
            or (
                gap[:1] == " "
                and "\n" not in gap
                and bool(gap.split())
                and _PARTICLES.issuperset(gap.split())
            )
        )
        is_named = word.person >= LEAST_CHANCE or (
            spelling[0].isupper()
            and word.named >= LEAST_CHANCE
            and (not word.is_everyday or len(spelling) == 1)
        )
        return other if is_joined and is_named and _may_be_part(text, word) else None
    return None


def _is_a_thing(text: str, start: int, end: int) -> bool:
    parts = re.split(r"[ -]", text[start:end].lower())
    return (
        _PRODUCTS.issuperset(parts)
        or bool(_VERSION.match(text, end))
        or (text[start - 1 : start] == "`" == text[end : end + 1] and len(parts) == 1)
    )
