"""Reading a folder: which files, and in what order."""

import hashlib
import os
import stat
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Found, Recall, Skipped, SourceKind, SourceOptions
from wellread.crawl.confinement import escapes
from wellread.crawl.files import cannot_open, read_file
from wellread.crawl.gitignore import Ignores
from wellread.crawl.limits import page_limit_note
from wellread.crawl.patterns import Patterns

_DATABASE_SIDECARS = ("-wal", "-shm", "-journal")
# Sphinx puts a copy of every page's source, and its theme, beside the pages that it builds.
_SPHINX_INDEX = "searchindex.js"
_SPHINX_EXTRAS = {"_sources", "_static", _SPHINX_INDEX}


@dataclass(frozen=True, slots=True)
class _Entry:
    path: Path
    ignores: Ignores
    depth: int


class FolderReader:
    """Every wanted file beneath a folder, in sorted order."""

    kind: SourceKind = "folder"

    def __init__(
        self, root: Path, options: SourceOptions, settings: Settings, *, wants: Callable[[str], bool]
    ) -> None:
        self.uri = root.as_uri()
        self.expected: int | None = None
        self.complete = False
        self.notes: tuple[str, ...] = ()
        self._root = root
        self._options = options
        self._settings = settings
        self._wants = wants
        self._patterns = Patterns(options)

    def read(self, recall: Recall) -> Generator[Found, None, None]:
        self.complete = False
        found = list(
            _Walk(self._root, self._patterns, self._options.max_depth, self._wants, self._settings).run()
        )
        files = [item for item in found if isinstance(item, Path)]
        left_out = [item for item in found if not isinstance(item, Path)]
        limit = self._options.max_pages
        cut = limit is not None and len(files) > limit
        if limit is not None and cut:
            self.notes = (page_limit_note(limit, len(files) - limit),)
            files.sort(key=lambda path: (len(path.parts), path.parts))
            left_out += [Skipped(path.as_uri(), "over the page limit") for path in files[limit:]]
            del files[limit:]
        self.expected = len(files)
        yield from left_out
        for path in sorted(files, key=lambda path: path.parts):
            yield read_file(path, path.as_uri(), self._settings)
        self.complete = not cut and not any(isinstance(item, Failure) for item in left_out)


def signature_of(root: Path, options: SourceOptions, wants: Callable[[str], bool], settings: Settings) -> str:
    """Of the names, sizes and times of the files that a reading would take."""
    digest = hashlib.sha256()
    with suppress(OSError, SourceError):
        walk, home = _Walk(root, Patterns(options), options.max_depth, wants, settings), settings.home
        found = walk.run() if root.is_dir() else [root]
        for path in (each for each in found if isinstance(each, Path) and not each.is_relative_to(home)):
            for file in (path, Path(f"{path}-wal")):
                with suppress(OSError):
                    status = file.stat()
                    digest.update(
                        ascii([file, status.st_size, status.st_mtime_ns, status.st_ino]).encode()
                        * bool(status.st_size)
                    )
    return digest.hexdigest()[:32]


class _Walk:
    """Lists a tree. Symlinks go last, so that what has two names is found under its real one."""

    def __init__(
        self,
        root: Path,
        patterns: Patterns,
        max_depth: int | None,
        wants: Callable[[str], bool],
        settings: Settings,
    ) -> None:
        self._root = root
        self._patterns = patterns
        self._max_depth = max_depth
        self._wants = wants
        self._settings = settings
        self._seen: set[str] = set()
        self._pending: deque[_Entry] = deque()
        self._links: deque[_Entry] = deque()

    def run(self) -> Iterator[Path | Skipped | Failure]:
        try:
            yield from self._enter(_Entry(self._root, Ignores.above(self._root), -1))
        except OSError as error:
            raise SourceError(f"{self._root} {cannot_open(error)}.") from None
        while self._pending or self._links:
            is_link = not self._pending
            entry = (self._pending or self._links).popleft()
            try:
                yield from self._visit(entry, is_link=is_link)
            except OSError as error:
                uri = entry.path.as_uri()
                dangling = is_link and not isinstance(error, PermissionError)
                yield Skipped(uri, "broken symlink") if dangling else Failure(uri, cannot_open(error))

    def _visit(self, entry: _Entry, *, is_link: bool) -> Iterator[Path | Skipped]:
        mode = entry.path.stat().st_mode
        real = os.path.realpath(entry.path)
        if reason := self._reason_to_skip(entry, mode):
            yield Skipped(entry.path.as_uri(), reason)
        elif is_link and escapes(entry.path, self._root, self._settings):
            yield Skipped(entry.path.as_uri(), "symlink out of a shared folder")
        elif is_link and Path(os.path.realpath(entry.path.parent)).is_relative_to(real):
            yield Skipped(entry.path.as_uri(), "symlink loop")
        elif real in self._seen or self._root.is_relative_to(real):
            yield Skipped(entry.path.as_uri(), "symlink to something already read")
        else:
            self._seen.add(real)
            yield from self._enter(entry) if stat.S_ISDIR(mode) else [entry.path]

    def _enter(self, folder: _Entry) -> Iterator[Skipped]:
        with os.scandir(folder.path) as listing:
            children = {child.name: child for child in listing}
        # A repository inside the folder answers to its own ignore files alone.
        ignores = Ignores.above(folder.path) if ".git" in children else folder.ignores
        ignores = ignores.entering(folder.path) if ".gitignore" in children else ignores
        for name, child in sorted(children.items()):
            path = folder.path / name
            if reason := _clutter(name, children):
                yield Skipped(path.as_uri(), reason)
            else:
                queue = self._links if child.is_symlink() else self._pending
                queue.append(_Entry(path, ignores, folder.depth + 1))

    def _reason_to_skip(self, entry: _Entry, mode: int) -> str | None:
        is_folder = stat.S_ISDIR(mode)
        relative = entry.path.relative_to(self._root).as_posix()
        if entry.ignores.hides(entry.path, is_folder=is_folder):
            return "ignored by .gitignore"
        if self._patterns.excludes(f"{relative}/" if is_folder else relative):
            return "excluded"
        if is_folder:
            return "too deep" if self._max_depth is not None and entry.depth >= self._max_depth else None
        if not stat.S_ISREG(mode):
            return "not a regular file"
        if not self._patterns.includes(relative):
            return "not included"
        return None if self._wants(entry.path.name) else "unsupported type"


def _clutter(name: str, siblings: dict[str, os.DirEntry[str]]) -> str | None:
    """Why a name is one that programs leave beside documents, if it is."""
    if name.startswith("."):
        return "hidden"
    if name.startswith("~$") or (name.endswith(_DATABASE_SIDECARS) and name.rpartition("-")[0] in siblings):
        return "lock or journal file"
    if name in _SPHINX_EXTRAS and _SPHINX_INDEX in siblings:
        return "site asset"
    return None
