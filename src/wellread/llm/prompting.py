"""Changes to a request that make up for what a model or its server lacks."""

import json
import re
from collections import deque
from dataclasses import asdict, replace
from itertools import count

from wellread.llm.exchange import Request
from wellread.llm.protocols import Message, ToolCall

# llama.cpp, and so Ollama, finds control tokens anywhere in a prompt. This invisible character breaks them.
BREAK = "\u200b"
USUAL_CONTROL_TOKENS = re.compile(r"<[|｜][^\s<>]{1,40}[|｜]>|</?think>|<(start|end)_of_turn>|\[/?INST\]")

_TOOLS = (
    "You may call these tools:\n{}\n"
    'To call one, reply with only <tool_call>{{"name": …, "arguments": {{…}}}}</tool_call>.'
)
_SCHEMA = "Reply with only JSON that fits this schema: {}"


def as_plain_text(request: Request, control_tokens: re.Pattern[str]) -> Request:
    def plain(message: Message) -> Message:
        content = message.content.encode(errors="replace").decode()
        return replace(message, content=control_tokens.sub(lambda token: _broken(token[0]), content))

    return replace(request, messages=tuple(map(plain, request.messages)))


def with_call_ids(request: Request) -> Request:
    """Some APIs give a call no id, and others want one that ties it to its result."""
    numbers, unanswered = count(), deque[str]()
    messages = []
    for message in request.messages:
        calls = list(message.calls)
        if not calls:
            messages.append(_without_calls(message))
            continue
        for at, call in enumerate(calls):
            if call.id:
                continue
            if message.role == "assistant" or not unanswered:
                unanswered.append(f"call{next(numbers):05}")
            calls[at] = replace(call, id=unanswered.popleft() if message.role == "tool" else unanswered[-1])
        messages.append(replace(message, calls=tuple(calls)))
    return replace(request, messages=tuple(messages))


def with_tools_as_text(request: Request) -> Request:
    """For a template that drops tools and their results, or an API that refuses results without tools."""
    messages = tuple(map(_without_calls, request.messages))
    if request.tools:
        listed = "\n".join(_json(asdict(tool)) for tool in request.tools)
        messages = _instructed(messages, _TOOLS.format(listed))
    return replace(request, messages=messages, tools=())


def with_schema_told(request: Request) -> Request:
    """A server may ignore a schema, or keep to it without showing it to the model."""
    if request.schema is None:
        return request
    return replace(request, messages=_instructed(request.messages, _SCHEMA.format(_json(request.schema))))


def _without_calls(message: Message) -> Message:
    if message.role == "tool":
        name = message.calls[0].name if message.calls else "the tool"
        return Message("user", f"Result of {name}:\n{message.content}")
    return Message(message.role, "\n".join(filter(None, [message.content, *map(_written, message.calls)])))


def _written(call: ToolCall) -> str:
    return f"<tool_call>{_json({'name': call.name, 'arguments': call.arguments})}</tool_call>"


def _instructed(messages: tuple[Message, ...], instruction: str) -> tuple[Message, ...]:
    if messages and messages[0].role == "system":
        return (Message("system", f"{messages[0].content}\n\n{instruction}"), *messages[1:])
    return (Message("system", instruction), *messages)


def _broken(token: str) -> str:
    return f"{token[0]}{BREAK}{token[1:]}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=dict)
