import base64
import json
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.crawl.website import Answer, _Handler, in_turn, redirect
from tests.web.engine import search_engine
from wellread.core.errors import ToolError, UsageError, WrongArguments
from wellread.core.settings import Settings
from wellread.text.blocks import scan
from wellread.text.inline import links, plain
from wellread.web import check_web_settings, fetch_page, search_web

KEY = "key-s3cret"
PAGE = {"url": "https://docs.test/a", "title": "Tides"}


@pytest.fixture
def search(site, monkeypatch):
    """Searches an engine that gives `answer`: an `Answer`, a function that returns one, or else JSON."""

    def take_post(handler):
        site.posted = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        handler.do_GET()

    monkeypatch.setattr(_Handler, "do_POST", take_post, raising=False)
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setenv("TAVILY_API_KEY", KEY)

    def run(answer, engine="searxng:http://{}", query="tides", k=5, **settings):
        site.otherwise = Answer(json.dumps(answer)) if isinstance(answer, dict | list) else answer
        return search_web(query, k, Settings(web_search=engine.format(site.host), **settings))

    return run


def asked(site):
    return parse_qs(urlsplit(site.paths[-1]).query)


def test_search_is_off_until_configured():
    check_web_settings(Settings())
    with pytest.raises(ToolError, match="web_search"):
        search_web("tides", 3, Settings())


@pytest.mark.parametrize(
    "setting", ["google", "searxng", "searxng:box:80", "http://", "brave:s3cret", "http://me:s3cret/x@box"]
)
def test_a_malformed_setting_is_a_usage_error_that_does_not_quote_it(setting):
    with pytest.raises(UsageError, match="web_search") as raised:
        check_web_settings(Settings(web_search=setting))
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize("name", ["brave", "tavily"])
def test_a_vendor_needs_its_key(name, monkeypatch):
    with pytest.raises(UsageError, match=f"{name.upper()}_API_KEY"):
        check_web_settings(Settings(web_search=name))
    monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)
    check_web_settings(Settings(web_search=name))


def test_what_is_found_can_be_fetched():
    pages = [
        {"path": "/moon", "title": "The moon", "text": "The moon has craters, and pulls the tide."},
        {
            "path": "/spring tides",
            "title": "Spring tides",
            "text": "A spring tide is high. " * 30 + "The end.",
        },
        {"path": "/bread", "title": "Bread", "text": "Knead it."},
    ]
    with search_engine(pages) as engine:
        settings = Settings(web_search=engine.url, web_allow=(engine.host,))
        first, second = search_web("What is a spring tide?", 5, settings)
        assert "The end." in fetch_page(first.uri, settings).markdown
    assert (first.kind, first.title, second.text) == ("web", "Spring tides", pages[0]["text"])
    assert first.text.endswith("…")
    assert [first.score, second.score] == pytest.approx([0.6, 0.55])
    assert (engine.queries, engine.fetched) == (["What is a spring tide?"], ["/spring tides"])


@pytest.mark.parametrize("ending", ["", "/", "/search", "/search/"])
def test_searxng_is_found_with_or_without_its_route(search, site, ending):
    assert search({"results": []}, "http://{}/searx" + ending) == []
    assert site.paths == ["/searx/search?q=tides&format=json"]


def test_a_login_is_sent_as_basic_auth_and_never_shown(search, site):
    with pytest.raises(ToolError, match="login") as raised:
        search(Answer(status=401), "http://me:s3cret%2F@{}")
    assert site.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(b'me:s3cret/').decode()}"
    assert "s3cret" not in str(raised.value)


def test_searxng_takes_no_command_from_a_query(search, site):
    search({"results": []}, query="!g !! !!w\n:fr <3 \x00!ddg a != b := c!")
    assert asked(site)["q"] == ["(!g) (!!) (!!w) (:fr) (<3) (!ddg) a != b := c!"]


@pytest.mark.parametrize(("query", "k"), [(" \n", 3), ("tides", 0)])
def test_an_empty_search_is_refused(search, query, k):
    with pytest.raises(WrongArguments):
        search({"results": []}, query=query, k=k)


def test_brave_is_asked_within_its_limits(search, site):
    result = PAGE | {"description": "<strong>Tide</strong>s turn.", "page_age": "2024-03-01T00:00:00"}
    (found,) = search({"web": {"results": [result]}}, "brave:http://{}", query="tide " * 99, k=99)
    assert (found.text, found.dated) == ("Tides turn.", datetime(2024, 3, 1, tzinfo=UTC))
    assert site.requests[0].headers["X-Subscription-Token"] == KEY
    assert (len(asked(site)["q"][0].split()), asked(site)["count"]) == (50, ["20"])
    assert search({"type": "search"}, "brave:http://{}") == []


