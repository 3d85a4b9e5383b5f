"""Errors. Each message is one line that says what failed, on what, and what to do next."""


class WellreadError(Exception):
    """Something failed for a reason that the user can act on."""


class UsageError(WellreadError):
    """An argument or a setting is wrong."""


class NotFound(WellreadError):
    """The library has no such thing, or the asking user may not see it."""


class Forbidden(WellreadError):
    """The asking user's role does not allow it."""


class SourceError(WellreadError):
    """A whole source cannot be read: it is missing, empty or unreachable."""


class Unreadable(WellreadError):
    """One file or page cannot be read. The message leaves out its name, which the report adds."""


class Unsupported(Unreadable):
    """A file is not something to read: skipped inside a source, a failure when named by itself."""


class StorageError(WellreadError):
    """The library cannot be opened or written."""


class ClusterError(WellreadError):
    """A cluster cannot be reached, or its workers cannot do the work."""


class ToolError(WellreadError):
    """A tool could not do what it was asked. A planner is told why, and may try another way."""


class WrongArguments(ToolError):
    """What a tool was given makes no sense to it."""


class ModelError(WellreadError):
    """A model cannot be fetched, loaded or run."""


class PromptTooLong(ModelError):
    """A prompt does not fit the model's window."""


class OutOfTime(ModelError):
    """A model had not finished by the deadline."""


def install_command(extra: str) -> str:
    """The command that adds an optional part of wellread."""
    return f"pip install '.[{extra}]' in the wellread checkout"
