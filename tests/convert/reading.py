"""Converting a few bytes through the dispatcher, as `add` does."""

from wellread.convert import convert
from wellread.core.settings import Settings
from wellread.core.sources import Resource


def read_all(name, content, settings=None, **about):
    content = content.encode() if isinstance(content, str) else content
    return list(convert(Resource(f"file:///{name}", name, content, **about), settings or Settings()))


def read(name, content, settings=None, **about):
    (document,) = read_all(name, content, settings, **about)
    return document
