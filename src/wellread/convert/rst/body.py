"""The blocks of a document: sections, paragraphs, lists, code and tables."""

import re
import unicodedata
from collections.abc import Callable
from html import escape

from wellread.convert.html.parsing import TooDeep
from wellread.convert.rst import tables
from wellread.convert.rst.inline import Inline
from wellread.convert.rst.lines import Lines, dedented, end_of_indented, end_of_paragraph, hanging, next_text

DirectiveWriter = Callable[["Body", str, Lines], str]
_Read = tuple[str, int] | None
"""A block's HTML and the line after it, or `None` if the lines are not that kind of block."""

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_DIRECTIVE = re.compile(r"\.\. +([\w:+.-]+?) ?::(?: +|$)")
_LABEL = re.compile(r"\.\. _(`[^`]+`|[^:]+):")
_FOOTNOTE = re.compile(r"\.\. +\[([\w#*.-]+)\](?: +|$)")
_BULLET = re.compile(r"[-*+•](?: +|$)")
_NUMBER = re.compile(r"\(?(\d{1,9}|#|[a-zA-Z]|[ivx]+)[.)](?: +|$)")
_FIELD = re.compile(r":((?:[^:\\`]|\\.)+):(?: +|$)")
_OPTION = re.compile(r"(--?\w\S*(?:,? \S+)*?)(?: {2,}|$)")
_GRID_TOP = re.compile(r"\+-[-+]*\+")
_TAG = re.compile(r"<[^<>]*>")
_BUILD_FIELDS = frozenset({"orphan", "tocdepth", "nosearch", "nocomments", "no-search", "hide-toc"})
# docutils takes an underline that is shorter than its title, provided that it is this long.
_SHORTEST_UNDERLINE = 4


