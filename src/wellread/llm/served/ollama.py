"""Ollama's own API. Its OpenAI-compatible one cannot set the window, and cuts a long prompt silently."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from wellread.core.endpoints import ollama_endpoint
from wellread.core.errors import ModelError
from wellread.core.limits import Deadline
from wellread.core.settings import Settings
from wellread.llm.completions import write_tool
from wellread.llm.exchange import REASONING_TOKENS, Chunk, Ended, Part, RawCall, Request, Thought
from wellread.llm.protocols import Message
from wellread.llm.served.model import ServedModel
from wellread.llm.specs import ServedSpec


class OllamaModel(ServedModel):
    """Thinking is left on: deepseek-r1 has no way to stop, and when told to, it thinks in its reply."""

    route = "/api/chat"
    if_too_long = "shorten the question, lower evidence_tokens or raise context_tokens"

    def __init__(self, spec: ServedSpec, settings: Settings) -> None:
        super().__init__(spec, ollama_endpoint(), settings)
        self._acquainted = False

    def _get_acquainted(self, deadline: Deadline) -> None:
        if self._acquainted:
            return
        with closing(self._post("/api/show", {}, deadline)) as chunks:
            capabilities = next(chunks, {}).get("capabilities")
        if isinstance(capabilities, list):
            if "completion" not in capabilities:
                raise ModelError(f"{self._model} is not a chat model; choose one, such as llama3.1:8b.")
            self._habits.takes_tools = "tools" in capabilities
            self._habits.reasons |= "thinking" in capabilities
        self._acquainted = True

    def _write(self, request: Request) -> Chunk:
        # The same for every request, since a change reloads the model. Ollama lowers it to the model's own.
        window = self._settings.context_tokens + (REASONING_TOKENS if request.reasoning_tokens else 0)
        body: Chunk = {
            "messages": [_message(message) for message in request.messages],
            "stream": True,
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": window, "num_predict": request.max_tokens, "temperature": 0},
        }
        if request.schema is not None:
            body["format"] = request.schema
        if request.tools:
            body["tools"] = [write_tool(tool) for tool in request.tools]
        return body

    def _read(self, chunks: Iterable[Chunk], request: Request) -> Iterator[Part]:
        for chunk in chunks:
            message = chunk["message"]
            if message.get("thinking"):
                yield Thought()
            if text := message.get("content"):
                yield str(text)
            for call in message.get("tool_calls") or ():
                function = call["function"]
                yield RawCall(str(function["name"]), function.get("arguments"), str(call.get("id") or ""))
            if chunk.get("done"):
                read, written = int(chunk.get("prompt_eval_count", 0)), int(chunk.get("eval_count", 0))
                yield Ended(read, written, chunk.get("done_reason") == "length")


def _message(message: Message) -> Chunk:
    written: Chunk = {"role": message.role, "content": message.content}
    if message.role == "tool":
        written |= {"tool_name": message.calls[0].name, "tool_call_id": message.calls[0].id}
    elif message.calls:
        written["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.calls
        ]
    return written
