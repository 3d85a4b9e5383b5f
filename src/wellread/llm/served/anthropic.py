"""Anthropic's Messages API."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import ClassVar

from wellread.core.endpoints import anthropic_endpoint
from wellread.core.settings import Settings
from wellread.llm.exchange import Chunk, Ended, Part, RawCall, Request, Thought, declined
from wellread.llm.protocols import Message
from wellread.llm.served.model import ServedModel
from wellread.llm.specs import ServedSpec
from wellread.llm.strict import closed

# Its structured outputs refuse a schema that has any of these.
_UNSUPPORTED = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
_PROMPT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


class AnthropicModel(ServedModel):
    route = "/v1/messages"
    optional: ClassVar[Mapping[str, str]] = {
        "temperature": "temperature",
        "thinking": "thinking",
        "output_config": "output.(config|format)|schema",
    }
    if_too_long = "shorten the question, or lower evidence_tokens"

    def __init__(self, spec: ServedSpec, settings: Settings) -> None:
        super().__init__(spec, anthropic_endpoint(), settings)

    def _write(self, request: Request) -> Chunk:
        turns = [each for each in request.messages if each.role != "system" and _blocks(each)]
        body: Chunk = {
            "messages": [
                {"role": role, "content": [block for message in run for block in _blocks(message)]}
                for role, run in groupby(turns, lambda each: "user" if each.role == "tool" else each.role)
            ],
            "max_tokens": request.max_tokens,
            "stream": True,
            "temperature": 0,
            "thinking": {"type": "disabled"},
        }
        if system := "\n\n".join(each.content for each in request.messages if each.role == "system").strip():
            body["system"] = system
        if request.schema is not None:
            schema = closed(request.schema, without=_UNSUPPORTED)
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
        return body

    def _read(self, chunks: Iterable[Chunk], request: Request) -> Iterator[Part]:
        usage: dict[str, int] = {}
        calls: dict[int, Chunk] = {}
        stop = None
        for event in chunks:
            match event:
                case {"type": "message_start"}:
                    usage |= event["message"].get("usage") or {}
                case {"content_block": {"type": "thinking" | "redacted_thinking"}}:
                    yield Thought()
                case {"content_block": {"type": "tool_use"} as block}:
                    calls[event["index"]] = dict(block, json="")
                case {"delta": {"type": "input_json_delta", "partial_json": fragment}}:
                    calls[event["index"]]["json"] += fragment
                case {"delta": {"type": "text_delta", "text": text}}:
                    yield str(text)
                case {"type": "message_delta"}:
                    stop = event["delta"].get("stop_reason") or stop
                    usage |= {name: count for name, count in (event.get("usage") or {}).items() if count}
                case {"type": "message_stop"} if stop == "refusal":
                    raise declined(self.name)
                case {"type": "message_stop"}:
                    for call in calls.values():
                        yield RawCall(str(call["name"]), call["json"] or call.get("input"), str(call["id"]))
                    read = sum(int(usage.get(name) or 0) for name in _PROMPT_COUNTS)
                    yield Ended(read, int(usage.get("output_tokens") or 0), stop in _CUT_OFF)


def _blocks(message: Message) -> list[Chunk]:
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.calls[0].id, "content": message.content}]
    text = [{"type": "text", "text": message.content}] if message.content.strip() else []  # blank is refused
    return [
        *text,
        *(
            {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
            for call in message.calls
        ),
    ]
