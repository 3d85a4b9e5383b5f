"""Uploaded files: where each is kept, and for how long."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from tempfile import NamedTemporaryFile
from typing import BinaryIO

from wellread.core.errors import UsageError
from wellread.core.progress import Notice
from wellread.crawl import source_uri
from wellread.crawl.spelling import local_path
from wellread.server.jobs import Task
from wellread.server.served import Served
from wellread.store.uploads import FOLDER as UPLOADS

LONGEST_NAME = 200  # bytes


def path_for(name: str, groups: Sequence[str], home: Path) -> Path:
    """Each set of groups has a folder, so that one group's file never takes the place of another's."""
    name = PureWindowsPath(name).name.strip()  # which knows both kinds of slash
    if name.strip(".") == "" or not name.isprintable() or len(name.encode()) > LONGEST_NAME:
        raise UsageError(f"An upload needs a file name of 1 to {LONGEST_NAME} printable characters.")
    digest = hashlib.sha256("\0".join(sorted(set(groups))).encode()).hexdigest()[:12]
    return home / UPLOADS / (digest if groups else "everyone") / name


def keep(content: BinaryIO, path: Path) -> None:
    """Whole or not at all, since upkeep may be watching an earlier one of that name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as part:
        try:
            shutil.copyfileobj(content, part)
            part.close()
            Path(part.name).replace(path)
        finally:
            Path(part.name).unlink(missing_ok=True)


def add(library: Served, paths: Mapping[Path, object], groups: Sequence[str], task: Task) -> None:
    """`paths` has each file's `identity` as it was written.

    A file that did not become a source could never be removed, so is not kept.
    """
    for name in (path.name for path in paths if _has_namesake(path)):
        task.hear(Notice(f"An earlier upload of {name} has other groups, and stays until you remove it."))
    try:
        task.note(report=library.add_uploads(list(paths), groups))
    finally:
        kept = {each.uri for each in library.status().sources} if library.keeps_uploads else set()
        for path, written in paths.items():  # a later upload of that name may be waiting for its job
            if source_uri(str(path)) not in kept and identity(path) == written:
                path.unlink(missing_ok=True)


def discard(uri: str, home: Path) -> None:
    if uri.startswith("file:") and (path := local_path(uri)).parent.parent == (home / UPLOADS).resolve():
        path.unlink(missing_ok=True)


def identity(path: Path) -> object:
    """It differs once another file has taken its place."""
    with suppress(FileNotFoundError):
        return (status := path.stat()).st_ino, status.st_mtime_ns
    return None


def _has_namesake(path: Path) -> bool:
    return any((each / path.name).exists() for each in path.parent.parent.iterdir() if each != path.parent)
