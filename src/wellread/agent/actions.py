"""What a planner can propose."""

from dataclasses import dataclass
from typing import Any

from wellread.agent.outcomes import Outcome
from wellread.core.answers import Answer, AnswerStatus


@dataclass(frozen=True, slots=True)
class CallTool:
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class CallTools:
    """At the same time."""

    calls: tuple[CallTool, ...]


@dataclass(frozen=True, slots=True)
class Respond:
    outcomes: tuple[Outcome, ...] = ()
    """One for each part of the question. Without any, the answer is from all that the tools have found."""
    truncated: bool = False


@dataclass(frozen=True, slots=True)
class Rework:
    """Put an earlier answer another way."""

    answer: Answer


@dataclass(frozen=True, slots=True)
class Say:
    """Words that claim nothing about the sources."""

    text: str
    status: AnswerStatus


@dataclass(frozen=True, slots=True)
class AskClarification:
    choices: dict[str, str]
    """Each thing that the question may be about, with the question made precise for it."""


Ending = Respond | Rework | Say | AskClarification
Action = CallTool | CallTools | Ending
