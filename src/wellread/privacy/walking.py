"""The strings inside dataclasses, mappings and sequences, however deep."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from wellread.core.users import User

T = TypeVar("T")
Change = Callable[[str, str], str]
"""From a string and the name of the field that it is in."""

_HANDLES = frozenset({"id", "session", "model", "type", "kind", "status", "verdict", "tool_name"})


def rewritten(value: T, change: Change) -> T:
    """A copy with each string changed. Users, ids and the keys of mappings stay, since things go by them."""
    return cast(T, _rewritten(value, change, ""))


def strings_in(value: object) -> list[str]:
    found: list[str] = []

    def note(text: str, _: str) -> str:
        found.append(text)
        return text

    rewritten(value, note)
    return found


def _rewritten(value: Any, change: Change, field: str) -> Any:
    if isinstance(value, str):
        return change(value, field)
    if isinstance(value, Mapping):
        return {key: _rewritten(each, change, field) for key, each in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_rewritten(each, change, field) for each in value)
    if is_dataclass(value) and not isinstance(value, type | User):
        names = [each.name for each in fields(value) if each.init and each.name not in _HANDLES]
        return replace(value, **{name: _rewritten(getattr(value, name), change, name) for name in names})
    return value
