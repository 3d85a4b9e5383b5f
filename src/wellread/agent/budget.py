"""How much one question may cost."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from wellread.agent.scratchpad import Scratchpad
from wellread.core.errors import PromptTooLong
from wellread.core.limits import Deadline
from wellread.core.settings import Settings


class OutOfTokens(PromptTooLong):
    """A prompt does not fit what the question has left."""


class Budget:
    """A step is a call to a tool or to a model."""

    def __init__(self, notes: Scratchpad, settings: Settings, cancel: threading.Event | None = None) -> None:
        self._notes = notes
        self._settings = settings
        self.deadline = Deadline(time.monotonic() + settings.max_seconds, cancel or threading.Event())

    @property
    def tokens_left(self) -> int:
        usage = self._notes.usage()
        return self._settings.max_tokens - usage.prompt_tokens - usage.completion_tokens

    @property
    def steps_left(self) -> int:
        return self._settings.max_steps - len(self._notes.steps())

    def spent(self) -> str | None:
        """Why no further step may be taken, other than to write the answer."""
        if self.steps_left < 1:
            return f"it has taken all its steps (max_steps is {self._settings.max_steps})"
        return self.exhausted()

    def exhausted(self) -> str | None:
        """Why no model may be called at all."""
        if self.deadline.cancelled.is_set():
            return "it was cancelled"
        if not self.deadline.seconds_left:
            return f"it has taken {self._settings.max_seconds:g} s (max_seconds)"
        if self.tokens_left < 1:
            return f"it has used {self._settings.max_tokens:,} tokens (max_tokens)"
        return None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a model's download, which may take far longer than any question."""
        started = time.monotonic()
        try:
            yield
        finally:
            self.deadline = replace(self.deadline, at=self.deadline.at + time.monotonic() - started)
