"""Personal data (PII): where it is in a text, and the mask that stands in its place."""

import re
from dataclasses import dataclass
from typing import Literal

PiiKind = Literal["person", "email", "phone", "card", "iban", "national_id", "ip_address", "secret"]

MASK = re.compile(r"‹([a-z]*)·*›")
_LABELS: dict[PiiKind, str] = {"person": "name", "national_id": "id", "ip_address": "ip"}


@dataclass(frozen=True, slots=True)
class PiiSpan:
    start: int
    end: int
    kind: PiiKind


@dataclass(frozen=True, slots=True)
class Redaction:
    text: str
    """With placeholders in place of the spans."""
    spans: tuple[PiiSpan, ...]
    """In the text that was given, in order."""


def mask(kind: PiiKind) -> str:
    return f"‹{_LABELS.get(kind, kind)}›"


def padded_mask(span: PiiSpan) -> str:
    """As long as what it hides, so that every place in a masked passage is the same as in its document."""
    room, label = span.end - span.start - 2, mask(span.kind)[1:-1]
    return f"‹{(label if len(label) <= room else '').ljust(room, '·')}›"


def unpadded(text: str) -> str:
    """With its masks as they are shown."""
    return MASK.sub(lambda padded: f"‹{padded[1] or 'hidden'}›", text) if "‹" in text else text
