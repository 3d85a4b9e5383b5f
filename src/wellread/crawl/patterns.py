"""Globs as .gitignore writes them, and the include and exclude options that use them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from wellread.core.errors import UsageError
from wellread.core.sources import SourceOptions


@dataclass(frozen=True, slots=True)
class Glob:
    """Matches a path itself, never what lies beneath it. A folder's path ends in a slash."""

    regex: re.Pattern[str]
    negated: bool


def compile_glob(line: str) -> Glob | None:
    """None for a blank line or a comment. Raises `ValueError` if the glob is malformed."""
    # pathspec lets "a/**" match the folder itself, after which nothing in it could be re-included.
    pattern = GitIgnoreSpecPattern(re.sub(r"/\*\*(?=/?$)", "/**/*", line))
    if pattern.regex is None:
        return None
    # It also matches everything beneath a matching folder, unless the folder's slash is pinned to the end.
    source = str(pattern.regex.pattern).replace("(?P<ps_d>/)", "/$")
    return Glob(re.compile(source), negated=not pattern.include)


def last_word(globs: list[Glob], path: str) -> bool | None:
    """Whether the last glob that matches is a plain one; None if none matches."""
    return next((not glob.negated for glob in reversed(globs) if glob.regex.search(path)), None)


class Patterns:
    """The user's include and exclude globs. One that matches a folder takes in all beneath it."""

    def __init__(self, options: SourceOptions) -> None:
        self._include = _compile_options(options.include)
        self._exclude = _compile_options(options.exclude)

    def includes(self, *spellings: str) -> bool:
        return not self._include or any(_covers(self._include, path) for path in spellings)

    def excludes(self, *spellings: str) -> bool:
        return bool(self._exclude) and any(_covers(self._exclude, path) for path in spellings)


def _compile_options(lines: Iterable[str]) -> list[Glob]:
    globs = []
    for line in lines:
        # People write "*/api/*" for "an api folder at any depth", and paste whole URLs.
        plain = re.sub(r"^https?://[^/]+|^\.(?=/)", "", re.sub(r"^\*/(?=.)", "**/", line))
        try:
            globs.append(compile_glob(plain))
        except (ValueError, re.error):
            raise UsageError(f"{line!r} is not a valid pattern; write it as in a .gitignore file.") from None
    return [glob for glob in globs if glob]


def _covers(globs: list[Glob], path: str) -> bool:
    folders = [path[: slash.end()] for slash in re.finditer("/", path)]
    verdicts = (last_word(globs, candidate) for candidate in [path, *reversed(folders)])
    return next((verdict for verdict in verdicts if verdict is not None), False)
