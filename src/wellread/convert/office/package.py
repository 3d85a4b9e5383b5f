"""The package of XML parts that an Office file is, and its properties."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote

from lxml import etree

from wellread.convert.archives import damaged, open_archive
from wellread.convert.office.elements import Element
from wellread.core.clock import from_iso
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings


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
        dated = from_iso(core.findtext("{*}modified")) or from_iso(core.findtext("{*}created"))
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
