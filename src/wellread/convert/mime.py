"""MIME messages: e-mail, web pages saved as one file, and what Confluence exports as a Word file."""

from collections.abc import Iterator
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from wellread.convert.dating import parse_date
from wellread.convert.decoding import decode
from wellread.convert.html.page import Page, read_page
from wellread.convert.html.parsing import decode_markup
from wellread.core.documents import Document
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    message = message_from_bytes(resource.content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime"):
        raise Unreadable("an encrypted message; save a decrypted copy")
    page, subject = _body(message, settings), str(message.get("Subject", ""))
    is_mail = "To" in message or message.get_content_type() != "multipart/related"
    attached = [name for part in message.iter_attachments() if (name := part.get_filename())]
    note = f"Attachments were not read ({', '.join(attached)}); save them and add them."
    yield Document(
        resource.uri,
        (subject or page.title) if is_mail else (page.title or subject),
        f"{_envelope(message)}\n\n{page.markdown}".strip() if is_mail else page.markdown,
        "mime",
        language=page.language,
        dated=page.dated or _sent(message),
        notes=(note,) if attached and is_mail else (),
    )


def _body(message: EmailMessage, settings: Settings) -> Page:
    part = message.get_body(("html", "plain"))
    if part is None:
        return Page("", "", None, None)
    content, charset = cast("bytes", part.get_payload(decode=True)), part.get_content_charset()
    if part.get_content_subtype() != "html":
        return Page("", writing.prose(decode(content, charset)), None, None)
    address = str(part.get("Content-Location", ""))
    return read_page(
        decode_markup(content, charset), address if address.startswith("http") else None, settings
    )


def _envelope(message: EmailMessage) -> str:
    return "\n".join(f"- {name}: {message[name]}" for name in _SHOWN_HEADERS if name in message)


def _sent(message: EmailMessage) -> datetime | None:
    return parse_date(str(message.get("Date", "")))
