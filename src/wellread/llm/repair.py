"""Checks a model's JSON against a schema, and mends it where the schema leaves one reading."""

import json
import math
import operator
import re
from collections.abc import Callable, Sized
from contextlib import suppress
from typing import Any

from wellread.core.errors import ModelError
from wellread.llm.lenient_json import json_in, read_json
from wellread.llm.protocols import Schema
from wellread.llm.reasoning import CLOSE, OPEN

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
    "array": (list,),
    "object": (dict,),
}
# Each keyword, with what it applies to and what it asks.
_BOUNDS: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
    "minimum": ("number", operator.ge),
    "maximum": ("number", operator.le),
    "exclusiveMinimum": ("number", operator.gt),
    "exclusiveMaximum": ("number", operator.lt),
    "minLength": ("string", operator.ge),
    "maxLength": ("string", operator.le),
    "minItems": ("array", operator.ge),
    "maxItems": ("array", operator.le),
}


class Misfit(ModelError):
    """A value does not fit its schema. From this module the message is a phrase, such as `q is missing`."""


def parse_reply(text: str, schema: Schema) -> Any:
    """The value in a reply, which may have reasoning, a fence or prose around it."""
    text = text.strip()
    with suppress(ValueError):
        return fit_to_schema(read_json(text), schema)
    text = text.rpartition(CLOSE)[2].strip()
    if text.startswith(OPEN):
        raise Misfit("the reply was cut off while reasoning")
    bare = re.sub(r"^```\w*|```$", "", text).strip()
    with suppress(ValueError):
        return fit_to_schema(read_json(bare), schema)
    misfits = []
    for value in [value for _, value in json_in(text)] or [bare]:
        try:
            return fit_to_schema(value, schema)
        except Misfit as misfit:
            misfits.append(misfit)
    raise misfits[-1]


def fit_to_schema(value: object, schema: Schema) -> Any:
    """`value`, with what was encoded twice decoded and near types converted: `"404"` stays a string."""
    try:
        return _Fitting(schema).fit(value, schema, "")
    except RecursionError:
        raise Misfit("the value is nested too deeply") from None


class _Fitting:
    def __init__(self, root: Schema) -> None:
        self._root = root

    def fit(self, value: Any, schema: Schema, path: str) -> Any:
        if "$ref" in schema:
            value = self.fit(value, self._resolve(schema["$ref"]), path)
        for part in schema.get("allOf", ()):
            value = self.fit(value, part, path)
        if options := schema.get("anyOf") or schema.get("oneOf"):
            value = self._fit_one_of(value, options, path)
        if kinds := schema.get("type"):
            value = _as_kind(value, [kinds] if isinstance(kinds, str) else kinds, path)
        if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
            value = _chosen(value, choices, path)
        if isinstance(value, dict):
            value = self._fit_object(value, schema, path)
        elif isinstance(value, list) and isinstance(items := schema.get("items"), dict):
            value = [self.fit(item, items, f"{path}[{at}]") for at, item in enumerate(value)]
        _check_bounds(value, schema, path)
        return value

    def _fit_one_of(self, value: Any, options: list[Schema], path: str) -> Any:
        """An option that takes the value as it is comes before one that would change it."""
        fitted, misfits = [], []
        for option in options:
            try:
                fitted.append(self.fit(value, option, path))
            except Misfit as misfit:
                misfits.append(misfit)
        if not fitted:
            raise misfits[0]
        return value if json.dumps(value) in map(json.dumps, fitted) else fitted[0]

    def _fit_object(self, value: dict[str, Any], schema: Schema, path: str) -> dict[str, Any]:
        known, required = schema.get("properties", {}), schema.get("required", ())
        others = schema.get("additionalProperties", True)
        prefix = f"{path}." if path else ""
        for name in required:
            if name not in value:
                raise Misfit(f"{prefix}{name} is missing")
        fitted = {}
        for name, member in value.items():
            if (wanted := known.get(name, others)) is False:
                raise Misfit(f"{prefix + name[:40]!r} is not one of {', '.join(known) or 'the fields'}")
            try:
                fitted[name] = member if wanted is True else self.fit(member, wanted, prefix + name)
            except Misfit:
                if member is not None or name in required:  # models write null for what they leave out
                    raise
        return fitted

    def _resolve(self, reference: str) -> Schema:
        schema = self._root
        for step in reference.split("/")[1:]:
            schema = schema[step]
        return schema


def _as_kind(value: Any, kinds: list[str], path: str) -> Any:
    readings = [value]
    while isinstance(readings[-1], str) and (decoded := _decoded(readings[-1])):
        readings += decoded
    last = readings[-1]
    if type(last) is float and last.is_integer():
        readings.append(int(last))
    if type(value) is int:
        readings.append(str(value))
    if type(value) in (int, float, dict) or (isinstance(value, str) and not value.lstrip().startswith("[")):
        readings.append([value])
    for reading in readings:
        is_finite = type(reading) is not float or math.isfinite(reading)
        if is_finite and any(type(reading) in _TYPES[kind] for kind in kinds):
            return reading
    raise Misfit(f"{path or 'the value'} is not of type {' or '.join(kinds)}")


def _decoded(text: str) -> list[Any]:
    """The one value that `text` spells, or none."""
    with suppress(ValueError):
        return [read_json(text.lower() if text in ("True", "False") else text)]
    is_json_throughout = re.fullmatch(r'\{.*|\[.*[\]}"]', text.strip(), re.DOTALL)
    values = [value for _, value in json_in(text)] if is_json_throughout else []
    return values if len(values) == 1 else []


def _chosen(value: Any, choices: list[Any], path: str) -> Any:
    if any(value == choice and isinstance(value, bool) == isinstance(choice, bool) for choice in choices):
        return value
    for choice in choices:
        if str(value).strip().casefold() == str(choice).casefold():
            return choice
    raise Misfit(f"{path or 'the value'} is not one of {', '.join(map(str, choices))}")


def _check_bounds(value: Any, schema: Schema, path: str) -> None:
    size = len(value) if isinstance(value, Sized) else value
    for keyword, (kind, holds) in _BOUNDS.items():
        if keyword in schema and type(value) in _TYPES[kind] and not holds(size, schema[keyword]):
            raise Misfit(f"{path or 'the value'} breaks its {keyword} of {schema[keyword]}")
    if isinstance(value, str) and not re.search(schema.get("pattern", ""), value):
        raise Misfit(f"{path or 'the value'} does not match {schema['pattern']}")
