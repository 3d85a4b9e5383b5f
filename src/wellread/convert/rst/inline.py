"""Markup within a paragraph: literals, emphasis, roles, references and substitutions."""

import re
from html import escape

from wellread.convert.rst.lines import Lines, end_of_indented

_START = r"(?<![\w\\`*])"
_END = r"(?![\w`])"
# Markup that is never closed is given up on after this many characters, which keeps the search linear.
_BODY = r"(?=\S)(?:[^`\\]|\\.){1,1000}+"
_MARKUP = re.compile(
    r"\\(?P<escaped>.)"
    rf"|{_START}(?:``(?P<literal>\S.{{0,1000}}?)(?<=\S)``(?!`)"
    rf"|:(?P<role>[\w:+.-]{{1,40}}):`(?P<content>{_BODY})`"
    rf"|_?`(?P<phrase>{_BODY})`(?P<reference>__?)?(?::[\w-]+:)?{_END}"
    rf"|\*\*(?P<strong>\S.{{0,1000}}?)(?<=[^\s\\])\*\*{_END}"
    rf"|\*(?P<emphasis>[^\s*](?:[^*\\`]|\\.){{0,1000}}+)(?<=\S)\*{_END}"
    r"|\|(?P<substitution>[^\s|][^|]{0,100})\|_{0,2}"
    r"|\[(?P<note>[\w#*.-]{1,40})\]_"
    rf"|(?P<name>[^\W_][\w.-]{{0,100}}?)(?P<marks>__?){_END})",
    re.DOTALL,
)
_TITLED = re.compile(r"(.*?)\s*(?<!\\)<([^<>]+)>", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\s|(.))", re.DOTALL)
_TARGET = re.compile(r" *\.\. _(`[^`]+`|[^:]+):(?: +(.*))?")
_SUBSTITUTION = re.compile(r" *\.\. \|([^|]+)\| +(replace|unicode):: *(.*)")
_CODE_POINT = re.compile(r"(?:U\+|0x|\\u|\\x|&#x)([0-9a-f]{2,5})\b;?", re.I)
_ROLE_OR_TICKS = re.compile(r":[\w:]+:(?=`)|`")
_UNDERLINE = re.compile(r"([^\w\s])\1{2,}")

_PROSE_ROLES = frozenset(
    {"ref", "doc", "term", "numref", "abbr", "download", "guilabel", "menuselection", "sub", "subscript"}
)
_TAGS = {"sup": "sup", "superscript": "sup", "dfn": "em", "emphasis": "em", "strong": "strong"}
_NUMBERED_ROLES = {"pep": "PEP", "rfc": "RFC", "issue": "issue", "pr": "pull request", "cve": "CVE"}
_CALLABLE_ROLES = frozenset({"func", "meth"})


class Inline:
    """Writes one document's paragraphs as HTML. Targets may be defined anywhere, so are collected first."""

    def __init__(self, lines: Lines) -> None:
        self._addresses: dict[str, str] = {}
        self._titles: dict[str, str] = {}
        self._substitutions: dict[str, str] = {}
        self._anonymous: list[str] = []
        for position, line in enumerate(lines):
            if line.lstrip().startswith((".. _", ".. |", "__ ")):
                self._define(line, lines, position)
        self._anonymous.reverse()

    def html(self, text: str) -> str:
        pieces, position = [], 0
        for match in _MARKUP.finditer(text):
            pieces += [escape(text[position : match.start()]), self._marked(match)]
            position = match.end()
        return "".join([*pieces, escape(text[position:])])

    def _define(self, line: str, lines: Lines, position: int) -> None:
        continued = lines[position + 1 : end_of_indented(lines, position + 1)] if line[0] != " " else []
        rest = [part.strip() for part in continued]
        if line.lstrip().startswith(("__ ", ".. __:")):
            self._anonymous.append("".join([line.split("__", 1)[1].lstrip(": "), *rest]))
        elif target := _TARGET.fullmatch(line):
            name = _normal(target[1].strip("`"))
            self._addresses[name] = "".join([target[2] or "", *rest])
            self._titles[name] = _title_after(lines, position)
        elif definition := _SUBSTITUTION.fullmatch(line):
            value = " ".join([definition[3], *rest])
            if definition[2] == "unicode":
                value = "".join(chr(int(code, 16)) for code in _CODE_POINT.findall(value))
            # A substitution within a substitution is left as it is, so none can expand without end.
            self._substitutions[_normal(definition[1])] = value.replace("|", r"\|")

    def _marked(self, match: re.Match[str]) -> str:
        if match["escaped"]:
            return escape(match["escaped"].strip())
        if match["literal"]:
            return f"<code>{escape(match['literal'])}</code>"
        if match["role"]:
            return self._role(match["role"].rpartition(":")[2].lower(), match["content"])
        if match["reference"]:
            return self._reference(match["phrase"], match["reference"])
        if match["name"]:
            known = _normal(match["name"]) in self._addresses or (match["marks"] == "__" and self._anonymous)
            return self._reference(match["name"], match["marks"]) if known else escape(match[0])
        if match["substitution"]:
            value = self._substitutions.get(_normal(match["substitution"]))
            return escape(match[0]) if value is None else self.html(value)
        if match["note"]:
            return f"[{escape(match['note'].lstrip('#') or '*')}]"
        if match["phrase"]:
            return _text(match["phrase"]) if match[0][0] == "_" else f"<code>{_text(match['phrase'])}</code>"
        tag = "strong" if match["strong"] else "em"
        return f"<{tag}>{_text(match['strong'] or match['emphasis'])}</{tag}>"

    def _role(self, role: str, content: str) -> str:
        if role == "math":
            return f"${escape(content)}$"
        if role in _TAGS:
            return f"<{_TAGS[role]}>{_text(content)}</{_TAGS[role]}>"
        titled = _TITLED.fullmatch(content) if role not in ("code", "samp", "literal", "file") else None
        if titled and titled[1]:
            return _text(titled[1])
        if role in _NUMBERED_ROLES:
            return f"{_NUMBERED_ROLES[role]} {_text(content)}"
        if role in _PROSE_ROLES:
            title = self._titles.get(_normal(content)) if role == "ref" else None
            return _text(_ROLE_OR_TICKS.sub("", title) if title else content)
        name = content.rpartition(".")[2] if content.startswith("~") else content.removeprefix("!")
        if role in _CALLABLE_ROLES:
            name = name.lstrip(".") + ("" if name.endswith(")") else "()")
        return f"<code>{_text(name)}</code>"

    def _reference(self, phrase: str, marks: str) -> str:
        if titled := _TITLED.fullmatch(phrase):
            label, address = titled[1] or titled[2], "".join(titled[2].split())
        elif marks == "__":
            label, address = phrase, self._anonymous.pop() if self._anonymous else ""
        else:
            label, address = phrase, self._addresses.get(_normal(phrase), "")
        if address.endswith("_") and "/" not in address:
            address = self._addresses.get(_normal(address.strip("`_")), "")
        return f'<a href="{_text(address)}">{_text(label)}</a>' if address else _text(label)


def _text(source: str) -> str:
    return escape(_ESCAPE.sub(r"\1", source))


def _normal(name: str) -> str:
    return " ".join(name.lower().split())


def _title_after(lines: Lines, label: int) -> str:
    """The title of the section that a label stands before, which is how Sphinx shows a reference to it."""
    following = [line for line in lines[label + 1 : label + 10] if line and not line.startswith(".. _")]
    if following and _UNDERLINE.fullmatch(following[0]):
        del following[0]
    return following[0].strip() if len(following) > 1 and _UNDERLINE.fullmatch(following[1]) else ""
