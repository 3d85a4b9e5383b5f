"""Puts what earlier steps found into a step's arguments. In SQL, code or a URL it stays a value."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from wellread.core.errors import WrongArguments

ITEM = "item"
_SLOT = re.compile(r"(?<!\{)\{([^\W\d]\w*)\}")
_SLOT_OR_BRACES = re.compile(rf"\{{(\{{\w+\}})\}}|{_SLOT.pattern}")
_QUOTED_IN_SQL = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|--.*|/\*.*?\*/|\{\w+\}""")
_FIGURE = re.compile(r"-?\d[\d,]*(?:\.\d+)?")

Values = Mapping[str, Sequence[str]]


def slots(arguments: Any) -> Iterator[str]:
    if isinstance(arguments, str):
        yield from _SLOT.findall(arguments)
    elif isinstance(arguments, dict | list):
        for each in arguments.values() if isinstance(arguments, dict) else arguments:
            yield from slots(each)


def needed(tool: str, arguments: Mapping[str, Any], names: Collection[str]) -> list[str]:
    """The steps that it takes values from. In Python, other braces are the code's own."""
    return [name for name in dict.fromkeys(slots(dict(arguments))) if tool != "python" or name in names]


def filled(tool: str, given: Any, values: Values) -> Any:
    if isinstance(given, dict):
        return {name: filled(tool, each, values) for name, each in given.items()}
    if isinstance(given, list):
        return [filled(tool, each, values) for each in given]
    if not isinstance(given, str):
        return given
    if tool == "sql":
        return _QUOTED_IN_SQL.sub(lambda found: _in_sql(found[0], values), given)
    if tool == "python":
        used = [name for name in dict.fromkeys(slots(given)) if name in values]
        return "".join(f"{name} = {_in_python(values[name])!r}\n" for name in used) + _by_name(given, used)
    if tool == "calculate":
        return _SLOT.sub(lambda slot: ", ".join(map(figure, values[slot[1]])), given)
    if tool == "fetch" and not _SLOT.fullmatch(given):
        return _SLOT.sub(lambda slot: quote(", ".join(values[slot[1]]), safe=""), given)
    return _SLOT_OR_BRACES.sub(lambda found: found[1] or ", ".join(values[found[2]]), given)


def figure(value: str) -> str:
    if len(found := _FIGURE.findall(value)) != 1:
        raise WrongArguments(f"“{value[:80]}” is not one number.")
    digits: str = found[0].replace(",", "")
    scale = re.search(r"\d (thousand|million|billion)\b|%", value)
    return digits + (f" {scale[1]}" if scale and scale[1] else "%" if scale else "")


def _in_sql(token: str, values: Values) -> str:
    if token.startswith("'"):
        return _SLOT.sub(lambda slot: ", ".join(values[slot[1]]).replace("'", "''"), token)
    if slot := _SLOT.fullmatch(token):
        return ", ".join(
            each if _is_number(each) else "'{}'".format(each.replace("'", "''")) for each in values[slot[1]]
        )
    return token


def _in_python(found: Sequence[str]) -> object:
    typed = [(float if "." in each else int)(each) if _is_number(each) else each for each in found]
    return typed[0] if len(typed) == 1 else typed


def _by_name(code: str, names: Collection[str]) -> str:
    """The value is in a variable, so no text of it becomes code. An f-string's braces already mean that."""
    either = "|".join(names) or "(?!)"
    pattern = rf"""\bf"[^"\n]*"|\bf'[^'\n]*'|(["']?)\{{({either})\}}\1"""
    return re.sub(pattern, lambda found: found[2] or found[0], code)


def _is_number(value: str) -> bool:
    return bool(re.fullmatch(r"(?:0|[1-9]\d{0,17})(?:\.\d+)?|-[1-9]\d{0,17}(?:\.\d+)?", value, re.ASCII))
