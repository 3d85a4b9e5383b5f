"""Where the definitions in a source file start and end.

Python is parsed. Other languages, and Python that does not parse, are read by their keywords and
indentation, which needs no grammar and at worst puts a heading a few lines out of place.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    start: int
    """The line that holds its keyword or first decorator, counted from 0."""
    end: int
    """The line after its last."""
    members: tuple["Definition", ...] = ()


_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w: ]+\))?|public|private|protected|internal|static|abstract"
    r"|final|sealed|partial|open|data|case|async|unsafe|const|extern|inline|override|suspend|local|typedef"
    r'|readonly|mutating|fileprivate|""|@\w+)\s+)*'
)
_NAME = r"(?P<name>[^\W\d][\w$]*(?:(?:\.|::?)(?!\d)[\w$]+|-\w+)*[?!]?|\$[\w$]*)"
_CONTAINER = re.compile(
    rf"{_MODIFIERS}(?:enum class|class|interface|trait|object|module|defmodule|record|struct|enum|protocol"
    rf"|extension|service|impl(?:<.*?>)?(?:\s.*?\sfor)?)\s+{_NAME}(?![\w$]|\s+\**\w+\s*[(;=,\[])"
)
_FUNCTIONS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"func\s*\((?:\w+\s+)?\*?(?P<owner>\w+)[^)]*\)\s*{_NAME}\s*[(\[]",
        rf"{_MODIFIERS}(?:def|defp|defmacro|fn|fun|func|function\*?|sub|macro_rules!|message|type)\s+"
        rf"(?:<.*?>\s*)?(?:self\.)?{_NAME}",
        rf"{_MODIFIERS}(?:const|let|var)\s+{_NAME}[^=]*=\s*(?:async\s*)?(?:function\b|(?:\(.*\)[^=]*|\w+\s*)=>|\($)",
        rf"{_NAME}\s*(?:<-|=)\s*(?:async\s+)?function\b",
    )
)
# C and its descendants have no keyword for a function: it is a name, brackets and then a body.
_SIGNATURE = re.compile(r"(?:[\w$<>\[\],.:*&? ]*?[\s*&])??(?P<name>~?[\w$]+(?:::~?\w+)*)\s*(?:<[^()]*>)?\(")
_BODY = re.compile(r"[^;=(){}\n]*(?:\n\s*)?\{|\s*:[^;{}]*\)\s*\{")
_STATEMENT = re.compile(
    r"\b(?:if|else|for|foreach|while|switch|catch|return|new|using|match|when|function)\b"
)
_SIGNATURE_LINES = 30
_LONGEST_OPENING = 300  # no definition's name comes later in its line, and matching stays quick
_BRACE_LANGUAGES = "bash c cpp csharp dart groovy java javascript objectivec svelte typescript vue"
_CLOSER = re.compile(r"[})\]]|end\b")
_CONTINUATION = re.compile(
    r"\{|\).*[{:(,]$|\)[^;{]*$|where\b|(?:public|private|protected):?$|rescue\b|ensure\b"
)

_QUOTED = r'""".*?"""|"(?:\\.|[^"\\\n])*"|' + r"'''.*?'''|'(?:\\.|[^'\\\n])*'"
_SLASH_COMMENTS = re.compile(rf"{_QUOTED}|`(?:\\.|[^`\\])*`|/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)
_HASH_COMMENTS = re.compile(rf"{_QUOTED}|(?<!\S)#[^\n]*", re.DOTALL)
_HASH_LANGUAGES = "bash elixir julia perl powershell python r ruby"

_BRACKETED = re.compile(r"\[+(?P<name>[^\[\],=]+)\]+\s*(?:[#;].*)?$")
_SECTIONS = {
    "ini": _BRACKETED,
    "toml": _BRACKETED,
    "yaml": re.compile(r"(?P<name>[\w./-]+):\s*(?:#.*)?$"),
    "make": re.compile(r"(?P<name>\w[\w./-]*)\s*:(?![:=])"),
    "hcl": re.compile(r'(?P<name>\w+(?: +"[^"]+")*) *\{'),
    "graphql": re.compile(r"(?:type|input|enum|interface|query|mutation)\s+(?P<name>\w+)"),
    "sql": re.compile(
        r"create\s+(?:\w+\s+){0,3}?(?:table|view|function|procedure|trigger|type)\s+"
        r"(?:if not exists\s+)?(?P<name>[^\s(]+)",
        re.IGNORECASE,
    ),
}
_UNDIVIDED = "batch clojure cmake css diff dockerfile haskell json latex ocaml scss xml"


def find_definitions(source: str, language: str) -> tuple[Definition, ...]:
    """In order, and never overlapping."""
    if language in _UNDIVIDED.split():
        return ()
    if language in _SECTIONS:
        return _sections(source.split("\n"), _SECTIONS[language])
    if language == "python" and (module := _parse_python(source)):
        return tuple(_python_definitions(module.body))
    noise = _HASH_COMMENTS if language in _HASH_LANGUAGES.split() else _SLASH_COMMENTS
    lines = noise.sub(_blanked, source).split("\n")
    return tuple(_scan(lines, range(len(lines)), language in _BRACE_LANGUAGES.split()))


def _blanked(noise: re.Match[str]) -> str:
    """A comment leaves only its line ends. A string also leaves its quotes, the last as if indented."""
    line_ends = "\n" * noise[0].count("\n")
    if noise[0].startswith(("/", "#")):
        return line_ends
    return f'"{line_ends}{" " * _LONGEST_OPENING}"' if line_ends else '""'


def _parse_python(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError, SystemError):
        return None


def _python_definitions(nodes: Iterable[ast.AST]) -> Iterator[Definition]:
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            members = _python_definitions(node.body) if isinstance(node, ast.ClassDef) else ()
            yield Definition(node.name, first - 1, node.end_lineno or first, tuple(members))
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            yield from _python_definitions(ast.iter_child_nodes(node))


def _sections(lines: list[str], opening: re.Pattern[str]) -> tuple[Definition, ...]:
    """Parts that each run until the next, less the comments that introduce it."""
    names = {place: found["name"] for place, line in enumerate(lines) if (found := opening.match(line))}
    sections = []
    for start, end in pairwise([*names, len(lines)]):
        while end < len(lines) and lines[end - 1].startswith(("#", ";", "--")):
            end -= 1
        sections.append(Definition(names[start].replace('"', ""), start, end))
    return tuple(sections)


def _scan(lines: list[str], span: range, has_signatures: bool) -> Iterator[Definition]:
    """Definitions among lines from which strings and comments have been removed."""
    start = span.start
    while start < span.stop:
        opening = lines[start].strip()[:_LONGEST_OPENING]
        container = _CONTAINER.match(opening)
        name = container["name"] if container else _function_name(opening)
        if not name and has_signatures:
            name = _signature_name(opening, lines[start : start + _SIGNATURE_LINES])
        if not name or (opening.endswith(";") and "{" not in opening):
            start += 1
            continue
        end = _end_of_block(lines, start, span.stop)
        members = _scan(lines, range(start + 1, end), has_signatures) if container else ()
        yield Definition(name, start, end, tuple(members))
        start = end


def _function_name(opening: str) -> str | None:
    for pattern in _FUNCTIONS:
        if found := pattern.match(opening):
            return ".".join(filter(None, (found.groupdict().get("owner"), found["name"])))
    return None


def _signature_name(opening: str, lines: list[str]) -> str | None:
    found = _SIGNATURE.match(opening) if "(" in opening else None
    if not found or _STATEMENT.search(found[0]):
        return None
    text, depth = "\n".join(lines), 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return found["name"] if _BODY.match(text, bracket.end()) else None
    return None


def _end_of_block(lines: list[str], start: int, stop: int) -> int:
    """A block lasts until a line is indented no further than its first, and includes its closing line."""
    level, end = _indentation(lines[start]), start + 1
    for place in range(start + 1, stop):
        text, indentation = lines[place].strip(), _indentation(lines[place])
        if not text or text.startswith("#"):
            continue
        is_label = re.fullmatch(r"(?!else|try|except|finally)\w+:", text)
        if indentation > level or is_label or (indentation == level and _CONTINUATION.match(text)):
            end = place + 1
        else:
            return place + 1 if indentation == level and _CLOSER.match(text) else end
    return end


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
