"""What a planner can propose."""

from dataclasses import dataclass
from typing import Any

from wellread.agent.dossier import Dossier
from wellread.core.answers import Answer, AnswerStatus


@dataclass(frozen=True, slots=True)
class CallTool:
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Respond:
    dossiers: tuple[Dossier, ...] = ()
    """One for each part of the question. Without any, the answer is from all that the tools have found."""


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


Action = CallTool | Respond | Rework | Say | AskClarification
