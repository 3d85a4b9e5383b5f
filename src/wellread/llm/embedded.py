"""The chat model that runs in this process."""

import re
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from wellread.core.errors import ModelError, PromptTooLong
from wellread.core.limits import Deadline
from wellread.core.progress import Notice, Observer
from wellread.core.settings import Settings
from wellread.hub import ModelFiles, first_line
from wellread.llm.header import Header, read_header
from wellread.llm.protocols import Completed, Message, Schema, ToolSpec
from wellread.llm.reasoning import CLOSE, OPEN, ReasoningFilter
from wellread.llm.server import Chunk, Server, find_gpu, import_runtime
from wellread.llm.specs import LocalSpec
from wellread.llm.weights import find_gguf

# llama.cpp finds control tokens anywhere in a prompt. This invisible character breaks their spelling.
_BREAK = "\u200b"


class EmbeddedModel:
    """Downloads, converts and loads a model. Decodes greedily, with thinking off."""

    def __init__(self, spec: LocalSpec, settings: Settings, observer: Observer) -> None:
        self._name = str(spec)
        import_runtime()  # before gigabytes are downloaded for it
        files = ModelFiles(spec.location, settings.cache, observer)
        path = find_gguf(files, spec.file, settings.threads, observer)
        try:
            header = read_header(path)
            self._server = _start(path, header, settings, observer)
        except (OSError, ValueError) as error:
            raise files.unloadable(path, error) from error
        tokens = {token for token in (*header.control_tokens, OPEN, CLOSE) if len(token) > 1}
        self._control = re.compile("|".join(map(re.escape, tokens)))

    @property
    def name(self) -> str:
        return self._name

    def stream(
        self,
        messages: Sequence[Message],
        max_tokens: int,
        *,
        schema: Schema | None = None,
        tools: Sequence[ToolSpec] = (),
        deadline: Deadline | None = None,
    ) -> Generator[str | Completed, None, None]:
        request: Chunk = {
            "messages": [{"role": each.role, "content": self._as_text(each.content)} for each in messages],
            "max_tokens": max_tokens,
            "temperature": 0,
            "samplers": ["temperature"],
            "cache_prompt": True,
            "chat_template_kwargs": {"enable_thinking": False},
            "stream_options": {"include_usage": True},
        }
        if schema is not None:
            request["response_format"] = {"type": "json_schema", "json_schema": {"schema": schema}}
        if tools:
            request["tools"] = [{"type": "function", "function": asdict(tool)} for tool in tools]
        with closing(self._server.chat(request, deadline)) as chunks:
            yield from read_reply(chunks, self.name)

    def close(self) -> None:
        self._server.close()

    def _as_text(self, content: str) -> str:
        content = content.encode(errors="replace").decode()
        return self._control.sub(lambda token: f"{token[0][0]}{_BREAK}{token[0][1:]}", content)


def read_reply(chunks: Iterable[Chunk], model: str) -> Generator[str | Completed, None, None]:
    """Turn the chunks of a streamed chat completion into the text of the reply, then `Completed`."""
    reasoning = ReasoningFilter()
    finish, usage, reasoned, replied = None, None, False, False
    for chunk in chunks:
        if "error" in chunk:
            raise _explain(chunk["error"], model)
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices", ()):
            finish = choice.get("finish_reason") or finish
            reasoned |= bool(choice["delta"].get("reasoning_content"))
            if text := reasoning.feed((choice["delta"].get("content") or "").replace(_BREAK, "")):
                replied = True
                yield text
    if finish is None or usage is None:
        raise ModelError(f"{model} stopped in mid-answer; ask again, or choose another model.")
    if reasoning.thinking or (reasoned and not replied):
        raise ModelError(
            f"{model} was cut off while reasoning; raise answer_tokens, or choose another model."
        )
    if text := reasoning.flush():
        yield text
    yield Completed(usage["prompt_tokens"], usage["completion_tokens"], cut_off=finish == "length")


def _explain(error: Chunk, model: str) -> ModelError:
    if error.get("type") == "exceed_context_size_error":
        return PromptTooLong(
            f"The prompt has {error['n_prompt_tokens']:,} tokens, but {model} reads {error['n_ctx']:,}; "
            "shorten the question, lower evidence_tokens or raise context_tokens."
        )
    reason = first_line(error.get("message") or "it gave no reason")
    return ModelError(f"{model} failed ({reason}); ask again, or choose another model.")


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