def test_tavily_is_asked_by_post(search, site):
    result = PAGE | {"content": "Tides turn.", "published_date": "Fri, 01 Mar 2024 00:00:00 GMT"}
    (found,) = search({"results": [result]}, "tavily:http://{}/gateway")
    assert (found.text, found.dated) == ("Tides turn.", datetime(2024, 3, 1, tzinfo=UTC))
    assert site.headers_of("/gateway")["Authorization"] == f"Bearer {KEY}"
    assert site.posted == {"query": "tides", "max_results": 5}


def test_results_are_distinct_web_pages_and_a_title_stands_in_for_a_snippet(search):
    urls = [
        "javascript:run()",
        None,
        "https://docs.test/a",
        "https://DOCS.test/a#top",
        "http://b.test",
        "http://c.test",
    ]
    results = [7, *(PAGE | {"url": url, "content": None, "publishedDate": "soon"} for url in urls)]
    found = search({"results": results, "unresponsive_engines": [["bing", "timeout"]]}, k=2)
    assert [each.uri for each in found] == ["https://docs.test/a", "http://b.test/"]
    assert (found[0].text, found[0].dated) == ("Tides", None)


@pytest.mark.parametrize(
    ("snippet", "text"),
    [
        ('<p class="a">Salt &amp;</p><p>s<b>e</b>a\x00\u202e\ud800</p>', "Salt & sea"),
        ("vector<int> if a<b and c>d", "vector<int> if a<b and c>d"),
        ("## High\n\n| a |\n|---|", "High | a | |---|"),
        ("> - ```sh\nrun", "sh run"),
        ("&#96;&#96;&#96;sh", "```sh"),
        ("&lt;!-- page: 3 --&gt;", "<!-- page: 3 -->"),
        ("See ![this](http://docs.test/x)", "See ![this](http://docs.test/x)"),
        ("tides " * 999, "tides " * 165 + "tides…"),
    ],
    ids=range(8),
)
def test_a_snippet_is_one_paragraph_of_plain_text(search, snippet, text):
    (found,) = search({"results": [PAGE | {"content": snippet}]})
    assert found.text == plain(found.markdown) == text
    assert [block.kind for block in scan(found.markdown)] == ["prose"]
    assert not list(links(found.markdown))


@pytest.mark.parametrize(
    ("engine", "answer", "said"),
    [
        ("searxng", Answer(status=403), "add json to search.formats in its settings.yml"),
        ("searxng", Answer(status=429), "server.limiter"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, "bing: CAPTCHA"),
        ("searxng", Answer("<html>"), "not its JSON"),
        ("searxng", [], "not its JSON"),
        ("searxng", {"results": {}}, "not its JSON"),
        ("searxng", {"results": ["a"]}, "not its JSON"),
        ("searxng", None, "check that it is running"),
        ("brave", {"web": 3}, "not its JSON"),
        ("brave", Answer(KEY, status=422), "check BRAVE_API_KEY"),
        ("brave", Answer(status=429, headers={"Retry-After": "3600"}), "limiting the rate"),
        ("tavily", Answer(KEY, status=401), "check TAVILY_API_KEY"),
        ("tavily", Answer(status=429), "limiting the rate"),
        ("tavily", Answer(status=432), "used up"),
    ],
)
def test_a_failure_says_what_to_do_and_hides_the_key(search, engine, answer, said):
    with pytest.raises(ToolError, match=said) as raised:
        search(answer, engine + ":http://{}")
    assert KEY not in str(raised.value)


@pytest.mark.parametrize("engine", ["brave", "tavily"])
def test_a_key_does_not_follow_a_redirect(search, bystander, engine):
    with pytest.raises(ToolError, match="redirects"):
        search(redirect(f"http://127.0.0.1:{bystander}/", 307), engine + ":http://{}")


def test_a_passing_outage_is_retried(search):
    assert search(in_turn(Answer(status=502), Answer(json.dumps({"results": [PAGE]}))))


def test_retries_end_at_the_time_limit(search):
    with pytest.raises(ToolError, match="tool_seconds"):
        search(Answer(status=503, headers={"Retry-After": "1"}), tool_seconds=1)
