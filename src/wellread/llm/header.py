"""Reads what we need from a GGUF file's header. `gguf.GGUFReader` takes seconds over a vocabulary."""

import mmap
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_STRING, _ARRAY = 8, 9
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_CONTROL_KINDS = (2, 3)  # the unknown token, and control tokens
_LENGTH = struct.Struct("<Q")


@dataclass(frozen=True, slots=True)
class Header:
    context_tokens: int | None
    """The longest prompt and reply that the model was trained on."""
    control_tokens: tuple[str, ...]
    takes_tools: bool = False
    """llama.cpp silently drops tools that the chat template has no place for."""


def read_header(path: Path) -> Header:
    """Raises `ValueError` for anything but a GGUF file."""
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ValueError("it is not a GGUF file")
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            try:
                _, _, _, count = struct.unpack("<4sIQQ", content.read(24))
                values = {_read(content, _STRING).decode(): _read(content) for _ in range(count)}
            except (struct.error, KeyError, OverflowError, UnicodeDecodeError):
                raise ValueError("its header is damaged or cut short") from None
    tokens = zip(
        values.get("tokenizer.ggml.tokens", ()), values.get("tokenizer.ggml.token_type", ()), strict=False
    )
    return Header(
        values.get(f"{values.get('general.architecture', b'').decode()}.context_length"),
        tuple(token.decode(errors="replace") for token, kind in tokens if kind in _CONTROL_KINDS),
        b"tools" in values.get("tokenizer.chat_template", b"")
        or "tokenizer.chat_template.tool_use" in values,
    )


def _read(content: mmap.mmap, kind: int | None = None) -> Any:
    if kind is None:
        (kind,) = struct.unpack("<I", content.read(4))
    if kind == _STRING:
        return content.read(*_LENGTH.unpack(content.read(8)))
    if kind != _ARRAY:
        return _read_numbers(content, kind, 1)[0]
    element, count = struct.unpack("<IQ", content.read(12))
    if element in _NUMBERS:
        return _read_numbers(content, element, count)
    return [_read(content, element) for _ in range(count)]


def _read_numbers(content: mmap.mmap, kind: int, count: int) -> tuple[Any, ...]:
    layout = struct.Struct(f"<{count}{_NUMBERS[kind]}")
    return layout.unpack(content.read(layout.size))
