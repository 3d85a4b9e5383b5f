"""Turns a source (a file, a folder, a git repository, a site or a database) into resources."""

from collections.abc import Callable, Sequence, Set

from wellread import postgres
from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Reader, SourceOptions
from wellread.crawl.confinement import escapes
from wellread.crawl.spelling import document_uris, local_path, repository, source_uri

__all__ = ["document_uris", "open_reader", "signature", "source_uri"]


def open_reader(
    spelling: str,
    options: SourceOptions,
    settings: Settings,
    *,
    wants: Callable[[str], bool],
    images: bool,
    only: Sequence[str] = (),
    known: Set[str] | None = None,
) -> Reader:
    """The reader for a source. `wants` picks files by name; `images` adds the figures of a site's pages.

    Of a site, it can read `only` some stored pages, or pick its way on from those that are `known`.
    """
    uri = source_uri(spelling)
    if uri.startswith(("http://", "https://")):
        from wellread.crawl.revisit import Revisit
        from wellread.crawl.site import SiteReader

        site = SiteReader(spelling.strip(), options, settings, wants=wants, images=images, known=known)
        return Revisit(site, only) if only else site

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
    if spelling.startswith("file:") and escapes(stored := local_path(spelling), stored, settings):
        raise SourceError(f"{stored} is a link in one of the source_folders; add what it leads to instead.")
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


def signature(uri: str, options: SourceOptions, wants: Callable[[str], bool], settings: Settings) -> str:
    """It changes when a local source does. The library's home may lie inside one, and does not count."""
    from wellread.crawl.folder import signature_of

    return signature_of(local_path(uri), options, wants, settings)
