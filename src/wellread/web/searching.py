"""A query to evidence, through one search engine."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from wellread.convert.dating import parse_date
from wellread.core.answers import Evidence
from wellread.core.endpoints import Endpoint
from wellread.core.errors import ToolError, WrongArguments
from wellread.core.refusals import quote
from wellread.crawl.urls import normalise
from wellread.net import Http, NetError, Reply, TooSlow
from wellread.web.apis import APIS, Api, EnginesDown
from wellread.web.deadline import within
from wellread.web.engines import Engine
from wellread.web.snippets import as_markdown, one_line, plain_text

_QUERY_WORDS, _QUERY_CHARACTERS = 50, 400  # the most that Brave takes
_LONGEST_SNIPPET, _LONGEST_TITLE = 1000, 200  # characters
_FIRST_SCORE, _SCORE_KEPT_PER_RANK = 0.6, 11 / 12


def search(engine: Engine, query: str, k: int, seconds: float) -> list[Evidence]:
    query = " ".join(one_line(query).split()[:_QUERY_WORDS])[:_QUERY_CHARACTERS]
    if not query or k < 1:
        raise WrongArguments("There is nothing to search the web for; give some words, and a k of 1 or more.")
    api, endpoint = APIS[engine.name], engine.endpoint
    try:
        http = Http(connections=1, seconds=seconds, proxied=not endpoint.is_local)
        reply = within(seconds, http, lambda http: api.ask(http, endpoint, query, k))
    except TooSlow as error:
        raise _failure(api, endpoint, error, "try again later, or raise the setting tool_seconds") from None
    except NetError as error:
        raise _failure(api, endpoint, error, "check that it is running, and the setting web_search") from None
    if not reply.ok:
        raise _failure(api, endpoint, reply.status_line, _remedy(api, endpoint, reply))
    return _evidence(api, _results(api, endpoint, reply.content), k)


def _results(api: Api, endpoint: Endpoint, content: bytes) -> list[dict[str, Any]]:
    try:
        with suppress(ValueError, RecursionError):
            body = json.loads(content)
            listed = api.results(body) if isinstance(body, dict) else None
            if isinstance(listed, list):
                results = [each for each in listed if isinstance(each, dict) and "url" in each]
                if results or not listed:
                    return results
    except EnginesDown as down:
        raise _failure(api, endpoint, f"its engines failed: {down}", "try again later") from None
    raise _failure(api, endpoint, "the reply is not its JSON list of results", "check the setting web_search")


def _evidence(api: Api, results: list[dict[str, Any]], k: int) -> list[Evidence]:
    found: dict[str, Evidence] = {}
    now = datetime.now(UTC)
    for result in results:
        uri = normalise(str(result["url"]))
        title = plain_text(result.get("title"), _LONGEST_TITLE)
        text = plain_text(result.get(api.snippet_field), _LONGEST_SNIPPET) or title
        if not (uri and uri.isprintable() and text) or uri in found:
            continue
        score = _FIRST_SCORE * _SCORE_KEPT_PER_RANK ** len(found)
        dated = parse_date(str(result.get(api.date_field) or ""))
        found[uri] = Evidence(
            "web", uri, title or uri, as_markdown(text), text, now, score=score, dated=dated
        )
        if len(found) == k:
            break
    return list(found.values())


def _remedy(api: Api, endpoint: Endpoint, reply: Reply) -> str:
    if reply.status in api.remedies:
        return api.remedies[reply.status]
    if reply.status in (401, 403):
        return f"check {endpoint.key_variable or 'the login in the setting web_search'}"
    if reply.status == 429:
        return "it is limiting the rate of searches, so try again later"
    if reply.location:
        return "set web_search to the address that it redirects to"
    return "try again later" if reply.is_outage else "check the setting web_search"


def _failure(api: Api, endpoint: Endpoint, cause: object, remedy: str) -> ToolError:
    return ToolError(f"Cannot search {api.called} at {endpoint} ({quote(endpoint, str(cause))}); {remedy}.")
