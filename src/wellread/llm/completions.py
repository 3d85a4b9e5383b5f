"""The chat completions format, which OpenAI-compatible servers and the embedded llama.cpp both speak."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from wellread.llm.exchange import Chunk, Ended, Part, RawCall, Request, Thought, declined
from wellread.llm.protocols import Message, ToolSpec
from wellread.llm.strict import closed, requires_everything


def write_request(request: Request) -> Chunk:
    body: Chunk = {
        "messages": [_message(message) for message in request.messages],
        "max_tokens": request.max_tokens,
        "temperature": 0,
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if (schema := request.schema) is not None:
        form = {"name": "reply", "schema": closed(schema), "strict": requires_everything(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": form}
    if request.tools:
        body["tools"] = [write_tool(tool) for tool in request.tools]
    return body


def write_tool(tool: ToolSpec) -> Chunk:
    return {"type": "function", "function": asdict(tool)}


def read_chunks(chunks: Iterable[Chunk], model: str) -> Iterator[Part]:
    finish = None
    usage: Chunk = {}
    calls: list[Chunk] = []
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or ():
            finish = choice.get("finish_reason") or finish
            delta = choice.get("delta") or choice.get("message") or {}  # the second: it does not stream
            if delta.get("refusal") or finish == "content_filter":
                raise declined(model)
            if delta.get("reasoning_content") or delta.get("reasoning"):
                yield Thought()
            yield from _content(delta.get("content") or "")
            for fragment in delta.get("tool_calls") or ():
                _gather(calls, fragment)
    if finish and finish != "error":
        yield from (RawCall(call["name"], call["arguments"], call["id"]) for call in calls)
        yield Ended(
            int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0), finish == "length"
        )


def _message(message: Message) -> Chunk:
    written: Chunk = {"role": message.role, "content": message.content}
    if message.role == "tool":
        written["tool_call_id"] = message.calls[0].id
    elif message.calls:
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(dict(call.arguments))},
            }
            for call in message.calls
        ]
    return written


def _content(content: str | list[Chunk]) -> Iterator[Part]:
    """Mistral's reasoning models send a list of blocks."""
    for block in [{"text": content}] if isinstance(content, str) else content:
        if block.get("type") == "thinking":
            yield Thought()
        elif block.get("text"):
            yield str(block["text"])


def _gather(calls: list[Chunk], fragment: Chunk) -> None:
    """Fragments of a call share an index. Some servers give every call the same one, or none."""
    index, call_id, function = fragment.get("index"), fragment.get("id"), fragment.get("function") or {}
    same = (call for call in reversed(calls) if call["index"] == index and call_id in (None, "", call["id"]))
    if (call := next(same, None)) is None:
        calls.append(call := {"index": index, "id": str(call_id or ""), "name": "", "arguments": ""})
    call["name"] = call["name"] or str(function.get("name") or "")
    arguments = function.get("arguments") or ""
    call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
