"""What a tool is."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, validate_call

from wellread.core.answers import Evidence
from wellread.core.tools import ToolInfo

Words = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=1, le=20)]

LONGEST_RESULT = 4000  # characters


@dataclass(frozen=True, slots=True)
class Findings:
    evidence: tuple[Evidence, ...]
    unknown_names: tuple[str, ...] = ()
    values: tuple[str, ...] = ()
    is_cut: bool = False
    origins: tuple[int, ...] = ()


@dataclass(frozen=True)
class Tool:
    name: str
    group: str
    description: str
    run: Callable[..., Findings]
    schema: Callable[[], Mapping[str, Any]]
    """Of its arguments. Most questions never need it."""
    writes: bool = False
    origins: tuple[int, ...] = ()
    """The versions of the documents that its errors may quote."""

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return dict(self.schema())

    @property
    def info(self) -> ToolInfo:
        return ToolInfo(self.name, self.group, self.description, self.parameters, self.writes)


def built_in(group: str, *functions: Callable[..., Findings]) -> list[Tool]:
    """Each has its function's name and docstring, and its arguments are checked against the annotations."""

    def tool(function: Callable[..., Findings]) -> Tool:
        return Tool(
            function.__name__,
            group,
            inspect.getdoc(function) or "",
            lambda **arguments: validate_call(function)(**arguments),
            lambda: schema_of(function),
        )

    return list(map(tool, functions))


def schema_of(function: Any) -> dict[str, Any]:
    return TypeAdapter(function).json_schema()


def result(tool: str, said: str, value: str, asked: str = "") -> Findings:
    """What a tool worked out. `asked` is quoted with it, where `said` does not tell."""
    if len(said) > LONGEST_RESULT:
        said = f"{said[:LONGEST_RESULT]} … (cut short)"
    quote = f"{asked}\n\n{said}" if asked else said
    evidence = Evidence("tool", f"tool:{tool}", tool, quote, said, datetime.now(UTC))
    return Findings((evidence,), values=(value[:LONGEST_RESULT],))
