"""Opening the zip containers that Office files and e-books are."""

import io
import zipfile

from wellread.core.errors import Unreadable
from wellread.core.settings import MEGABYTE, Settings

_ZIP_MAGIC = b"PK"
_OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
# Office encrypts a zip by wrapping it in the container of its old formats, as a stream of this name.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_FLAG = 0x1
PASSWORD_PROTECTED = "it is password-protected; save a copy without the password"


def open_archive(content: bytes, settings: Settings, kind: str) -> zipfile.ZipFile:
    """The archive, if it is safe to unpack. `kind` names the format in messages: `DOCX`, `EPUB`, …

    The sizes checked are the declared ones, which is enough: `zipfile` never reads past them.
    """
    if not content.startswith(_ZIP_MAGIC):
        raise Unreadable(_why_not_a_zip(content, kind))
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise damaged(kind) from None
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise Unreadable(PASSWORD_PROTECTED)
    if sum(member.file_size for member in members) > settings.max_unpacked_mb * MEGABYTE:
        raise Unreadable(
            f"it unpacks to more than {settings.max_unpacked_mb} MB; "
            "raise the setting max_unpacked_mb if you trust it"
        )
    return archive


def damaged(kind: str) -> Unreadable:
    return Unreadable(f"the {kind} file is truncated or damaged; copy or export it again")


def _why_not_a_zip(content: bytes, kind: str) -> str:
    if not content:
        return "the file is empty; copy or export it again"
    if not content.startswith(_OLE_MAGIC):
        return f"it is named as {kind} but holds something else; give it the suffix of its real format"
    if _ENCRYPTED_STREAM in content:
        return PASSWORD_PROTECTED
    return f"it is in the old binary Office format; open it and save it as {kind}"
