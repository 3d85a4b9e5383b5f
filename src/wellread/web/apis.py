"""How to ask each search engine, and what its replies mean."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlencode

from wellread.core.endpoints import Endpoint
from wellread.core.settings import MEGABYTE
from wellread.net import ATTEMPTS, Http, Reply

_LARGEST_REPLY = 5 * MEGABYTE
_MOST_RESULTS = 20  # Brave and Tavily both refuse to be asked for more
# A word that SearXNG would obey: an engine (!g), a redirect (!!), a language (:fr) or a timeout (<3).
_COMMAND = re.compile(r"(?<!\S)(?:!!|[!:<]\w)\S*")
_NO_CREDIT = "the plan's searches are used up, so raise its limit"


class EnginesDown(Exception):
    """SearXNG found nothing because the engines behind it failed. The message names them."""


@dataclass(frozen=True, slots=True)
class Api:
    called: str
    ask: Callable[[Http, Endpoint, str, int], Reply]
    results: Callable[[dict[str, Any]], object]
    snippet_field: str
    date_field: str
    remedies: Mapping[int, str]
    """For each status that has a meaning of its own here."""


def _ask_searxng(http: Http, endpoint: Endpoint, query: str, k: int) -> Reply:
    # Brackets hide a command, and unlike quotes do not make the engines insist on the word.
    return _get(http, endpoint, q=_COMMAND.sub(r"(\g<0>)", query), format="json")


def _ask_brave(http: Http, endpoint: Endpoint, query: str, k: int) -> Reply:
    return _get(http, endpoint, q=query, count=str(min(k, _MOST_RESULTS)))


def _ask_tavily(http: Http, endpoint: Endpoint, query: str, k: int) -> Reply:
    attempts = count(1)
    return http.post(
        _url(endpoint),
        {"Content-Type": "application/json", **endpoint.headers},
        json.dumps({"query": query, "max_results": min(k, _MOST_RESULTS)}).encode(),
        max_bytes=_LARGEST_REPLY,
        is_final=lambda reply: next(attempts) >= ATTEMPTS,  # a post's own patience would outlast a tool's
    )


def _get(http: Http, endpoint: Endpoint, **parameters: str) -> Reply:
    headers = {"Accept": "application/json", **endpoint.headers}
    return http.get(_url(endpoint, **parameters), headers, max_bytes=_LARGEST_REPLY)


def _url(endpoint: Endpoint, **parameters: str) -> str:
    """Without the login, which is in a header: the HTTP library logs URLs."""
    base = endpoint.base
    query = urlencode(dict(parse_qsl(base.query)) | parameters)
    return base._replace(netloc=base.netloc.rpartition("@")[2], query=query, fragment="").geturl()


def _searxng_results(body: dict[str, Any]) -> object:
    match body:
        case {"results": [], "unresponsive_engines": [_, *_] as down}:
            said = (": ".join(map(str, each)) if isinstance(each, list) else str(each) for each in down)
            raise EnginesDown(", ".join(said))
    return body.get("results")


def _brave_results(body: dict[str, Any]) -> object:
    match body:
        case {"web": {"results": results}}:
            return results
        case {"type": "search"} if not body.get("web"):  # how it says that it found nothing
            return []
    return None


APIS = {
    "searxng": Api(
        "SearXNG",
        _ask_searxng,
        _searxng_results,
        "content",
        "publishedDate",
        {
            403: "add json to search.formats in its settings.yml, and restart it",
            429: "it is limiting the rate of searches, so wait, or turn off its server.limiter",
        },
    ),
    "brave": Api(
        "Brave",
        _ask_brave,
        _brave_results,
        "description",
        "page_age",
        {402: _NO_CREDIT, 422: "check BRAVE_API_KEY"},
    ),
    "tavily": Api(
        "Tavily",
        _ask_tavily,
        lambda body: body.get("results"),
        "content",
        "published_date",
        {432: _NO_CREDIT, 433: _NO_CREDIT},
    ),
}
