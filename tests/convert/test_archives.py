import io
import zipfile

import pytest

from wellread.convert.archives import open_archive
from wellread.core.errors import Unreadable
from wellread.core.settings import MEGABYTE, Settings

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def zipped(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part", bytes(size))
    return content.getvalue()


def with_password(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


def test_an_archive_at_the_limit_opens():
    assert len(open_archive(zipped(MEGABYTE), Settings(max_unpacked_mb=1), "DOCX").read("part")) == MEGABYTE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(MEGABYTE + 1), "max_unpacked_mb"),
        (zipped(10)[:-30], "truncated"),
        (with_password(zipped(10)), "password-protected"),
        (OLE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        (OLE + "WordDocument".encode("utf-16-le"), "old binary Office format"),
        (b"plain words", "holds something else"),
        (b"", "empty"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_bad_archive_is_refused_by_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        open_archive(content, Settings(max_unpacked_mb=1), "DOCX")
