"""Bytes to text. What the bytes show counts for more than what a header declares."""

import codecs
import re
from contextlib import suppress

from wellread.convert.codepages import guess_encoding
from wellread.core.errors import Unreadable

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Files that declare these are, in practice, written in the larger encoding.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
}
# Servers and templates declare these by default, whatever the file holds.
_HABITUAL = ("ascii", "cp1252", "iso8859-1")

_SAMPLE_BYTES = 2**16

# Backspace and escape are left out: saved terminal output is full of them.
_CONTROL = re.compile("[\x00-\x07\x0e-\x19\x1c-\x1f\x7f]")
_UNICODE_CONTROLS = 0.05  # valid UTF-8 is rarely an accident, so it is given more room
_LEGACY_CONTROLS = 0.005  # a tenth of random bytes are control characters
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(content: bytes, declared: str | None = None) -> str:
    """The text of a file, with `\\n` line ends."""
    text = _marked(content)
    if text is None:
        text = _unmarked(content.removeprefix(codecs.BOM_UTF8), _codec(declared))
    if text is None:
        raise Unreadable("not text in any known encoding; save it as UTF-8, or correct its name")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _marked(content: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            text = content.decode(encoding, "replace")
            return text if _is_wide_text(text) else None
    return None


def _unmarked(content: bytes, declared: str | None) -> str | None:
    if declared and declared.startswith("iso2022") and content.isascii():
        return content.decode(declared, "replace")
    text = _utf8(content)
    if text is not None and _few_controls(text, _UNICODE_CONTROLS, spare=2):
        return text
    if wide := _utf16(content):
        return wide
    if not _few_controls(content[:_SAMPLE_BYTES].decode("latin-1"), _LEGACY_CONTROLS, spare=0):
        return None
    if declared:
        with suppress(UnicodeError):
            return content.decode(declared)
    encoding = guess_encoding(_accented_lines(content))
    return content.decode(encoding, "replace") if encoding else None


def _codec(declared: str | None) -> str | None:
    """The declared encoding, if it is one that somebody chose on purpose."""
    try:
        name = codecs.lookup((declared or "").strip("\"' ").removeprefix("x-")).name
        b" ".decode(name, "ignore")  # refuses base64 and the other codecs that do not give text
    except (LookupError, ValueError):
        return None
    return None if name in _HABITUAL or name.startswith("utf-") else _SUPERSETS.get(name, name)


def _few_controls(text: str, share: float, spare: int) -> bool:
    sample = text[:_SAMPLE_BYTES].rstrip("\0")
    return len(_CONTROL.findall(sample)) <= spare + share * len(sample) and bool(sample or not text)


def _utf8(content: bytes) -> str | None:
    """UTF-8, allowing for a few bytes pasted in from Windows-1252."""
    with suppress(UnicodeError):
        return content.decode()
    text = content.decode(errors="surrogateescape")
    sample = _accented_lines(content).decode(errors="surrogateescape")
    strays = len(_STRAY_BYTE.findall(sample))
    sound = len(sample) - len(sample.encode("ascii", "ignore")) - strays
    if not sound or sound < 2 * strays - 1:
        return None
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _utf16(content: bytes) -> str | None:
    """Without a byte-order mark, UTF-16 shows by the side on which its zero bytes fall."""
    even, odd = content[:_SAMPLE_BYTES:2].count(0), content[1:_SAMPLE_BYTES:2].count(0)
    if max(even, odd) <= 2 * min(even, odd):
        return None
    text = content.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    return text if _is_wide_text(text) else None


def _is_wide_text(text: str) -> bool:
    """Nearly any bytes decode as UTF-16, but noise gives private and unassigned characters."""
    sample = "".join(text[:_SAMPLE_BYTES].split())
    odd = sum(not character.isprintable() or character == "\ufffd" for character in sample)
    return odd <= _UNICODE_CONTROLS * len(sample)


def _accented_lines(content: bytes) -> bytes:
    """A sample of the lines that say something about the encoding."""
    lines = b"\n".join(line for line in content.splitlines() if not line.isascii())
    return lines[: lines.find(b"\n", _SAMPLE_BYTES) + 1 or None]
