"""A schema in the form that OpenAI and Anthropic will enforce."""

from collections.abc import Collection, Iterator

from wellread.llm.exchange import Chunk
from wellread.llm.protocols import Schema

_BY_NAME, _IN_LISTS = ("properties", "$defs"), ("anyOf", "oneOf", "allOf")


def closed(schema: Schema, without: Collection[str] = ()) -> Chunk:
    """With no properties but those named. Keywords left out are still checked when the reply is read."""
    result = {keyword: value for keyword, value in schema.items() if keyword not in without}
    for keyword, value in result.items():
        if keyword in _BY_NAME:
            result[keyword] = {name: closed(each, without) for name, each in value.items()}
        elif keyword in _IN_LISTS:
            result[keyword] = [closed(each, without) for each in value]
        elif keyword == "items":
            result[keyword] = closed(value, without)
    if "properties" in result:
        result.setdefault("additionalProperties", False)
    return result


def requires_everything(schema: Schema) -> bool:
    required = set(schema.get("required", ()))
    return required >= set(schema.get("properties", ())) and all(map(requires_everything, _within(schema)))


def _within(schema: Schema) -> Iterator[Schema]:
    for keyword in _BY_NAME:
        yield from schema.get(keyword, {}).values()
    for keyword in _IN_LISTS:
        yield from schema.get(keyword, ())
    if "items" in schema:
        yield schema["items"]
