"""Finds JSON in a model's text, and forgives the slips that leave its meaning plain."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_OPENING = re.compile(r"[{\[]")
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[{}\[\]"]|</tool_call>|```""", re.DOTALL)
_CLOSER = {"{": "}", "[": "]"}
_WHOLE_VALUE = ('"', "'", "}", "]", "true", "false", "null")  # a number may have lost digits
_MOST_TRIES = 64


def json_in(text: str) -> Iterator[tuple[int, Any]]:
    """Each outermost object or array, and where it starts."""
    at = 0
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, at)):
            return
        at, source = _extent(text, opening.start())
        with suppress(ValueError):
            yield opening.start(), read_json(source)


def read_json(text: str) -> Any:
    """Python's spelling is taken too, which covers single quotes and trailing commas."""
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if text.lstrip().startswith(("{", "[")):
            return json.loads(json.dumps(ast.literal_eval(text.strip())))
    raise ValueError("not JSON")


def _extent(text: str, start: int) -> tuple[int, str]:
    """Where the value ends, and its text with any missing brackets. An open string is never closed."""
    closers: list[str] = []
    end = len(text)
    for token in _TOKEN.finditer(text, start):
        if token[0] in _CLOSER:
            closers.append(_CLOSER[token[0]])
        elif token[0] in "}]":
            closers.pop()
            if not closers:
                return token.end(), text[start : token.end()]
        elif token[0] == '"':
            return end, ""
        elif token[0] in ("</tool_call>", "```"):
            end = token.start()
            break
    source = text[start:end].rstrip()
    return end, source + "".join(reversed(closers)) if source.endswith(_WHOLE_VALUE) else ""
