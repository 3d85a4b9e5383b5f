"""The words of a page, from PDFium's characters. Callers hold the PDFium lock."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import pypdfium2.raw as pdfium

from wellread.convert.pdf.geometry import Style

# PDFium puts U+0002 or U+FFFE for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_PLAIN = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\u2010": "-", "\u2011": "-", "\x00": None, "\u200b": None, "\ufeff": None}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a"}
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aceinorsuyzıACEINORSUYZ])")
_LAST_DIGITS = re.compile(r"([-−]?\d{1,6})[.,;:)]*$")
_SYMBOL = re.compile(r"[\ue000-\uf8ff\x7f-\x9f]")

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|cmb10|-bd|[a-z]TB$", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|cmti|cmsl\d|sfti|-it$", re.IGNORECASE)
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|nimbusmon|[a-z]tt\d|code", re.IGNORECASE)
_DINGBATS = re.compile(r"dingbats|wingdings|webdings", re.IGNORECASE)
_MEASURABLE = re.compile(r"[A-Za-z]{2}[A-Za-z_,]*[A-Za-z]")
_WORDS_TO_JUDGE_PITCH, _WORDS_MEASURED = 5, 40
_NEXT_LINE = 0.8  # ems; further than any superscript is raised
_TILT_ALLOWED = 0.1  # of a quarter turn; the text layer of a crooked scan tilts a little


@dataclass(frozen=True, slots=True)
class Setting:
    """How a piece of text is set."""

    font: str
    style: Style
    turns: int | None
    """Quarter turns anticlockwise, or none for a slant such as a watermark's."""


@dataclass(slots=True)
class Word:
    text: str
    box: tuple[float, float, float, float]
    """Left, bottom, right and top, in PDF coordinates."""
    origin: tuple[float, float]
    setting: Setting


class Pitches:
    """Finds the code fonts that their names do not give away: all their letters are as wide."""

    def __init__(self) -> None:
        self._seen: defaultdict[str, dict[str, float]] = defaultdict(dict)

    def measure(self, words: list[Word]) -> None:
        for word in words:
            seen, text = self._seen[word.setting.font], word.text
            if len(seen) < _WORDS_MEASURED and word.setting.turns == 0 and _MEASURABLE.fullmatch(text):
                seen[text] = (word.box[2] - word.box[0]) / len(text) / word.setting.style.size

    def fixed(self) -> set[str]:
        return {
            font
            for font, seen in self._seen.items()
            if font and len(seen) >= _WORDS_TO_JUDGE_PITCH and max(seen.values()) < 1.02 * min(seen.values())
        }


def read_words(textpage: Any, pitches: Pitches) -> list[Word]:
    """The words in the order that they are drawn."""
    characters = _Characters(textpage)
    words = [word for found in _WORD.finditer(characters.text) for word in characters.words(*found.span())]
    pitches.measure(words)
    code_fonts = pitches.fixed()
    for word in words:
        if word.setting.font in code_fonts and not word.setting.style.monospaced:
            word.setting = replace(word.setting, style=replace(word.setting.style, monospaced=True))
    return [word for word in words if word.text]


class _Characters:
    """Asks PDFium about the two ends of each word, which is several times quicker than every letter."""

    def __init__(self, textpage: Any) -> None:
        self._page = textpage
        codes = (pdfium.FPDFText_GetUnicode(textpage, i) for i in range(pdfium.FPDFText_CountChars(textpage)))
        self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._rect, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(256)
        self._settings: dict[tuple[bytes, float, float, float, float, float], Setting] = {}
        self._last_asked = -1, Setting("", Style(0), None)

    def words(self, start: int, end: int) -> Iterator[Word]:
        """Usually one word; more where PDFium ran distant pieces of text together."""
        # The middle letter speaks for the word: its ends may be brackets or a footnote mark.
        setting = self._setting((start + end - 1) // 2)
        first, last = self._box(start), self._box(end - 1)
        size = setting.style.size
        along, across = (1, 0) if setting.turns in (1, 3) else (0, 1)
        if setting.turns is None or (
            abs(last[across] - first[across]) < _NEXT_LINE * size
            and abs(last[along] - first[along]) < size * (end - start)
        ):
            yield self._word(start, end, first, last)
            return
        previous = first
        for index in range(start + 1, end):
            box = self._box(index)
            leap, drop = abs(box[along] - previous[along]), abs(box[across] - previous[across])
            if leap > 1.5 * size or drop >= _NEXT_LINE * size:
                yield self._word(start, index, first, previous)
                start, first = index, box
            previous = box
        yield self._word(start, end, first, last)

    def _word(self, start: int, end: int, first: tuple[float, ...], last: tuple[float, ...]) -> Word:
        raised = self._superscript(start, end)
        middle = (start + raised - 1) // 2
        setting = self._setting(middle)
        pdfium.FPDFText_GetCharOrigin(self._page, middle, self._x, self._y)
        box = min(first[0], last[0]), min(first[1], last[1]), max(first[2], last[2]), max(first[3], last[3])
        text = f"{self.text[start:raised]}^{self.text[raised:end]}" if raised < end else self.text[start:end]
        return Word(_spell(text, setting.font), box, (self._x.value, self._y.value), setting)

    def _superscript(self, start: int, end: int) -> int:
        """Where an exponent or a footnote's number starts, lest 10⁶ read as 106; else the word's end."""
        if digits := _LAST_DIGITS.search(self.text, start + 1, end):
            base = self._setting(start)
            for index in range(*digits.span(1)):
                if self._setting(index).style.size < 0.85 * base.style.size:
                    lift = self._box(index)[1] - self._box(start)[1]
                    return index if base.turns == 0 and lift > 0.2 * base.style.size else end
        return end

    def _box(self, index: int) -> tuple[float, ...]:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._page, index, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    def _setting(self, index: int) -> Setting:
        if index == self._last_asked[0]:
            return self._last_asked[1]
        matrix = self._matrix
        pdfium.FPDFText_GetMatrix(self._page, index, matrix)
        named = pdfium.FPDFText_GetFontInfo(self._page, index, self._name, len(self._name), None)
        size = pdfium.FPDFText_GetFontSize(self._page, index)
        key = (self._name.value if named else b"", size, matrix.a, matrix.b, matrix.c, matrix.d)
        if key not in self._settings:
            self._settings[key] = self._describe(index, key[0].decode("latin-1"), size)
        self._last_asked = index, self._settings[key]
        return self._settings[key]

    def _describe(self, index: int, font: str, size: float) -> Setting:
        a, b, c, d = self._matrix.a, self._matrix.b, self._matrix.c, self._matrix.d
        points = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        left, bottom, right, top = self._box(index)
        if points < (drawn := min(top - bottom, right - left)) / 3:
            # Bitmap fonts scale their glyphs themselves, so their stated size means nothing.
            points = 2 * drawn
        angle = math.atan2(b * size, a * size) / (math.pi / 2)
        style = Style(
            max(round(points * 2) / 2, 1.0),
            bool(_BOLD.search(font)),
            bool(_ITALIC.search(font)),
            bool(_MONOSPACED.search(font.rpartition("+")[2])),
        )
        return Setting(font, style, round(angle) % 4 if abs(angle - round(angle)) < _TILT_ALLOWED else None)


def _spell(text: str, font: str) -> str:
    if len(text) <= 2 and (_SYMBOL.fullmatch(text) or _DINGBATS.search(font)):
        return text if text in "✓✔✗✘" else "•"
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_PLAIN)
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text[:-1].replace("\xad", "") + text[-1:].replace("\xad", "-"))
