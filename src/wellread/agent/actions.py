"""What a planner can propose."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CallTool:
    name: str
    arguments: dict[str, str | int]


@dataclass(frozen=True, slots=True)
class Respond:
    """Answer from the evidence gathered so far."""


Action = CallTool | Respond
