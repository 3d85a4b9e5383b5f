"""How users describe their own tools, and how any tool is described to them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_MARK = "__wellread_read_only__"


def read_only(function: Function) -> Function:
    """Marks a function that changes nothing, so that it may run without a person's approval."""
    setattr(function, _MARK, True)
    return function


def is_read_only(function: object) -> bool:
    return getattr(function, _MARK, False) is True


@dataclass(frozen=True, slots=True, kw_only=True)
class McpServer:
    """A program to start, or the URL of one that is running."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict, repr=False)
    url: str | None = None
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    read_only: tuple[str, ...] | None = None
    """The tools that need no approval. Unless it is given, those that the server says only read."""


@dataclass(frozen=True, slots=True)
class ToolInfo:
    name: str
    group: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""
    writes: bool
