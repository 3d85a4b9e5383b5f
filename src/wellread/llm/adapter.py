"""What every chat model does, whatever its API: prepare the prompt, read the reply, and try again."""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from wellread.core.errors import ModelError
from wellread.core.limits import Deadline
from wellread.llm.exchange import REASONING_TOKENS, Habits, Part, Passing, Request
from wellread.llm.prompting import USUAL_CONTROL_TOKENS, as_plain_text, with_call_ids, with_tools_as_text
from wellread.llm.protocols import Completed, Message, Schema, ToolSpec
from wellread.llm.reading import Reading
from wellread.net import backoff

# Families whose chat templates put `<think>` in the prompt, so that a reply may begin in mid-thought.
_REASONER = re.compile(r"(?<![a-z\d])r1(?!\d)|qwq|think|reason", re.IGNORECASE)


class Adapter(ABC):
    """A `ChatModel`. A subclass speaks one API."""

    def __init__(self, name: str, control_tokens: re.Pattern[str] = USUAL_CONTROL_TOKENS) -> None:
        self._name, self._control_tokens = name, control_tokens
        reasons = bool(_REASONER.search(name.rpartition("/")[2]))
        self._habits = Habits(reasons=reasons, omits_opening_tag=reasons)

    @property
    def name(self) -> str:
        return self._name

    def stream(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        *,
        schema: Schema | None = None,
        tools: Sequence[ToolSpec] = (),
        deadline: Deadline | None = None,
    ) -> Generator[str | Completed, None, None]:
        deadline = deadline or Deadline(math.inf)
        asked = Request(tuple(messages), max_tokens, schema, tuple(tools), deadline)
        failures: Counter[type[Passing]] = Counter()
        while True:
            begun = False
            try:
                with closing(self._attempt(asked)) as reply:
                    for piece in reply:
                        begun = True
                        yield piece
                return
            except Passing as fault:
                wait = backoff(failures[type(fault)]) if fault.wait is None else fault.wait
                failures[type(fault)] += 1
                if begun or failures[type(fault)] >= fault.attempts or 0 < deadline.seconds_left < wait:
                    raise ModelError(str(fault)) from None
                deadline.cancelled.wait(min(wait, deadline.seconds_left))

    def close(self) -> None:  # noqa: B027 (most hold nothing between requests)
        pass

    @abstractmethod
    def _exchange(self, request: Request) -> Generator[Part, None, None]:
        """Make one request. A reply that is whole finishes with `Ended`."""

    def _get_acquainted(self, deadline: Deadline) -> None:  # noqa: B027 (most APIs cannot be asked)
        """Fill in the model's habits."""

    def _attempt(self, asked: Request) -> Generator[str | Completed, None, None]:
        self._get_acquainted(asked.deadline)
        asked = replace(asked, reasoning_tokens=REASONING_TOKENS if self._habits.reasons else 0)
        sent = with_call_ids(asked) if asked.tools and self._habits.takes_tools else with_tools_as_text(asked)
        with closing(self._exchange(as_plain_text(sent, self._control_tokens))) as parts:
            yield from Reading(self.name, asked, self._habits).read(parts)
