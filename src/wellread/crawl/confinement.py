"""Keeps a reading within the folders that the setting `source_folders` opens to the server's admins.

Whoever may write to one of them could otherwise plant a link to another group's file, or to any other
that the server can read.
"""

from pathlib import Path

from wellread.core.settings import Settings
from wellread.crawl.spelling import real_path


def is_allowed(path: Path, settings: Settings) -> bool:
    """Where it really lies. The library's home holds every group's documents, so is never allowed."""
    real, home = real_path(path), real_path(settings.home)
    return _is_within(real, settings) and not (real.is_relative_to(home) or home.is_relative_to(real))


def escapes(path: Path, source: Path, settings: Settings) -> bool:
    """Whether a link leads out of a source that lies in one of the folders."""
    return _is_within(source, settings) and not real_path(path).is_relative_to(source)


def _is_within(path: Path, settings: Settings) -> bool:
    return any(path.is_relative_to(real_path(folder)) for folder in settings.source_folders)
