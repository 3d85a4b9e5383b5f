"""What a file really is. Its first bytes count most, then what the server says, then its name."""

import io
import re
import zipfile
from dataclasses import dataclass

from wellread.convert.decoding import decode
from wellread.convert.formats import (
    BY_MEDIA_TYPE,
    BY_SUFFIX,
    CODE,
    DELIMITED,
    DOCX,
    EPUB,
    HTML,
    IMAGE,
    MARKDOWN,
    MARKED_UP_SHEET,
    MIME,
    PDF,
    PPTX,
    SQLITE,
    TEXT,
    WORKBOOK,
    Kind,
    suffix_of,
)
from wellread.convert.languages import language_of
from wellread.convert.unwanted import why_unwanted
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.sources import Resource

_HEAD_BYTES = 2048


@dataclass(frozen=True, slots=True)
class Format:
    converter: str
    """The module under `wellread.convert` that reads it."""
    note: str | None = None


_SAVE_AS = {
    ".doc": "an old Word file; save it as .docx",
    ".ppt": "an old PowerPoint file; save it as .pptx",
    ".odt": "an OpenDocument text; save it as .docx",
    ".odp": "an OpenDocument presentation; save it as .pptx",
    ".rtf": "a Rich Text file; save it as .docx",
}


_IMAGE_MAGIC = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00\x00\x00\x00", re.DOTALL
)
_COMPRESSED_MAGIC = (b"\x1f\x8b\x08", b"\xfd7zXZ\x00", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
_ZIP_PARTS = {"word/": DOCX, "ppt/": PPTX, "xl/": WORKBOOK, "META-INF/container.xml": EPUB}
_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")
_MIME_HEADERS = re.compile(rb"(?:(?:[\w-]+:|[ \t]).*\n)*?MIME-Version: 1\.0", re.IGNORECASE)
_XML_WORKBOOK = re.compile(rb"<(?:ss:)?Workbook\s[^<>]*urn:schemas-microsoft-com:office:spreadsheet")
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def identify(resource: Resource) -> Format:
    """Choose the converter. Raises `Unreadable` or `Unsupported` where there is none."""
    claimed = _claimed(resource)
    if actual := _by_signature(resource.content, claimed):
        return _despite(claimed, actual)
    if claimed is not HTML and (reason := why_unwanted(resource.name)):
        raise Unsupported(reason)
    if suffix_of(resource.name) == ".xml" and _XML_WORKBOOK.search(resource.content[:_HEAD_BYTES]):
        return Format(MARKED_UP_SHEET.converter)
    if claimed is None:
        return Format(_unlabelled(resource).converter)
    return _despite(claimed, _without_signature(resource, claimed))


def _claimed(resource: Resource) -> Kind | None:
    """What the name and the server say that it is."""
    served = BY_MEDIA_TYPE.get((resource.media_type or "").partition(";")[0].strip().lower())
    named = BY_SUFFIX.get(suffix_of(resource.name))
    if named in (None, TEXT) and language_of(resource.name):
        named = CODE
    if served is HTML and named in (MARKDOWN, DELIMITED) and not _opens_with_tag(resource.content):
        return named  # some servers call everything text/html
    if served is CODE:  # JSON or XML says less than .ipynb or .svg does
        return named or served
    return served or named


def _opens_with_tag(content: bytes) -> bool:
    return content[:_HEAD_BYTES].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def _despite(claimed: Kind | None, actual: Kind) -> Format:
    if claimed is None or claimed.converter == actual.converter:
        return Format(actual.converter)
    return Format(actual.converter, f"Labelled as {claimed.called}, but it is {actual.called}; read as that.")


def _by_signature(content: bytes, claimed: Kind | None) -> Kind | None:
    head = content[:_HEAD_BYTES]
    if head.startswith(b"%PDF-") or (claimed is PDF and b"%PDF-" in head):
        return PDF
    if head.startswith(b"SQLite format 3\x00"):
        return SQLITE
    if _IMAGE_MAGIC.match(head):
        return IMAGE
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped(content, claimed)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound(content)
    if head.startswith(_COMPRESSED_MAGIC):
        raise _archive(claimed)
    if head.startswith(b"{\\rtf"):
        raise Unreadable(_SAVE_AS[".rtf"])
    if head.startswith(b"version https://git-lfs."):
        raise Unreadable("a Git LFS pointer in place of the file; run `git lfs pull` to fetch it")
    if _PRIVATE_KEY.match(head):
        raise Unsupported("a key or other secret")
    return None


def _zipped(content: bytes, claimed: Kind | None) -> Kind:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        if claimed in _ZIP_PARTS.values():
            raise Unreadable("cut short or damaged; download or save it again") from None
        raise _archive(claimed) from None
    for part, kind in _ZIP_PARTS.items():
        if any(name.startswith(part) for name in names) and (kind is EPUB or "[Content_Types].xml" in names):
            return kind
    if "content.xml" in names:
        head = content[:_HEAD_BYTES]
        if b"opendocument.text" in head or b"opendocument.presentation" in head:
            raise Unreadable(_SAVE_AS[".odt" if b"opendocument.text" in head else ".odp"])
        if b"opendocument.spreadsheet" in head:
            return WORKBOOK
    if claimed and claimed in _ZIP_PARTS.values():
        return claimed  # its converter can say which part is missing
    raise _archive(claimed)


def _archive(claimed: Kind | None) -> Unreadable:
    if claimed is None:
        return Unsupported("an archive; unpack it first")
    return Unreadable(f"an archive, not {claimed.called}; unpack it first")


def _compound(content: bytes) -> Kind:
    """Office's older container, told apart by the names of its streams. It also wraps encrypted files."""

    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in content

    if has("EncryptedPackage"):
        raise Unreadable("encrypted with a password; save a copy without one")
    if has("PowerPoint Document"):
        raise Unreadable(_SAVE_AS[".ppt"])
    if has("WordDocument"):
        raise Unreadable(_SAVE_AS[".doc"])
    if has("Workbook") or has("Book"):
        return WORKBOOK
    raise Unsupported("an old Office file or other binary; save it as .docx, .pptx or .xlsx")


def _without_signature(resource: Resource, claimed: Kind) -> Kind:
    is_page = _WEB_PAGE.match(resource.content[:_HEAD_BYTES])
    # Reporting tools often export a web page or a CSV file under this name, since Excel opens both.
    if suffix_of(resource.name) == ".xls" and _is_text(resource):
        return MARKED_UP_SHEET if _opens_with_tag(resource.content) else DELIMITED
    if is_page and (claimed.binary or claimed.converter in ("tables.delimited", "jsonl", "notebook")):
        raise Unreadable(
            f"a web page, not {claimed.called}: probably an error or sign-in page; download it again"
        )
    if not claimed.binary:
        return HTML if is_page and claimed is MARKDOWN else claimed
    if _is_text(resource):
        raise Unreadable(f"text, not {claimed.called}; download it again, or correct its name")
    if claimed is IMAGE:
        return claimed  # the image library knows more signatures than are listed here
    raise Unreadable(f"not {claimed.called}: it is damaged, encrypted or misnamed; save a fresh copy")


def _unlabelled(resource: Resource) -> Kind:
    if _WEB_PAGE.match(resource.content[:_HEAD_BYTES]):
        return HTML
    if _MIME_HEADERS.match(resource.content[:_HEAD_BYTES]):
        return MIME
    if not _is_text(resource):
        remedy = _SAVE_AS.get(suffix_of(resource.name))
        raise Unreadable(remedy) if remedy else Unsupported("a binary file")
    return CODE if language_of(resource.name, resource.content) else TEXT


def _is_text(resource: Resource) -> bool:
    try:
        decode(resource.content, resource.charset)
    except Unreadable:
        return False
    return True
