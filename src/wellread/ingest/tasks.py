"""What a cluster's worker runs. A task brings all that it needs, but for the models, which load once."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from typing import Any, Self

from wellread import convert
from wellread.core.errors import ClusterError
from wellread.core.settings import Settings, checked_settings
from wellread.core.sources import Resource
from wellread.encoders import Embedder, Vectors, is_served, open_embedder
from wellread.ingest.crew import Prepared, prepared
from wellread.ingest.cutter import DocumentCutter
from wellread.text import chunking

_SENT = (
    *("embedder", "device", "passage_tokens", "overlap_tokens", "context_lines"),
    *("ocr", "max_file_mb", "max_unpacked_mb", "max_nesting", "page_seconds"),
)
_OPENING = threading.Lock()


@dataclass(frozen=True, slots=True)
class Recipe:
    """The settings that shape a passage and its vector. None of them is secret."""

    settings: tuple[tuple[str, Any], ...]
    edition: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(tuple((name, getattr(settings, name)) for name in _SENT), _edition(settings))


def prepare(recipe: Recipe, resource: Resource, furniture: frozenset[str]) -> list[Prepared]:
    """Only the driver may ask a model server how much it reads, so then the driver cuts."""
    settings, embedder = _tools(recipe)
    return list(
        prepared(resource, settings, furniture, DocumentCutter(embedder, settings) if embedder else None)
    )


def embed(recipe: Recipe, texts: Sequence[str]) -> Vectors:
    _, embedder = _tools(recipe)
    assert embedder
    return embedder.embed_passages(texts)


def _tools(recipe: Recipe) -> tuple[Settings, Embedder | None]:
    with _OPENING:
        return _opened(recipe)


@lru_cache(maxsize=2)
def _opened(recipe: Recipe) -> tuple[Settings, Embedder | None]:
    from distributed import get_worker

    own = {"threads": get_worker().state.nthreads}
    cache = {"cache": folder} if (folder := os.environ.get("WELLREAD_CACHE")) else {}
    settings = checked_settings({**dict(recipe.settings), **own, **cache})
    if (edition := _edition(settings)) != recipe.edition:
        raise ClusterError(
            f"A worker has {edition}, and this machine has {recipe.edition}; "
            "install the same version and extras on both."
        )
    return settings, None if is_served(settings.embedder) else open_embedder(settings)


def _edition(settings: Settings) -> str:
    parts = f"converters {convert.version(settings)}, passages {chunking.VERSION}"
    return f"wellread {version('wellread')} ({parts})"
