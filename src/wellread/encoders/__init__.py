"""The embedder, reranker and checker: small transformers run by ONNX Runtime, or an embedder on a server."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from wellread.core.errors import ModelError
from wellread.core.progress import Observer, ignore
from wellread.core.settings import Settings
from wellread.encoders.checker import NoChecker, OnnxChecker
from wellread.encoders.embedder import OnnxEmbedder, embedder_head
from wellread.encoders.layout import find_graph
from wellread.encoders.protocols import Aligner, Checker, Embedder, Inference, Reranker, Vectors
from wellread.encoders.reader import Reader, Span, open_reader
from wellread.encoders.reranker import NoReranker, OnnxReranker
from wellread.encoders.runtime import CPU, choose_provider, device_name
from wellread.encoders.tagger import Tagger, open_tagger
from wellread.hub import ModelFiles, ModelState, NotCached

__all__ = [
    "Aligner",
    "Checker",
    "Embedder",
    "Inference",
    "Reader",
    "Reranker",
    "Span",
    "Tagger",
    "Vectors",
    "describe_encoders",
    "describe_specialists",
    "is_served",
    "open_checker",
    "open_embedder",
    "open_reader",
    "open_reranker",
    "open_tagger",
]

_Role = Literal["embedder", "reranker", "reader", "checker"]
_PRESETS = {"multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}


def open_embedder(settings: Settings, observer: Observer = ignore) -> Embedder:
    """Nothing is downloaded, loaded or contacted until it is used."""
    if is_served(settings.embedder):
        from wellread.encoders.served import ServedEmbedder

        return ServedEmbedder(settings.embedder, observer)
    return OnnxEmbedder(replace(settings, embedder=_embedder_id(settings)), observer)


def open_reranker(settings: Settings, observer: Observer = ignore) -> Reranker:
    """Nothing is downloaded or loaded until it is used."""
    return NoReranker() if settings.reranker == "none" else OnnxReranker(settings, observer)


def open_checker(settings: Settings, observer: Observer = ignore) -> Checker:
    """Nothing is downloaded or loaded until it is used."""
    return NoChecker() if settings.checker == "none" else OnnxChecker(settings, observer)


def is_served(embedder: str) -> bool:
    return embedder.startswith(("ollama:", "openai:"))


def describe_encoders(settings: Settings) -> tuple[ModelState, ModelState]:
    """The state of the embedder and of the reranker, without loading either or contacting the network."""
    if is_served(settings.embedder):
        from wellread.encoders.served import ServedEmbedder

        embedder = ServedEmbedder(settings.embedder, ignore).describe()
    else:
        embedder = _describe("embedder", _embedder_id(settings), settings)
    if settings.reranker == "none":
        return embedder, ModelState("reranker", "none", None, "")
    return embedder, _describe("reranker", settings.reranker, settings)


def describe_specialists(settings: Settings) -> list[ModelState]:
    """The same for those that only answers need, unless they are turned off."""
    named: dict[_Role, str] = {"reader": settings.reader, "checker": settings.checker}
    return [_describe(role, name, settings) for role, name in named.items() if name != "none"]


def _embedder_id(settings: Settings) -> str:
    return _PRESETS.get(settings.embedder, settings.embedder)


def _describe(role: _Role, name: str, settings: Settings) -> ModelState:
    files = ModelFiles(name, settings.cache, cached_only=True)
    provider = choose_provider(settings)
    path: Path | None = None
    notes: tuple[str, ...] = ()
    try:
        path = find_graph(
            files,
            embedder_head(files) if role == "embedder" else "spans" if role == "reader" else "logits",
            int8=provider == CPU,
        )
    except NotCached:
        pass
    except ModelError as error:
        notes = (str(error),)
    return ModelState(role, files.name, path, device_name(provider), notes)
