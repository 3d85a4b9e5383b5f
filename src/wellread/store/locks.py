"""One process at a time writes a derived index."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from wellread.core.errors import StorageError


@contextmanager
def turn_to_write(folder: Path, wait: float) -> Iterator[bool]:
    """Whether it came within `wait` seconds."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{folder}.lock", timeout=wait):
            yield True
    except filelock.Timeout:
        yield False


def busy(folder: Path) -> StorageError:
    return StorageError(f"Another process is writing {folder}; try again when it has finished.")
