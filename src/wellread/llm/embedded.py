"""The chat model that runs in this process."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from wellread.core.errors import ModelError, PromptTooLong
from wellread.core.progress import Notice, Observer
from wellread.core.settings import Settings
from wellread.hub import ModelFiles, first_line
from wellread.llm.adapter import Adapter
from wellread.llm.completions import read_chunks, write_request
from wellread.llm.exchange import Chunk, Part, Request, failure
from wellread.llm.header import Header, read_header
from wellread.llm.reasoning import CLOSE, OPEN
from wellread.llm.server import Server, find_gpu, import_runtime
from wellread.llm.specs import LocalSpec
from wellread.llm.weights import find_gguf


class EmbeddedModel(Adapter):
    """Downloads, converts and loads a model. Decodes greedily, with thinking off."""

    def __init__(self, spec: LocalSpec, settings: Settings, observer: Observer) -> None:
        import_runtime()  # before gigabytes are downloaded for it
        files = ModelFiles(spec.location, settings.cache, observer)
        path = find_gguf(files, spec.file, settings.threads, observer)
        try:
            header = read_header(path)
            self._server = _start(path, header, settings, observer)
        except (OSError, ValueError) as error:
            raise files.unloadable(path, error) from error
        tokens = {token for token in (*header.control_tokens, OPEN, CLOSE) if len(token) > 1}
        super().__init__(str(spec), re.compile("|".join(map(re.escape, tokens))))
        self._habits.takes_tools = header.takes_tools

    def close(self) -> None:
        self._server.close()

    def _exchange(self, request: Request) -> Generator[Part, None, None]:
        body = write_request(request) | {
            "samplers": ["temperature"],
            "cache_prompt": True,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        with closing(self._server.chat(body, request.deadline)) as chunks:
            yield from read_chunks(self._without_errors(chunks), self.name)

    def _without_errors(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        for chunk in chunks:
            if "error" in chunk:
                raise _explain(chunk["error"], self.name)
            yield chunk


def _explain(error: Chunk, model: str) -> ModelError:
    if error.get("type") == "exceed_context_size_error":
        return PromptTooLong(
            f"The prompt has {error['n_prompt_tokens']:,} tokens, but {model} reads {error['n_ctx']:,}; "
            "shorten the question, lower evidence_tokens or raise context_tokens."
        )
    return ModelError(failure(model, first_line(error.get("message") or "it gave no reason")))


def _start(path: Path, header: Header, settings: Settings, observer: Observer) -> Server:
    context_tokens = min(settings.context_tokens, header.context_tokens or settings.context_tokens)
    if settings.device == "auto" and (gpu := find_gpu()):
        try:
            return Server(path, context_tokens, settings.threads, gpu=True)
        except RuntimeError:
            observer(Notice(f"{gpu} cannot run the chat model; using the CPU."))
    try:
        return Server(path, context_tokens, settings.threads, gpu=False)
    except RuntimeError as error:  # llama.cpp gives the same words for every cause
        raise ValueError(
            "it is damaged, of a kind that llama.cpp does not know, or too large for memory"
        ) from error
