"""Turns a source (a file, a folder, a git repository, a site or a database) into resources."""

from collections.abc import Callable

from wellread import postgres
from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Reader, SourceOptions
from wellread.crawl.spelling import local_path, repository, source_uri

__all__ = ["open_reader", "source_uri"]


def open_reader(
    spelling: str,
    options: SourceOptions,
    settings: Settings,
    *,
    wants: Callable[[str], bool],
    images: bool,
) -> Reader:
    """The reader for a source. `wants` picks files by name; `images` adds the figures of a site's pages."""
    uri = source_uri(spelling)
    if uri.startswith(("http://", "https://")):
        from wellread.crawl.site import SiteReader

        return SiteReader(spelling.strip(), options, settings, wants=wants, images=images)

    if postgres.is_url(uri):
        from wellread.crawl.database import DatabaseReader

        return DatabaseReader(uri, spelling.strip(), settings)

    from wellread.crawl.files import FileReader
    from wellread.crawl.folder import FolderReader
    from wellread.crawl.git import GitReader, is_bare_repository

    if remote := repository(spelling):
        return GitReader(remote, options, settings, wants=wants)
    if not uri.startswith("file:"):
        raise SourceError(f"Cannot read {uri}; give a path, or an http(s), git or postgresql URL.")
    path = local_path(uri)
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise SourceError(f"{path} does not exist; check the path, or start a URL with https://.") from None
    except OSError as error:
        raise SourceError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    if not path.is_dir():
        return FileReader(path, settings)
    if is_bare_repository(path):
        return GitReader.of_bare(path, options, settings, wants=wants)
    return FolderReader(path, options, settings, wants=wants)
