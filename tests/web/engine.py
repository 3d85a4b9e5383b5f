"""A search engine on loopback that speaks SearXNG's JSON API and serves the pages that it finds.

Benchmarks use it too, so it does not import pytest.
"""

import json
import math
from collections import Counter
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, quote, unquote, urlsplit

from tests.crawl.website import listening
from wellread.text.terms import key_terms, terms

_RESULTS = 20
_SNIPPET = 300
_K1, _B = 1.2, 0.75


class SearchEngine:
    def __init__(self, pages, host):
        self.host, self.url = host, f"http://{host}"
        self.queries = []
        self.fetched = []
        self._pages = {"/" + page["path"].lstrip("/"): page for page in pages}
        self._counts = {
            path: Counter(terms(f"{page['title']}\n{page['text']}")) for path, page in self._pages.items()
        }
        self._pages_with = Counter(term for counts in self._counts.values() for term in counts)
        self._mean_length = sum(map(Counter.total, self._counts.values())) / max(len(self._pages), 1) or 1

    def search(self, query):
        self.queries.append(query)
        wanted = key_terms(query)
        scores = Counter({path: self._score(wanted, counts) for path, counts in self._counts.items()})
        results = [self._result(path, score) for path, score in scores.most_common(_RESULTS) if score > 0]
        return {"query": query, "results": results, "unresponsive_engines": []}

    def html(self, path):
        if not (page := self._pages.get(path)):
            return None
        self.fetched.append(path)
        title = escape(page["title"])
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in page["text"].split("\n\n"))
        return f"<!doctype html><title>{title}</title><main><h1>{title}</h1>{body}</main>"

    def _score(self, wanted, counts):
        damping = _K1 * (1 - _B + _B * counts.total() / self._mean_length)
        return sum(self._rarity(term) * counts[term] / (counts[term] + damping) for term in wanted)

    def _rarity(self, term):
        return math.log((len(self._pages) + 1) / (self._pages_with[term] + 0.5))

    def _result(self, path, score):
        page = self._pages[path]
        text = " ".join(page["text"].split())
        content = text if len(text) <= _SNIPPET else text[: _SNIPPET + 1].rsplit(" ", 1)[0] + "…"
        return {"url": self.url + quote(path), "title": page["title"], "content": content, "score": score}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        engine, asked = self.server.engine, urlsplit(self.path)
        parameters = parse_qs(asked.query)
        with suppress(ConnectionError):
            if asked.path == "/search" and parameters.get("format") == ["json"]:
                self._send("application/json", json.dumps(engine.search(parameters.get("q", [""])[0])))
            elif html := engine.html(unquote(asked.path)):
                self._send("text/html; charset=utf-8", html)
            else:
                self.send_error(404)

    def _send(self, media_type, text):
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def search_engine(pages):
    """Serves dicts with a `path`, `title` and `text`. Use `.url` as web_search, `.host` in web_allow."""
    with listening(_Handler) as server:
        server.engine = SearchEngine(pages, f"127.0.0.1:{server.server_port}")
        yield server.engine
