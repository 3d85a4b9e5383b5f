"""Tool calls as models really write them."""

import re
import secrets
from collections.abc import Sequence

from wellread.llm.exchange import RawCall
from wellread.llm.lenient_json import json_in
from wellread.llm.protocols import ToolCall, ToolSpec
from wellread.llm.repair import Misfit, fit_to_schema

CALL_MAY_BEGIN = re.compile(r"[{\[<`]")
# What the Hermes, Mistral and Llama formats put around a call, and a Markdown fence.
_WRAPPING = re.compile(r"</?tool_calls?>|\[TOOL_CALLS\]|<\|python_tag\|>|```(json)?")
_ATTEMPT = re.compile(
    r'<tool_call>|\[TOOL_CALLS\]|<function=|\{\s*"name"\s*:\s*"[^"]*"\s*,\s*"(arguments|parameters)"'
)
_ARGUMENTS = ("arguments", "parameters", "args", "input")
_LONGEST_NAME = 64


def calls_in_text(text: str) -> tuple[str, list[RawCall]]:
    """The prose before any calls that were written as text, and those calls."""
    calls: list[RawCall] = []
    prose = text
    for start, value in json_in(text):
        found = [call for each in (value if isinstance(value, list) else [value]) if (call := _as_call(each))]
        if found and not calls:
            prose = _WRAPPING.sub("", text[:start]).rstrip()
        calls += found
    if not calls and _ATTEMPT.search(text):
        raise Misfit("wrote a tool call that cannot be read")
    return prose, calls


def checked_call(call: RawCall, tools: Sequence[ToolSpec]) -> ToolCall:
    name = call.name.strip().removeprefix("functions.")
    tool = next((tool for tool in tools if tool.name == name), None)
    if tool is None:
        raise Misfit(f"called {name[:_LONGEST_NAME]!r}, which is not among its tools")
    try:
        arguments = fit_to_schema(call.arguments or {}, {"type": "object", **tool.parameters})
    except Misfit as misfit:
        raise Misfit(f"called {name} wrongly ({misfit})") from None
    return ToolCall(name, arguments, call.id or f"c{secrets.token_hex(4)}")  # Mistral wants nine characters


def _as_call(value: object) -> RawCall | None:
    if not isinstance(value, dict):
        return None
    if isinstance(value.get("function"), dict):
        return _as_call(value["function"])
    key = next((key for key in _ARGUMENTS if key in value), None)
    return RawCall(value["name"], value[key]) if key and isinstance(value.get("name"), str) else None
