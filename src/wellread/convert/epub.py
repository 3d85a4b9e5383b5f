"""EPUB books: one document of all the chapters, in reading order."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote
from xml.etree import ElementTree

from wellread.convert import ocr
from wellread.convert.archives import damaged, open_archive
from wellread.convert.dating import parse_date
from wellread.convert.html.page import Page, read_page
from wellread.convert.html.parsing import decode_markup
from wellread.core.documents import Document
from wellread.core.errors import Unreadable, install_command
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_UNKNOWN_YEAR = 101  # what Calibre writes for a date that it does not know
_PICTURE = re.compile(r"""<(?:img|image)\b[^<>]*?\b(?:src|href)\s*=\s*["']([^"']+)""", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#\w+;|(?:amp|lt|gt|quot|apos);)")
_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^<>]*>")


@dataclass(frozen=True, slots=True)
class _Chapter:
    path: str
    media_type: str


class _Book:
    """An archive's members, under the names by which its own files refer to them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Books made on Windows or macOS often differ from their manifest in case alone.
        self._names = {name.lower(): name for name in archive.namelist()}
        self._names |= {name: name for name in archive.namelist()}

    def read(self, path: str) -> bytes | None:
        name = self._names.get(path) or self._names.get(path.lower())
        try:
            return self._archive.read(name) if name else None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise damaged("EPUB") from None

    def xml(self, path: str) -> ElementTree.Element | None:
        if (content := self.read(path)) is None:
            return None
        text = _BARE_AMPERSAND.sub("&amp;", _XML_DECLARATION.sub("", decode_markup(content)))
        try:
            return ElementTree.fromstring(text)
        except ElementTree.ParseError:
            raise damaged("EPUB") from None

    def package_path(self) -> str:
        container = self.xml(_CONTAINER)
        root = container.find(".//{*}rootfile") if container is not None else None
        if root is not None and (path := root.get("full-path")):
            return _resolve("", path)
        return next((name for name in self._names.values() if name.endswith(".opf")), "")


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    with open_archive(resource.content, settings, "EPUB") as archive:
        book = _Book(archive)
        path = book.package_path()
        if (package := book.xml(path)) is None:
            raise Unreadable("a zip file, but with no EPUB book in it; give it the suffix of its real format")
        chapters = _spine(package, path)
        _refuse_drm(book, chapters)
        pages = [(chapter, _read(book, chapter, settings)) for chapter in chapters]
    read = [page for _, page in pages if page is not None]
    missing = [chapter.path for chapter, page in pages if page is None]
    if not read:
        raise damaged("EPUB")
    if not (texts := [page.markdown for page in read if page.markdown]):
        raise Unreadable(_why_no_text(settings))
    title = _field(package, "title") or read[0].title or resource.name
    yield Document(
        uri=resource.uri,
        title=title,
        markdown="\n".join([*_front_matter(package, title, settings), *texts]),
        format="epub",
        language=_field(package, "language") or read[0].language,
        dated=_date(package),
        notes=(f"chapters are missing from the book: {', '.join(missing)}",) if missing else (),
    )


def _resolve(referrer: str, reference: str) -> str:
    path = unquote(reference.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer), path)).lstrip("/")


def _spine(package: ElementTree.Element, path: str) -> list[_Chapter]:
    """The chapters in reading order, each once, without the book's table of contents."""
    items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
    listed = (items.get(reference.get("idref")) for reference in package.iterfind(".//{*}spine/{*}itemref"))
    chapters = (
        _Chapter(_resolve(path, item.get("href", "")), item.get("media-type", ""))
        for item in listed
        if item is not None and "nav" not in item.get("properties", "").split()
    )
    contents = {
        _resolve(path, entry.get("href", ""))
        for entry in package.iterfind(".//{*}guide/{*}reference[@type='toc']")
        if "#" not in entry.get("href", "")  # with a fragment, the file may hold chapters too
    }
    unique = list(dict.fromkeys(chapters))
    return [chapter for chapter in unique if chapter.path not in contents] or unique


def _refuse_drm(book: _Book, chapters: list[_Chapter]) -> None:
    """Books without DRM may have this file too, to obfuscate their fonts."""
    encryption = book.xml(_ENCRYPTION)
    references = encryption.iterfind(".//{*}CipherReference") if encryption is not None else ()
    encrypted = {_resolve("", reference.get("URI", "")) for reference in references}
    if any(chapter.path in encrypted for chapter in chapters):
        raise Unreadable("it is encrypted with DRM; get a copy without DRM from its publisher")


def _read(book: _Book, chapter: _Chapter, settings: Settings) -> Page | None:
    if (content := book.read(chapter.path)) is None:
        return None
    if chapter.media_type.startswith("image/") and "svg" not in chapter.media_type:
        return Page("", _picture_text(content, settings), None, None)
    markup = decode_markup(content)
    page = read_page(markup, None, settings, xhtml=True)
    if page.markdown:
        return page
    # A page with no text is a cover or a scan.
    pictures = (book.read(_resolve(chapter.path, source)) for source in _PICTURE.findall(markup))
    texts = (_picture_text(picture, settings) for picture in pictures if picture)
    return Page("", "\n".join(filter(None, texts)), page.language, None)


def _picture_text(picture: bytes, settings: Settings) -> str:
    text = ocr.read_image(picture, settings).strip()
    return f"{writing.prose(text)}\n" if text else ""


def _why_no_text(settings: Settings) -> str:
    if ocr.available(settings):
        return "its pages have no text that can be read; use another edition of the book"
    if settings.ocr == "never":
        return "its pages are pictures, and OCR is turned off; set ocr to auto to read them"
    return f"its pages are pictures, which need OCR; run {install_command('ocr')}"


def _front_matter(package: ElementTree.Element, title: str, settings: Settings) -> Iterator[str]:
    """Who wrote a book and what it is about are often said nowhere else in it."""
    authors = ", ".join(_fields(package, "creator"))
    description = read_page(_field(package, "description") or "", None, settings).markdown
    if authors or description:
        yield f"{writing.heading(1, title)}\n"
    if authors:
        yield f"By {authors}\n"
    if description:
        yield description


def _fields(package: ElementTree.Element, name: str) -> list[str]:
    texts = (" ".join("".join(node.itertext()).split()) for node in package.iterfind(f".//{{*}}{name}"))
    return [text for text in texts if text]


def _field(package: ElementTree.Element, name: str) -> str | None:
    return next(iter(_fields(package, name)), None)


def _date(package: ElementTree.Element) -> datetime | None:
    """When it was published. The time of modification is only when the file was last packed."""
    modified = (node.text or "" for node in package.iterfind(".//{*}meta[@property='dcterms:modified']"))
    # A year alone, or a year and a month, is a valid date in a book.
    published = (f"{text}-01-01"[:10] if len(text) < 10 else text for text in _fields(package, "date"))
    dates = (parse_date(text) for text in (*published, *modified))
    return next((date for date in dates if date is not None and date.year > _UNKNOWN_YEAR), None)
