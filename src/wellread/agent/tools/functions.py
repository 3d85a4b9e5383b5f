"""Users' own typed Python functions, as tools."""

import asyncio
import importlib
import importlib.util
import inspect
import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import PydanticUserError, validate_call
from pydantic_core import to_jsonable_python

from wellread.agent.tools.tool import Findings, Tool, result, schema_of
from wellread.core.errors import UsageError
from wellread.core.tools import is_read_only
from wellread.text import writing

GROUP = "functions"
MOST_VALUES = 100
_SHORT = 200  # characters


def function_tool(given: str | Callable[..., Any], home: Path) -> Tool:
    """It is taken to write, unless it is marked `read_only`."""
    function = _imported(given, home) if isinstance(given, str) else given
    name = getattr(function, "__name__", "")
    if not (name.isidentifier() and inspect.isroutine(function)):
        raise UsageError(f"{given!r} cannot be a tool; give a function that has a name.")
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise UsageError(
                f"The tool {name} takes *{parameter.name}; give each argument a name of its own."
            )
        if parameter.annotation is parameter.empty:
            raise UsageError(f"The tool {name} does not say the type of {parameter.name}; annotate it.")
    try:
        schema, checked = schema_of(function), validate_call(function)
    except (PydanticUserError, NameError) as error:
        why = str(error).partition("\n")[0]
        raise UsageError(f"The tool {name} has an argument that JSON cannot give ({why}).") from None

    def run(**arguments: Any) -> Findings:
        value = checked(**arguments)
        return returned(name, arguments, asyncio.run(value) if inspect.iscoroutine(value) else value)

    description = (inspect.getdoc(function) or name.replace("_", " ")).partition("\n\n")[0]
    return Tool(name, GROUP, " ".join(description.split()), run, lambda: schema, not is_read_only(function))


def returned(name: str, arguments: Mapping[str, Any], value: object) -> Findings:
    """A list gives one value for each item, for a plan to go through."""
    plain = to_jsonable_python(value, fallback=str, bytes_mode="base64")
    text, called = _as_text(plain), writing.code_span(writing.call(name, arguments))
    if plain is None:
        said = f"{called} was done."
    elif len(text) <= _SHORT and "\n" not in text:
        said = f"{called} gave: {text}"
    else:
        said = f"{called} gave:\n\n{writing.prose(text)}"
    found = result(name, said, text if plain is not None else "done")
    return (
        replace(found, values=tuple(map(_as_text, plain[:MOST_VALUES])), is_cut=len(plain) > MOST_VALUES)
        if isinstance(plain, list) and plain
        else found
    )


def _as_text(plain: object) -> str:
    text = plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
    return text.encode(errors="replace").decode().replace("\0", "").strip()


def _imported(spelling: str, home: Path) -> Any:
    """From `package.module:function`, or `file.py:function` with the path taken from the library's home."""
    place, _, name = spelling.rpartition(":")
    if not (place and name.isidentifier()):
        raise UsageError(f"Cannot read the function {spelling!r}; write it as tools.py:name or module:name.")
    try:
        module = (
            _module_at(home / Path(place).expanduser())
            if place.endswith(".py")
            else importlib.import_module(place)
        )
        return getattr(module, name)
    except Exception as error:  # it is the user's code
        raise UsageError(
            f"Cannot load {spelling} ({type(error).__name__}: {error}); correct it, or the setting functions."
        ) from error


def _module_at(path: Path) -> Any:
    """Once, so that the functions of one file share its state."""
    name = f"wellread_tools_{abs(hash(path))}"
    if (
        name not in sys.modules
        and (spec := importlib.util.spec_from_file_location(name, path))
        and spec.loader
    ):
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
