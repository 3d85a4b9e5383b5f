"""Links, pictures, equations and lists as Markdown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from wellread.convert import ocr
from wellread.convert.office.elements import Element, find, name_of, value
from wellread.core.settings import Settings
from wellread.text import writing

_FILE_NAME = re.compile(r"(?:[a-z]:\\.*|\S*)\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)", re.IGNORECASE)
_DESCRIBED_BY_MACHINE = ("Description automatically generated", "AI-generated content may be incorrect")


def link(label: str, url: str) -> str:
    if not label.strip() or not url or label.strip() in (url, url.removeprefix("mailto:")):
        return label
    escaped = label.strip().replace("[", r"\[").replace("]", r"\]")
    return label.replace(label.strip(), f"[{escaped}]({quote(url, safe='/:?#@!$&*+,;=%~')})", 1)


def picture_text(description: str, content: bytes, settings: Settings) -> str:
    """A picture's alt text and the text in it."""
    for disclaimer in _DESCRIBED_BY_MACHINE:
        description = description.partition(disclaimer)[0]
    description = "" if _FILE_NAME.fullmatch(description) else " ".join(description.split())
    lines = [f"Figure: {description}" if description else "", ocr.read_image(content, settings)]
    return writing.prose("\n".join(filter(None, lines)))


def equation_text(element: Element) -> str:
    """An equation in the linear form that people type: `(a+b)/2`, `x^2`."""

    def part(name: str) -> str:
        child = find(element, name)
        return "" if child is None else equation_text(child)

    def grouped(name: str, lead: str = "") -> str:
        text = part(name)
        return text and lead + (text if text.isalnum() or len(text) == 1 else f"({text})")

    match name_of(element):
        case "t":
            return str(element.text or "")
        case "f":
            return f"{grouped('num')}/{grouped('den')}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + grouped("sub", "_") + grouped("sup", "^")
        case "rad":
            return f"{part('deg')}√({part('e')})"
        case "nary":
            return (
                f"{value(element, 'naryPr/chr') or '∫'}{grouped('sub', '_')}{grouped('sup', '^')} {part('e')}"
            )
        case "d":
            inside = ",".join(map(equation_text, element.iterfind("{*}e")))
            return f"{value(element, 'dPr/begChr') or '('}{inside}{value(element, 'dPr/endChr') or ')'}"
        case "func" | "m" | "mr" | "eqArr":
            return " ".join(filter(None, map(equation_text, element)))
    return "".join(map(equation_text, element))


def nested_list(items: Iterable[tuple[int, str]]) -> str:
    """Items that already have their markers, each indented under the last shallower one."""
    lines = []
    parents: list[tuple[int, int]] = []
    for depth, item in items:
        while parents and parents[-1][0] >= depth:
            parents.pop()
        indent = parents[-1][1] if parents else 0
        lines.append(" " * indent + item)
        parents.append((depth, indent + item.index(" ") + 1))
    return "\n".join(lines)
