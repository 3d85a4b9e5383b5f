"""What Word and PowerPoint files share: their package of XML parts, properties, pictures and equations.

Elements and attributes are matched by local name, because Strict Open XML renames every namespace.
"""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from lxml import etree

from wellread.convert import ocr
from wellread.convert.archives import damaged, open_archive
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.text import writing

Element = Any
"""lxml's stubs cannot say that a child is an element, or that an attribute is text."""

_FILE_NAME = re.compile(r"(?:[a-z]:\\.*|\S*)\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)", re.IGNORECASE)
_DESCRIBED_BY_MACHINE = ("Description automatically generated", "AI-generated content may be incorrect")


@dataclass(frozen=True, slots=True)
class Relation:
    kind: str
    """The last word of its type: `styles`, `image`, `hyperlink`, …"""
    target: str
    """The name of a part, or a URL."""


@dataclass(frozen=True, slots=True)
class Properties:
    title: str | None
    language: str | None
    dated: datetime | None


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}
        self._relations: dict[str, dict[str, Relation]] = {}

    def read(self, part: str) -> bytes:
        """The bytes of a part; none if it is missing, as a picture that was only linked is."""
        member = self._members.get(part.casefold())
        return self._archive.read(member) if member else b""

    def xml(self, part: str) -> Element:
        """The root of a part, or an empty element if it is missing."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(part) or b"<missing/>", parser)

    def relations(self, part: str) -> dict[str, Relation]:
        if part not in self._relations:
            folder, name = posixpath.split(part)
            entries = self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            self._relations[part] = {entry.get("Id"): _relation(entry, folder) for entry in entries}
        return self._relations[part]

    def target(self, part: str, relation_id: str) -> str:
        relation = self.relations(part).get(relation_id)
        return relation.target if relation else ""

    def related(self, part: str, kind: str) -> str:
        """The first part of a kind that `part` refers to. The package itself is the part with no name."""
        return next((found.target for found in self.relations(part).values() if found.kind == kind), "")

    def properties(self) -> Properties:
        core = self.xml(self.related("", "core-properties"))
        dated = _date(core.findtext("{*}modified")) or _date(core.findtext("{*}created"))
        return Properties(core.findtext("{*}title"), core.findtext("{*}language") or None, dated)


@contextmanager
def open_package(content: bytes, settings: Settings, kind: str) -> Iterator[Package]:
    """The package, with any damage that turns up while it is read reported as such."""
    with open_archive(content, settings, kind) as archive:
        try:
            yield Package(archive)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error).lower():
                raise Unreadable("its content is nested more than 256 deep; simplify it") from None
            raise damaged(kind) from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise damaged(kind) from None


def _relation(entry: Element, folder: str) -> Relation:
    target = entry.get("Target", "")
    if entry.get("TargetMode") != "External":
        target = posixpath.normpath(posixpath.join(folder, unquote(target))).lstrip("/")
    return Relation(entry.get("Type", "").rpartition("/")[2], target)


def _date(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat((text or "").strip())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in any namespace; nothing if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.rpartition("}")[2] == name), "")


def value(element: Element, path: str) -> str:
    """The `val` of the descendant at a path such as `pPr/numPr/ilvl`."""
    return attribute(find(element, path), "val")


def is_on(element: Element, path: str) -> bool:
    """Whether a switch such as `rPr/b` is present and not turned off."""
    return find(element, path) is not None and value(element, path) not in ("0", "false", "off")


def find(element: Element, path: str) -> Element:
    return None if element is None else element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def number(text: str, default: int = 0) -> int:
    return int(text) if text.removeprefix("-").isdecimal() else default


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
