"""Bytes to text."""

from wellread.core.errors import Unreadable


def decode(content: bytes, declared: str | None = None) -> str:
    """The text of a file, with `\\n` line ends."""
    try:
        text = content.decode(declared or "utf-8-sig")
    except (UnicodeDecodeError, LookupError):
        raise Unreadable("not text in any known encoding; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
