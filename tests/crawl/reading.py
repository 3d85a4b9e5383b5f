"""Reads a source to its end, as the pipeline does, and sorts what came out."""

from contextlib import suppress
from dataclasses import dataclass

from wellread.core.errors import SourceError
from wellread.core.settings import Settings
from wellread.core.sources import Failure, Reader, Remembered, Resource, Skipped, SourceOptions, Unchanged
from wellread.crawl import open_reader


def wants(name):
    return not name.endswith((".zip", ".mp4", ".map"))


def reader_of(source, *, images=False, settings=None, **options):
    return open_reader(
        str(source), SourceOptions(**options), Settings(**settings or {}), wants=wants, images=images
    )


@dataclass
class Reading:
    """URIs are given without the site's origin or the folder's path."""

    reader: Reader
    found: list

    def _of(self, *kinds):
        uri = self.reader.uri
        prefix = "/".join(uri.split("/")[:3]) if self.reader.kind == "site" else uri.partition("#")[0] + "/"
        return [(item.uri.removeprefix(prefix), item) for item in self.found if isinstance(item, kinds)]

    @property
    def kept(self):
        return [name for name, _ in self._of(Resource, Unchanged)]

    @property
    def resources(self):
        return dict(self._of(Resource))

    @property
    def skipped(self):
        return {name: item.reason for name, item in self._of(Skipped)}

    @property
    def failed(self):
        return {name: item.reason for name, item in self._of(Failure)}

    @property
    def notes(self):
        return "\n".join(self.reader.notes)

    def stored(self, *, current=False):
        return {resource.uri: Remembered(resource.visit, current) for resource in self.resources.values()}


def read(source, stored=None, **options):
    reader = reader_of(source, **options)
    return Reading(reader, list(reader.read((stored or {}).get)))


def read_impatiently(source, kept, seconds=1.5):
    """With a `page_seconds` that is short, but that lets even a busy machine fetch the pages in `kept`."""
    for limit in (seconds, 4 * seconds):
        with suppress(SourceError):
            if (reading := read(source, settings={"page_seconds": limit})).kept == kept:
                return reading
    return read(source)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
