import re
from pathlib import Path

from tests.server.serving import refusal
from wellread.server import web

STATIC = Path(web.__file__).parent / "static"


def test_the_files_need_no_token_and_have_their_types_whatever_the_system_says(serve, monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda *_: ("text/plain", None))
    running = serve()
    running.library.create_token("ada")
    wanted = {
        "/": "text/html",
        "/static/main.js": "text/javascript",
        "/static/plotly.min.js": "text/javascript",
        "/static/styles/index.css": "text/css",
        "/static/icon.svg": "image/svg+xml",
    }
    replies = {path: running.http.head(path) for path in wanted}
    assert {
        path: reply.headers["content-type"].partition(";")[0] for path, reply in replies.items()
    } == wanted
    assert {reply.headers["content-security-policy"] for reply in replies.values()} == {web.POLICY}
    assert not re.search(r"unsafe|\*|https?:|data:", web.POLICY)


def test_only_the_apps_own_files_are_served_and_an_unchanged_one_is_not_sent_again(serve):
    http = serve().http
    for name in ("missing.js", "%2e%2e/__init__.py", "styles"):
        refusal(http.get(f"/static/{name}"), 404)
    tag = http.get("/static/main.js").headers["etag"]
    assert http.get("/static/main.js", headers={"If-None-Match": tag}).status_code == 304
    assert http.get("/static/main.js", headers={"If-None-Match": '"older"'}).status_code == 200


def test_no_script_turns_a_string_into_markup_or_code():
    sinks = re.compile(
        r"innerHTML|outerHTML\s*=|insertAdjacentHTML|setHTML|DOMParser|document\.write|\beval\("
    )
    scripts = {path.name: path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js")}
    assert "main.js" in scripts
    assert [name for name, script in scripts.items() if sinks.search(script)] == []
