"""The tools as a model is offered them: a line for each, and a schema that only a valid call fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

from wellread.agent import prompts
from wellread.agent.planners import coaching, signs
from wellread.agent.planners.errands import TABLES, Errands
from wellread.agent.tools import Tool
from wellread.llm import Message, Schema

MOST_TABLES, MOST_COLUMNS = 4, 12
_BY_ERRAND = ("read_section", "neighbours", "find_tables", "sql")
"""Errands call these when they are needed."""
_QUESTION: Schema = {
    "type": "object",
    "properties": {"question": {"type": "string"}},
    "required": ["question"],
}
_NOT_FOR_DECODING = ("pattern", "format", "title", "default", "description", "minLength", "maxLength")
"""llama.cpp refuses many a pattern. The tool checks these itself."""


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    description: str
    parameters: Schema

    @property
    def line(self) -> str:
        return f"- {self.name}({', '.join(self.parameters.get('properties', ()))}): {self.description}"


def offers(errands: Errands, question: str) -> list[Offer]:
    found = []
    for tool in errands.tools.all.values():
        if tool.name == "sql":
            found.append(
                Offer(
                    TABLES,
                    "Ask the user's tables, in plain words, for a value, a count or a ranking.",
                    _QUESTION,
                )
            )
        elif tool.name in errands.tools.own:
            found.append(Offer(tool.name, tool.description, tool.parameters))
        elif tool.name not in _BY_ERRAND and (
            _may_need(tool, question, errands) or not errands.models.is_small
        ):
            required = {name: tool.parameters["properties"][name] for name in tool.parameters["required"]}
            found.append(Offer(tool.name, tool.description, {**tool.parameters, "properties": required}))
    return found


def _may_need(tool: Tool, question: str, errands: Errands) -> bool:
    """Each tool is a way for a small model to go wrong, so it gets those that the question suggests."""
    if tool.group == "calculation":
        return bool(signs.amounts_in(question) or signs.wanted_unit(question)) or signs.asks_for_working(
            question
        )
    if tool.name == "search":
        return not (errands.tools.has("web_search") and errands.unknown_names(question))
    if tool.name == "fetch":
        return bool(signs.urls_in(question))
    return tool.name != "recall" or signs.is_about_earlier_sessions(question)


def shape(**properties: Schema) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def any_call(offered: Sequence[Offer], takes_slots: bool = False, **more: Schema) -> Schema:
    """Use it with `definitions`. In a plan, text such as `{total}` may stand for a number."""

    def arguments(offer: Offer) -> Schema:
        schema = _decodable(offer.parameters, offer.name)
        for name, its in schema.get("properties", {}).items():
            if takes_slots and its.get("type") in ("integer", "number"):
                schema["properties"][name] = {"anyOf": [its, {"type": "string"}]}
        return dict(schema)

    return {
        "anyOf": [
            shape(tool={"type": "string", "enum": [each.name]}, arguments=arguments(each), **more)
            for each in offered
        ]
    }


def definitions(offered: Sequence[Offer]) -> dict[str, Schema]:
    """Those of all the tools, which a schema must have at its top."""
    return {
        f"{each.name}_{name}": _decodable(defined, each.name)
        for each in offered
        for name, defined in each.parameters.get("$defs", {}).items()
    }


def _decodable(schema: Any, tool: str) -> Any:
    if isinstance(schema, list):
        return [_decodable(each, tool) for each in schema]
    if not isinstance(schema, Mapping):
        return schema
    kept: dict[str, Any] = {}
    for keyword, value in schema.items():
        if keyword == "properties":
            kept[keyword] = {name: _decodable(each, tool) for name, each in value.items()}
        elif keyword == "$ref":
            kept[keyword] = value.replace("#/$defs/", f"#/$defs/{tool}_")
        elif keyword not in (*_NOT_FOR_DECODING, "$defs"):
            kept[keyword] = value if keyword in ("const", "enum") else _decodable(value, tool)
    return kept


def asking(errands: Errands, known: str = "") -> Message:
    """What differs between questions comes last, so that a model can keep the rest in its cache."""
    question, tables, listed = errands.notes.question, errands.tables, ""
    if tables:
        pick = tables.pick(question)
        pick = pick if pick.relations and errands.models.is_small else tables.widened(pick, MOST_TABLES)
        listed = "".join(
            f"Table {each.name}: {', '.join(column.name for column in each.columns[:MOST_COLUMNS])}\n"
            for each in pick.relations
        )
    return Message("user", f"{listed}Question: {question}{known or coaching.advice(errands)}")


def briefing(name: str, offered: Sequence[Offer], errands: Errands) -> list[Message]:
    """A small model also gets examples, made with tools that it has."""
    system = Message("system", prompts.read(name).format(tools="\n".join(each.line for each in offered)))
    names = [each.name for each in offered]
    first = next((each for each in ("web_search", "search") if each in names), None)
    if not (first and errands.models.is_small):
        return [system]
    second, asks = (TABLES, "question") if TABLES in names else (first, "query")
    return [system] + [
        Message(each.role, Template(each.content).substitute(first=first, second=second, asks=asks))
        for each in prompts.examples(f"{name}-examples")
    ]
