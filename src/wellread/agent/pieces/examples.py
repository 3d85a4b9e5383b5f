"""Which blocks of code are fit to be shown as they stand."""

import ast
import doctest
import json
import re
import warnings
from dataclasses import replace

from wellread.agent.excerpts import Excerpt
from wellread.text import writing

LONGEST_EXAMPLE = 60  # lines

_PYTHON = ("python", "python3", "py", "pycon")
_INCLUDE = re.compile(r"^\s*(?:-+8<-+|\{[!%*].*[!%*]\}\s*$)", re.MULTILINE)


def as_example(code: Excerpt) -> Excerpt | None:
    """None for a fragment, a long listing, or code that does not parse."""
    opening, *lines, fence = code.text.split("\n")
    language, body = opening.removeprefix(fence).lower(), "\n".join(lines)
    item = code.evidence
    end = item.lead + item.pin.end - item.pin.start if item.pin else None  # a fence beyond it was added
    is_closed = item.markdown[code.end : end].lstrip(" \t\n>").startswith(fence)
    if code.is_continuation or not is_closed or len(lines) > LONGEST_EXAMPLE or _INCLUDE.search(body):
        return None
    if language in _PYTHON:
        language = "pycon" if body.startswith(">>>") else "python"
    return replace(code, text=writing.fence(body, language)) if parses(body, language) else None


def parses(code: str, language: str) -> bool:
    """A language that has no parser here is taken on trust."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if language == "json":
                json.loads(code)
            elif language == "python":
                ast.parse(code)
            elif language == "pycon":
                for example in doctest.DocTestParser().get_examples(code):
                    ast.parse(example.source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
