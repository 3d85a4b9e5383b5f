"""Directives. One that is not known here keeps its text, and none reads another file or runs anything."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from wellread.convert.rst.body import Body
from wellread.convert.rst.lines import Lines, dedented, end_of_indented, end_of_paragraph, hanging, next_text
from wellread.convert.rst.tables import Cell

_OPTION = re.compile(r":([\w -]+):(?: +(.*))?")
_OBJECT = re.compile(
    r"(\w+:[\w:]+|\w*(function|method|decorator|option|command)|class|exception|attribute|property|data|type"
    r"|envvar|confval|setting|describe|object|opcode)"
)
_NAME = re.compile(r"([\w.-]+)\s*(?:[(\[]|$)")
_ITEM = re.compile(r"[-*+](?: +|$)")


@dataclass(frozen=True, slots=True)
class _Directive:
    name: str
    arguments: Lines
    """The lines before the options. Where a directive takes no arguments, they are the start of its text."""
    options: dict[str, str]
    content: Lines

    @property
    def argument(self) -> str:
        return " ".join(self.arguments).strip()

    @property
    def text(self) -> Lines:
        return [*self.arguments, "", *self.content]


def write_directive(body: Body, name: str, lines: Lines) -> str:
    write = _WRITERS.get(name) or (_object if _OBJECT.fullmatch(name) else _unknown)
    if name.startswith("auto") and name not in _WRITERS:
        write = _generated
    return write(body, _parse(name, lines))


def _parse(name: str, lines: Lines) -> _Directive:
    end = end_of_paragraph(lines, 1)
    first_option = next((number for number in range(1, end) if _OPTION.fullmatch(lines[number])), end)
    options: dict[str, str] = {}
    key = ""
    for line in lines[first_option:end]:
        if option := _OPTION.fullmatch(line):
            key = option[1]
            options[key] = option[2] or ""
        elif line.startswith(" "):
            options[key] += f" {line.strip()}"
        else:  # the blank line before the content is missing
            end = lines.index(line, first_option)
            break
    return _Directive(name, lines[:first_option], options, lines[end:])


def _label(body: Body, text: str) -> str:
    return f'<p class="rubric">{body.inline(text)}</p>' if text else ""


def _nothing(_body: Body, _directive: _Directive) -> str:
    return ""


def _unknown(body: Body, directive: _Directive) -> str:
    title = directive.options.get("title") or directive.options.get("caption") or ""
    return _label(body, title) + body.html(directive.text)


def _transparent(body: Body, directive: _Directive) -> str:
    return body.html(dedented(directive.content))


def _titled(body: Body, directive: _Directive) -> str:
    return _label(body, directive.arguments[0]) + body.html([*directive.arguments[1:], *directive.content])


def _admonition(body: Body, directive: _Directive) -> str:
    title = {"seealso": "See also", "impl-detail": "Implementation detail"}.get(directive.name)
    # The text may start on the directive's own line and go on with fields, which are then not options.
    fields = [f":{key}: {value}" for key, value in directive.options.items() if key not in ("class", "name")]
    text = [*directive.arguments, "", *fields, *directive.content]
    return _label(body, title or directive.name.title()) + body.html(text)


def _version(body: Body, directive: _Directive) -> str:
    version, _, text = directive.arguments[0].partition(" ")
    opening = f"{_VERSION_WORDS[directive.name]} version {version}"
    if directive.name == "deprecated-removed":
        removal, _, text = text.partition(" ")
        opening += f", removed in version {removal}"
    lines = [text, *directive.arguments[1:], *directive.content]
    return _label(body, opening) + body.html(lines) if any(lines) else f"<p>{escape(opening)}.</p>"


def _code(body: Body, directive: _Directive) -> str:
    language, _, tab = directive.arguments[0].partition(" ")
    title = directive.options.get("caption") or ((tab or language) if directive.name == "code-tab" else "")
    lines = dedented([*directive.arguments[1:], *directive.content])
    return _label(body, title) + body.code(lines, language or body.language)


def _literal(body: Body, directive: _Directive) -> str:
    """Code whose argument, if it has one, is not a language."""
    if "hide" in directive.options:
        return ""
    lines = directive.text if directive.name == "math" else [*directive.arguments[1:], *directive.content]
    return body.code(dedented(lines), _LITERAL_LANGUAGES[directive.name])


def _object(body: Body, directive: _Directive) -> str:
    """An entry of an API reference, under the anchor that Sphinx gives it."""
    signatures = "\n".join(directive.arguments).replace("\\\n", "").replace("\\", "").strip().split("\n")
    kind = directive.name.rpartition(":")[2]
    found = _NAME.search(signatures[0].partition("=")[0] if "(" not in signatures[0] else signatures[0])
    name = found[1] if found else ""
    anchor, outer = _anchor(body, directive.name, name, signatures[0]), body.owner
    prefix = f"{kind} " if kind in ("class", "exception") else ""
    if prefix:
        body.owner = name
    terms = "".join(
        f'<dt class="sig" id="{escape(anchor)}">{prefix}{escape(signature)}</dt>' for signature in signatures
    )
    facts = [f":{key}: {value}" for key, value in directive.options.items() if value and key != "module"]
    definition = body.html([*facts, "", *dedented(directive.content)])
    body.owner = outer
    return f"<dl>{terms}<dd>{definition}</dd></dl>"


def _anchor(body: Body, directive: str, name: str, signature: str) -> str:
    domain, _, kind = directive.rpartition(":")
    if kind.endswith("option"):
        return "cmdoption-" + re.split(r"[\s,=\[]", signature.lstrip("-"))[0]
    if not name or kind in ("describe", "object"):
        return ""
    if kind in ("envvar", "confval", "setting", "opcode"):
        return f"{kind}-{name}"
    if domain not in ("", "py"):
        return f"c.{name}" if domain == "c" else name
    owner = "" if name.startswith(f"{body.owner}.") else body.owner
    return ".".join(filter(None, (body.module, owner, name)))


def _glossary(body: Body, directive: _Directive) -> str:
    lines, entries, position = dedented(directive.content), [], 0
    while (position := next_text(lines, position)) < len(lines):
        end = end_of_indented(lines, position + 1)
        if not lines[position].startswith(".. "):
            term = lines[position].partition(" : ")[0]
            anchor = "term-" + re.sub(r"[^\w.]+", "-", term).strip("-")
            definition = body.html(dedented(lines[position + 1 : end]))
            entries.append(
                f'<dt id="{anchor}">{body.inline(term)}</dt>{definition and f"<dd>{definition}</dd>"}'
            )
        position = end
    return f"<dl>{''.join(entries)}</dl>"


def _module(body: Body, directive: _Directive) -> str:
    body.module = "" if directive.argument == "None" else directive.argument
    return body.html([directive.options.get("synopsis", ""), "", *directive.content])


def _highlight(body: Body, directive: _Directive) -> str:
    body.language = directive.argument
    return ""


def _image(body: Body, directive: _Directive) -> str:
    source, description = "".join(directive.arguments), directive.options.get("alt", "")
    return f'<p><img src="{escape(source)}" alt="{escape(description)}"></p>{_transparent(body, directive)}'


def _included(body: Body, directive: _Directive) -> str:
    if not directive.argument.startswith("<"):  # docutils' own lists of special characters
        body.unread.append(directive.argument)
    return _label(body, directive.options.get("caption", ""))


def _generated(body: Body, directive: _Directive) -> str:
    """autodoc would take the text from the source code. The name, and any text added to it, are here."""
    body.unread.append(f"the docstring of {directive.argument}")
    return f"<p><code>{escape(directive.argument)}</code></p>{_transparent(body, directive)}"


def _raw(body: Body, directive: _Directive) -> str:
    if source := directive.options.get("file") or directive.options.get("url"):
        body.unread.append(source)
    return "\n".join(directive.content) if "html" in directive.argument.split() else ""


def _list_table(body: Body, directive: _Directive) -> str:
    rows = [_items(row) for row in _items(dedented(directive.content))]
    return _table(body, directive, rows, 0) if rows and all(rows) else _unknown(body, directive)


def _csv_table(body: Body, directive: _Directive) -> str:
    options = directive.options
    if source := options.get("file") or options.get("url"):
        body.unread.append(source)
    delimiter = {"space": " ", "tab": " "}.get(options.get("delim", ""), options.get("delim", "")[:1] or ",")
    lines = [f"{line}\n" for line in dedented(directive.content)]
    try:
        header = [*csv.reader([options.get("header", "")], skipinitialspace=True)]
        records = [*header, *csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
    except (csv.Error, ValueError):
        return body.code(directive.content, "csv")
    rows = [[value.split("\n") for value in record] for record in records if record]
    return _table(body, directive, rows, int("header" in options))


def _table(body: Body, directive: _Directive, rows: list[list[list[str]]], headers: int) -> str:
    declared = directive.options.get("header-rows", "")
    headers += int(declared[:3]) if declared.isdecimal() else 0
    cells = [[Cell(text, number < headers) for text in row] for number, row in enumerate(rows)]
    return _label(body, directive.argument) + body.table(cells)


def _items(lines: Lines) -> list[list[str]]:
    """The items of a bulleted list, or none if the lines are anything else."""
    items, position = [], 0
    while (position := next_text(lines, position)) < len(lines):
        if not (marker := _ITEM.match(lines[position])):
            return []
        item, position = hanging(lines, position, marker.end())
        items.append(item if item[0] else dedented(item))
    return items


_VERSION_WORDS = {
    "versionadded": "New in",
    "versionchanged": "Changed in",
    "versionremoved": "Removed in",
    "deprecated": "Deprecated since",
    "deprecated-removed": "Deprecated since",
}
_LITERAL_LANGUAGES = {
    **dict.fromkeys(("testcode", "ipython", "jupyter-execute", "plot"), "python"),
    **dict.fromkeys(("testoutput", "parsed-literal", "productionlist", "prompt", "uml"), ""),
    **dict.fromkeys(("graphviz", "digraph", "graph"), "dot"),
    "doctest": "pycon",
    "math": "math",
    "mermaid": "mermaid",
}
_NAMES: dict[Callable[[Body, _Directive], str], str] = {
    _admonition: """note warning tip hint important caution danger attention error todo seealso impl-detail
        availability""",
    _code: "code code-block sourcecode code-tab",
    _csv_table: "csv-table",
    _glossary: "glossary",
    _highlight: "highlight",
    _image: "image figure",
    _included: "include literalinclude",
    _list_table: "list-table",
    _literal: " ".join(_LITERAL_LANGUAGES),
    _module: "module currentmodule py:module py:currentmodule",
    _nothing: """toctree contents index meta tabularcolumns testsetup testcleanup sectnum role default-role
        default-domain program rst-class cssclass sectionauthor moduleauthor codeauthor""",
    _raw: "raw",
    _titled: "admonition topic sidebar rubric table tab tab-item group-tab dropdown card grid-item-card",
    _transparent: "only container ifconfig hlist grid autosummary",
    _version: " ".join(_VERSION_WORDS),
}
_WRITERS = {name: write for write, names in _NAMES.items() for name in names.split()}