class Body:
    """Writes one document as HTML, and remembers what earlier lines declared."""

    def __init__(self, lines: Lines, directive: DirectiveWriter, max_nesting: int) -> None:
        self.inline = Inline(lines).html
        self.language = ""
        """Of the code that does not name one."""
        self.module = ""
        self.owner = ""
        """The class whose members are being described."""
        self.date = ""
        self.unread: list[str] = []
        self._directive = directive
        self._max_nesting = max_nesting
        self._depth = 0
        self._adornments: list[str] = []
        self._label = ""
        self._anchors: set[str] = set()

    def html(self, lines: Lines) -> str:
        self._depth += 1
        if self._depth > self._max_nesting:
            raise TooDeep(self._max_nesting)
        readers = (self._indented, self._explicit, self._title, self._table, self._list, self._verbatim)
        blocks, position = [], 0
        while (position := next_text(lines, position)) < len(lines):
            attempts = (read(lines, position) for read in readers)
            block, position = next(filter(None, attempts), None) or self._paragraph(lines, position)
            if block:
                blocks.append(block)
                self._label = ""
        self._depth -= 1
        return "".join(blocks)

    def code(self, lines: Lines, language: str) -> str:
        text = escape("\n".join(lines).strip("\n"))
        return f'<pre data-language="{escape(language)}">{text}</pre>'

    def table(self, rows: tables.Rows) -> str:
        return "<table>" + "".join(f"<tr>{''.join(map(self._cell, row))}</tr>" for row in rows) + "</table>"

    def _cell(self, cell: tables.Cell) -> str:
        tag = "th" if cell.is_header else "td"
        return f'<{tag} colspan="{cell.columns}" rowspan="{cell.rows}">{self.html(cell.lines)}</{tag}>'

    def _indented(self, lines: Lines, start: int) -> _Read:
        if lines[start][0] != " ":
            return None
        end = end_of_indented(lines, start)
        return f"<blockquote>{self.html(dedented(lines[start:end]))}</blockquote>", end

    def _explicit(self, lines: Lines, start: int) -> _Read:
        """A directive or a footnote. Targets, substitutions and comments show nothing."""
        line = lines[start]
        if not (line.startswith((".. ", "__ ")) or line == ".."):
            return None
        if line == ".." and not any(lines[start + 1 : start + 2]):
            return "", start + 1
        end = end_of_indented(lines, start + 1)
        rest = dedented(lines[start + 1 : end])
        if label := _LABEL.match(line):
            if label.end() < len(line) or any(rest[:1]):
                return "", end
            self._label = label[1]
            return "", start + 1
        if directive := _DIRECTIVE.match(line):
            return self._directive(self, directive[1].lower(), [line[directive.end() :], *rest]), end
        if note := _FOOTNOTE.match(line):
            return self.html([f"[{note[1].lstrip('#') or '*'}] {line[note.end() :]}", *rest]), end
        return "", end

    def _title(self, lines: Lines, start: int) -> _Read:
        first, second, third = [*lines[start : start + 3], "", ""][:3]
        if _ADORNMENT.fullmatch(first) and first != "::":
            if second and third[:2] == first[:2] and _ADORNMENT.fullmatch(third):
                return self._heading(second.strip(), first[:2]), start + 3
            if not second and len(first) >= _SHORTEST_UNDERLINE:
                return "<hr>", start + 1
        elif _ADORNMENT.fullmatch(second) and len(second) >= min(len(first), _SHORTEST_UNDERLINE):
            return self._heading(first, second[0]), start + 2
        return None

    def _heading(self, title: str, adornment: str) -> str:
        if adornment not in self._adornments:
            self._adornments.append(adornment)
        level = min(self._adornments.index(adornment) + 1, 6)
        text = self.inline(title)
        anchor = slug(self._label or re.sub(r"&#?\w+;", " ", _TAG.sub("", text)))
        # Sphinx numbers a repeated anchor by a count that cannot be known from one file.
        anchor = "" if anchor in self._anchors else anchor
        self._anchors.add(anchor)
        return f'<h{level} id="{anchor}">{text}</h{level}>'

    def _table(self, lines: Lines, start: int) -> _Read:
        if _GRID_TOP.fullmatch(lines[start]):
            end = end_of_paragraph(lines, start)
            rows = tables.grid_table(lines[start:end])
        elif tables.SIMPLE_BORDER.fullmatch(lines[start]) and (end := _end_of_simple_table(lines, start)):
            rows = tables.simple_table(lines[start:end])
        else:
            return None
        return self.table(rows) if rows else self.code(lines[start:end], ""), end

    def _list(self, lines: Lines, start: int) -> _Read:
        if _BULLET.match(lines[start]):
            items, end = self._items(lines, start, _BULLET)
            return f"<ul>{items}</ul>", end
        following = "".join(lines[start + 1 : start + 2])
        # "A. Author wrote" may open a paragraph, whose second line would not be indented.
        if (number := _NUMBER.match(lines[start])) and (following[:1] in " " or _NUMBER.match(following)):
            items, end = self._items(lines, start, _NUMBER)
            return f'<ol start="{number[1]}">{items}</ol>', end
        if field := _FIELD.match(lines[start]):
            return self._field(lines, start, field)
        if option := _OPTION.match(lines[start]):
            text, end = _described(lines, start, option.end())
            if any(text):
                return f"<dl><dt><code>{escape(option[1])}</code></dt><dd>{self.html(text)}</dd></dl>", end
        return None

    def _items(self, lines: Lines, position: int, marker: re.Pattern[str]) -> tuple[str, int]:
        items = []
        while position < len(lines) and (found := marker.match(lines[position])):
            text, end = hanging(lines, position, found.end())
            items.append(f"<li>{self.html(text if text[0] else dedented(text))}</li>")
            position = next_text(lines, end)
        return "".join(items), position

    def _field(self, lines: Lines, start: int, field: re.Match[str]) -> _Read:
        text, end = _described(lines, start, field.end())
        if field[1].lower() in _BUILD_FIELDS:
            return "", end
        if field[1].lower() == "date" and self._depth == 1:
            self.date = self.date or text[0]
        return f"<dl><dt>{self.inline(field[1])}</dt><dd>{self.html(text)}</dd></dl>", end

    def _verbatim(self, lines: Lines, start: int) -> _Read:
        """An interactive session, or lines whose breaks are to be kept."""
        if not lines[start].startswith((">>>", "| ")):
            return None
        end = end_of_paragraph(lines, start)
        if lines[start][0] == ">":
            return self.code(lines[start:end], "pycon"), end
        verses = re.split(r"(?m)^\|(?: |$)", "\n".join(lines[start:end]))[1:]
        return f"<p>{'<br>'.join(map(self.inline, verses))}</p>", end

    def _paragraph(self, lines: Lines, start: int) -> tuple[str, int]:
        end = start + 1
        while end < len(lines) and lines[end][:1] not in " ":
            end += 1
        text = "\n".join(lines[start:end])
        if text.endswith("::"):
            return self._introduced_code(text, lines, end)
        if end == start + 1 and any(lines[end : end + 1]):
            last = end_of_indented(lines, end)
            return (
                f"<dl><dt>{self.inline(text)}</dt><dd>{self.html(dedented(lines[end:last]))}</dd></dl>",
                last,
            )
        return f"<p>{self.inline(text)}</p>", end

    def _introduced_code(self, text: str, lines: Lines, position: int) -> tuple[str, int]:
        introduction = text[:-2] if text[-3:-2].isspace() or text == "::" else text[:-1]
        start = next_text(lines, position)
        end = end_of_indented(lines, start)
        if end == start and start < len(lines) and lines[start][0] in ">$%#":  # quoted instead of indented
            end = end_of_paragraph(lines, start)
        return (
            f"<p>{self.inline(introduction)}</p>{self.code(dedented(lines[start:end]), self.language)}",
            end,
        )


def slug(text: str) -> str:
    """The id that docutils gives to a title or a label."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain).lstrip("-0123456789").rstrip("-")


def _described(lines: Lines, start: int, marker: int) -> tuple[list[str], int]:
    end = end_of_indented(lines, start + 1)
    return [lines[start][marker:], *dedented(lines[start + 1 : end])], end


def _end_of_simple_table(lines: Lines, start: int) -> int:
    """After its third border, or after a second with a blank line beneath. 0 if it has neither."""
    ends = (end for end in range(start + 2, len(lines) + 1) if tables.SIMPLE_BORDER.fullmatch(lines[end - 1]))
    second = next(ends, 0)
    return next(ends, second) if second and any(lines[second : second + 1]) else second
