"""The embedder and the reranker: small transformers run by ONNX Runtime."""

from pathlib import Path
from typing import Literal

from wellread.core.errors import ModelError
from wellread.core.progress import Observer, ignore
from wellread.core.settings import Settings
from wellread.encoders.embedder import OnnxEmbedder, embedder_head
from wellread.encoders.layout import find_graph
from wellread.encoders.protocols import Embedder, Reranker, Vectors
from wellread.encoders.reranker import NoReranker, OnnxReranker
from wellread.encoders.runtime import CPU, choose_provider, device_name
from wellread.hub import ModelFiles, ModelState, NotCached

__all__ = ["Embedder", "Reranker", "Vectors", "describe_encoders", "open_embedder", "open_reranker"]


def open_embedder(settings: Settings, observer: Observer = ignore) -> Embedder:
    """Nothing is downloaded or loaded until it is used."""
    return OnnxEmbedder(settings, observer)


def open_reranker(settings: Settings, observer: Observer = ignore) -> Reranker:
    """Nothing is downloaded or loaded until it is used."""
    return NoReranker() if settings.reranker == "none" else OnnxReranker(settings, observer)


def describe_encoders(settings: Settings) -> tuple[ModelState, ModelState]:
    """The state of the embedder and of the reranker, without loading either or contacting the network."""
    return _describe("embedder", settings.embedder, settings), _describe(
        "reranker", settings.reranker, settings
    )


def _describe(role: Literal["embedder", "reranker"], name: str, settings: Settings) -> ModelState:
    files = ModelFiles(name, settings.cache, cached_only=True)
    provider = choose_provider(settings)
    path: Path | None = None
    notes: tuple[str, ...] = ()
    try:
        path = find_graph(
            files, embedder_head(files) if role == "embedder" else "logits", int8=provider == CPU
        )
    except NotCached:
        pass
    except ModelError as error:
        notes = (str(error),)
    return ModelState(role, files.name, path, device_name(provider), notes)
