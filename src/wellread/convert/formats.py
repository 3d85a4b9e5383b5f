"""What a file really is. Its first bytes count most, then what the server says, then its name."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath

from wellread import postgres
from wellread.convert.decoding import decode
from wellread.convert.languages import language_of
from wellread.core.errors import Unreadable, Unsupported
from wellread.core.sources import Resource

_OFFICE = "application/vnd.openxmlformats-officedocument"
_HEAD_BYTES = 2048


@dataclass(frozen=True, slots=True)
class Format:
    converter: str
    """The module under `wellread.convert` that reads it."""
    note: str | None = None


@dataclass(frozen=True, slots=True)
class _Kind:
    converter: str
    called: str
    suffixes: str
    media_types: str = ""
    binary: bool = False


_HTML = _Kind("html", "a web page", ".html .htm .xhtml .shtml", "text/html application/xhtml+xml")
_MARKDOWN = _Kind(
    "markdown",
    "Markdown",
    ".md .markdown .mdown .mkd .mdx .qmd .rmd",
    "text/markdown text/x-markdown text/mdx",
)
_TEXT = _Kind("text", "plain text", ".txt .text .log")
_CODE = _Kind("code", "source code", "", "application/json application/yaml application/xml text/xml")
_DELIMITED = _Kind(
    "tables.delimited", "a CSV table", ".csv .tsv .tab .psv", "text/csv text/tab-separated-values"
)
_PDF = _Kind("pdf", "a PDF", ".pdf", "application/pdf", binary=True)
_DOCX = _Kind(
    "docx", "a Word document", ".docx .docm .dotx", f"{_OFFICE}.wordprocessingml.document", binary=True
)
_PPTX = _Kind(
    "pptx", "a slide deck", ".pptx .pptm .ppsx", f"{_OFFICE}.presentationml.presentation", binary=True
)
_EPUB = _Kind("epub", "an EPUB book", ".epub", "application/epub+zip", binary=True)
_WORKBOOK = _Kind(
    "tables.workbook",
    "a spreadsheet",
    ".xlsx .xlsm .xltx .xlsb .xls .ods",
    f"{_OFFICE}.spreadsheetml.sheet application/vnd.oasis.opendocument.spreadsheet",
    binary=True,
)
_SQLITE = _Kind(
    "tables.sqlite", "a SQLite database", ".sqlite .sqlite3 .db3", "application/vnd.sqlite3", binary=True
)
_IMAGE = _Kind(
    "image",
    "an image",
    ".png .jpg .jpeg .gif .webp .bmp .tif .tiff",
    "image/png image/jpeg image/gif image/webp image/bmp image/tiff",
    binary=True,
)
_MIME = _Kind("mime", "a message or saved page", ".eml .mht .mhtml", "message/rfc822 multipart/related")
_MARKED_UP_SHEET = _Kind("tables.markup", "an HTML or XML table", "")
_KINDS = (
    _MIME,
    *(_HTML, _MARKDOWN, _TEXT, _CODE, _DELIMITED, _PDF, _DOCX, _PPTX, _EPUB, _WORKBOOK, _SQLITE, _IMAGE),
    _Kind("tables.live", "a database", "", postgres.SCHEMA_TYPE),
    _Kind("svg", "an SVG drawing", ".svg", "image/svg+xml"),
    _Kind("rst", "reStructuredText", ".rst .rest", "text/x-rst"),
    _Kind("jsonl", "JSON Lines", ".jsonl .ndjson .jsonlines", "application/jsonl application/x-ndjson"),
    _Kind("notebook", "a notebook", ".ipynb", "application/x-ipynb+json"),
)
_BY_SUFFIX = {suffix: kind for kind in _KINDS for suffix in kind.suffixes.split()}
_BY_MEDIA_TYPE = {media_type: kind for kind in _KINDS for media_type in kind.media_types.split()}

_SAVE_AS = {
    ".doc": "an old Word file; save it as .docx",
    ".ppt": "an old PowerPoint file; save it as .pptx",
    ".odt": "an OpenDocument text; save it as .docx",
    ".odp": "an OpenDocument presentation; save it as .pptx",
    ".rtf": "a Rich Text file; save it as .docx",
}

_UNWANTED_SUFFIXES = {
    "an archive; unpack it first": "7z bz2 deb dmg egg gz iso jar rar rpm tar tgz war whl xz zip zst",
    "audio or video": "aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg ogg ogv opus wav webm wmv",
    "a font or an icon": "eot icns ico otf ttc ttf woff woff2",
    "a binary file": "a bin class dll dylib exe gguf h5 inv mo npy npz o obj onnx parquet pickle pkl psd pt "
    "pyc pyd pyo safetensors so swp wasm db-journal db-shm db-wal sqlite-shm sqlite-wal",
    "a generated file": "lock lockb map",
    "a key or other secret": "crt der env gpg jks kdbx key keystore p12 pem pfx ppk tfstate",
}
_UNWANTED = {
    f".{suffix}": reason for reason, suffixes in _UNWANTED_SUFFIXES.items() for suffix in suffixes.split()
}
_GENERATED_NAME = re.compile(
    r".*[.-](min|bundle)\.(js|mjs|css)|.*-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum|searchindex\.js"
    r"|thumbs\.db|~\$.*"
)
_SECRET_NAME = re.compile(r"id_(rsa|dsa|ecdsa|ed25519)(\.pub)?|\.env(\..*)?|\.(netrc|pgpass|npmrc|pypirc)")

_IMAGE_MAGIC = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00\x00\x00\x00", re.DOTALL
)
_COMPRESSED_MAGIC = (b"\x1f\x8b\x08", b"\xfd7zXZ\x00", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
_ZIP_PARTS = {"word/": _DOCX, "ppt/": _PPTX, "xl/": _WORKBOOK, "META-INF/container.xml": _EPUB}
_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")
_MIME_HEADERS = re.compile(rb"(?:(?:[\w-]+:|[ \t]).*\n)*?MIME-Version: 1\.0", re.IGNORECASE)
_XML_WORKBOOK = re.compile(rb"<(?:ss:)?Workbook\s[^<>]*urn:schemas-microsoft-com:office:spreadsheet")
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def wants(name: str) -> bool:
    """Whether a file may be worth reading, going by its name alone."""
    return _why_unwanted(name) is None


def identify(resource: Resource) -> Format:
    """Choose the converter. Raises `Unreadable` or `Unsupported` where there is none."""
    claimed = _claimed(resource)
    if actual := _by_signature(resource.content, claimed):
        return _despite(claimed, actual)
    if claimed is not _HTML and (reason := _why_unwanted(resource.name)):
        raise Unsupported(reason)
    if _suffix(resource.name) == ".xml" and _XML_WORKBOOK.search(resource.content[:_HEAD_BYTES]):
        return Format(_MARKED_UP_SHEET.converter)
    if claimed is None:
        return Format(_unlabelled(resource).converter)
    return _despite(claimed, _without_signature(resource, claimed))


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower()).suffix


def _why_unwanted(name: str) -> str | None:
    if _GENERATED_NAME.fullmatch(name.lower()):
        return "a generated file"
    if _SECRET_NAME.fullmatch(name.lower()):
        return "a key or other secret"
    return _UNWANTED.get(_suffix(name))


def _claimed(resource: Resource) -> _Kind | None:
    """What the name and the server say that it is."""
    served = _BY_MEDIA_TYPE.get((resource.media_type or "").partition(";")[0].strip().lower())
    named = _BY_SUFFIX.get(_suffix(resource.name))
    if named in (None, _TEXT) and language_of(resource.name):
        named = _CODE
    if served is _HTML and named in (_MARKDOWN, _DELIMITED) and not _opens_with_tag(resource.content):
        return named  # some servers call everything text/html
    if served is _CODE:  # JSON or XML says less than .ipynb or .svg does
        return named or served
    return served or named


def _opens_with_tag(content: bytes) -> bool:
    return content[:_HEAD_BYTES].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def _despite(claimed: _Kind | None, actual: _Kind) -> Format:
    if claimed is None or claimed.converter == actual.converter:
        return Format(actual.converter)
    return Format(actual.converter, f"Labelled as {claimed.called}, but it is {actual.called}; read as that.")


def _by_signature(content: bytes, claimed: _Kind | None) -> _Kind | None:
    head = content[:_HEAD_BYTES]
    if head.startswith(b"%PDF-") or (claimed is _PDF and b"%PDF-" in head):
        return _PDF
    if head.startswith(b"SQLite format 3\x00"):
        return _SQLITE
    if _IMAGE_MAGIC.match(head):
        return _IMAGE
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


def _zipped(content: bytes, claimed: _Kind | None) -> _Kind:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        if claimed in _ZIP_PARTS.values():
            raise Unreadable("cut short or damaged; download or save it again") from None
        raise _archive(claimed) from None
    for part, kind in _ZIP_PARTS.items():
        if any(name.startswith(part) for name in names) and (kind is _EPUB or "[Content_Types].xml" in names):
            return kind
    if "content.xml" in names:
        head = content[:_HEAD_BYTES]
        if b"opendocument.text" in head or b"opendocument.presentation" in head:
            raise Unreadable(_SAVE_AS[".odt" if b"opendocument.text" in head else ".odp"])
        if b"opendocument.spreadsheet" in head:
            return _WORKBOOK
    if claimed and claimed in _ZIP_PARTS.values():
        return claimed  # its converter can say which part is missing
    raise _archive(claimed)


def _archive(claimed: _Kind | None) -> Unreadable:
    if claimed is None:
        return Unsupported("an archive; unpack it first")
    return Unreadable(f"an archive, not {claimed.called}; unpack it first")


def _compound(content: bytes) -> _Kind:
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
        return _WORKBOOK
    raise Unsupported("an old Office file or other binary; save it as .docx, .pptx or .xlsx")


def _without_signature(resource: Resource, claimed: _Kind) -> _Kind:
    is_page = _WEB_PAGE.match(resource.content[:_HEAD_BYTES])
    # Reporting tools often export a web page or a CSV file under this name, since Excel opens both.
    if _suffix(resource.name) == ".xls" and _is_text(resource):
        return _MARKED_UP_SHEET if _opens_with_tag(resource.content) else _DELIMITED
    if is_page and (claimed.binary or claimed.converter in ("tables.delimited", "jsonl", "notebook")):
        raise Unreadable(
            f"a web page, not {claimed.called}: probably an error or sign-in page; download it again"
        )
    if not claimed.binary:
        return _HTML if is_page and claimed is _MARKDOWN else claimed
    if _is_text(resource):
        raise Unreadable(f"text, not {claimed.called}; download it again, or correct its name")
    if claimed is _IMAGE:
        return claimed  # the image library knows more signatures than are listed here
    raise Unreadable(f"not {claimed.called}: it is damaged, encrypted or misnamed; save a fresh copy")


def _unlabelled(resource: Resource) -> _Kind:
    if _WEB_PAGE.match(resource.content[:_HEAD_BYTES]):
        return _HTML
    if _MIME_HEADERS.match(resource.content[:_HEAD_BYTES]):
        return _MIME
    if not _is_text(resource):
        remedy = _SAVE_AS.get(_suffix(resource.name))
        raise Unreadable(remedy) if remedy else Unsupported("a binary file")
    return _CODE if language_of(resource.name, resource.content) else _TEXT


def _is_text(resource: Resource) -> bool:
    try:
        decode(resource.content, resource.charset)
    except Unreadable:
        return False
    return True
