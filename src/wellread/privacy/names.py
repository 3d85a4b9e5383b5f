"""People's names, as the model finds them in each paragraph, and as tables and repetition bear them out."""

import hashlib
import re
import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from wellread.core.errors import ModelError
from wellread.core.privacy import PiiSpan
from wellread.encoders import Tagger
from wellread.encoders.tagger import Tagged
from wellread.privacy.name_parts import names_among
from wellread.privacy.surroundings import Cell, Surroundings, spaced

REMEMBERED = 50_000  # paragraphs
LEAST_CHANCE_IN_A_SLUG = 0.99
OUTVOTED_BY = 4  # mentions of a word for each that is taken for a name
LEAST_SHARE = 0.6  # of a column's cells that are names, for the rest to be

# A row, a title or a short line stands alone. A long line may be wrapped prose, and runs on; so does
# one with a number, which may begin an address.
_PARAGRAPH = re.compile(r"^[ \t]*+(?:\|.*+|(?:(?=.{56}|.*\d)\S.*+\n[ \t]*+(?=[^\s|]))*+\S.*+)", re.MULTILINE)
_PEOPLE_COLUMN = re.compile(
    r"(?:first|last|full|given|family|middle|employee|patient|contact|student) ?name|surname|forename"
)
_SLUG = re.compile(r"[^\W\d_]++(?:[_-][^\W_]++)++")  # a title that was a file's name
_ONE_WORD_TITLE = re.compile(r"^#*+ ?(\w++)(?= > |$)", re.MULTILINE)
_NOUN = re.compile(r"\b(?:[Tt]he|[Aa]n?) ([a-z]++)")
_WORD = re.compile(r"\w+")

Places = tuple[tuple[int, int], ...]


class Names:
    """Threads may share it. The same paragraphs come up again and again, so it keeps what it found."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._found: OrderedDict[bytes, Places] = OrderedDict()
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
        paragraphs = [
            [(each.start(), each[0].rstrip()) for each in _PARAGRAPH.finditer(text.replace(" > ", "\n\n "))]
            for text in texts
        ]
        found = self._in_paragraphs({text for its in paragraphs for _, text in its})
        spans = (
            [PiiSpan(at + start, at + end, "person") for at, text in its for start, end in found[text]]
            for its in paragraphs
        )
        return [
            _with_their_columns(text, _unless_outvoted(text, its))
            for text, its in zip(texts, spans, strict=True)
        ]

    def _in_paragraphs(self, paragraphs: set[str]) -> dict[str, Places]:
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


def without_subjects(text: str, spans: Sequence[PiiSpan], nouns: Container[str]) -> list[PiiSpan]:
    """The title "Crane" is no surname where the text speaks of "the crane"."""
    titles = {match.span(1) for match in _ONE_WORD_TITLE.finditer(text) if match[1].lower() in nouns}
    return [span for span in spans if (span.start, span.end) not in titles]


def nouns_in(texts: Iterable[str]) -> set[str]:
    return {noun for text in texts for noun in _NOUN.findall(text)}


def _as_prose(paragraph: str) -> str:
    """Of the same length. The model has seen no Markdown."""
    paragraph = _unslugged(paragraph)
    return paragraph.replace("|", ",").replace("*", " ").replace("·", " ").replace("’", "'")


def _unslugged(paragraph: str) -> str:
    return re.sub("[_-]", " ", paragraph) if _SLUG.fullmatch(paragraph) else paragraph


def _names(paragraph: str, words: Sequence[Tagged]) -> Iterator[tuple[int, int]]:
    """A slug is more often code, so there it takes a full name that the model is sure of."""
    text = _unslugged(paragraph)
    for start, end in names_among(text, words):
        sure = sum(start <= word.start < end and word.person >= LEAST_CHANCE_IN_A_SLUG for word in words)
        if text == paragraph or sure > 1:
            yield start, end


def _unless_outvoted(text: str, spans: list[PiiSpan]) -> list[PiiSpan]:
    """A product that a page names twenty times is bound to pass for a person once."""
    if not spans:
        return spans
    mentions = Counter(_WORD.findall(text))
    taken = Counter(word for span in spans for word in _WORD.findall(text, span.start, span.end))
    return [
        span
        for span in spans
        if mentions[name := text[span.start : span.end]] <= OUTVOTED_BY * max(1, taken[name])
    ]


def _with_their_columns(text: str, spans: list[PiiSpan]) -> list[PiiSpan]:
    columns: dict[str, list[Cell]] = defaultdict(list)
    for cell in Surroundings(text).cells if spans else ():
        if cell.end - cell.start > 1 and text[cell.start].isalpha():
            columns[cell.column].append(cell)
    whole = {(span.start, span.end) for span in spans}
    return spans + [
        PiiSpan(cell.start, cell.end, "person")
        for cells in columns.values()
        if sum((cell.start, cell.end) in whole for cell in cells) >= LEAST_SHARE * len(cells)
        for cell in cells
    ]
