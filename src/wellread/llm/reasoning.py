"""Keeps a model's reasoning out of its reply."""

OPEN, CLOSE = "<think>", "</think>"


class ReasoningFilter:
    """Drops `<think>…</think>` from the start of a streamed reply, however it is split into pieces.

    Once the reply proper has begun the tags are text, since an answer may be about them.
    """

    def __init__(self, *, omits_opening_tag: bool = False) -> None:
        self._held = ""
        self._replying = False
        self.thinking = self.reasoned = False
        self.may_be_thinking = omits_opening_tag
        """Until a closing tag or the end of the reply, there is no telling."""

    def feed(self, piece: str) -> str:
        """The text that `piece` makes safe to show."""
        if self._replying:
            return piece
        self._held += piece
        while self._drop_reasoning():
            self.reasoned, self.may_be_thinking = True, False
        if (
            self.thinking
            or self.may_be_thinking
            or OPEN.startswith(self._held)
            or CLOSE.startswith(self._held)
        ):
            return ""
        self._replying = True
        return self.flush()

    def kept_apart(self) -> None:
        """The server has sent reasoning by another way."""
        self.reasoned, self.may_be_thinking = True, False

    def flush(self) -> str:
        """What was held back in case it began a tag, or came before one."""
        held, self._held = self._held, ""
        return "" if self.thinking else held

    def _drop_reasoning(self) -> bool:
        """Drop up to the next tag, and say whether there was one."""
        self._held = self._held.lstrip()
        if self._held.startswith(CLOSE) or ((self.thinking or self.may_be_thinking) and CLOSE in self._held):
            self._held, self.thinking = self._held.partition(CLOSE)[2], False
            return True
        if not self.thinking and self._held.startswith(OPEN):
            self._held, self.thinking = self._held.removeprefix(OPEN), True
            return True
        return False
