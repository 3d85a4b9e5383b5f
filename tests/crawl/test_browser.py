from importlib.util import find_spec

import pytest

from tests.crawl.reading import read, read_impatiently
from tests.crawl.website import Answer, page, plain, redirect, tagged
from wellread.core.errors import SourceError, install_command
from wellread.core.settings import Settings
from wellread.crawl.browser import find_browser
from wellread.crawl.page import scan_html
from wellread.crawl.shells import Filling

needs_browser = pytest.mark.skipif(
    not (find_spec("playwright") and find_browser(Settings())),
    reason="rendering needs the browser extra, and Chromium on PATH",
)
SCRIPT = '<script src="/app.js"></script>'
SENTENCE = "<p>The valve opens when the tank is full.</p>"


def shell(script):
    return f'<!doctype html><title>App</title><div id="root"></div><script>{script}</script>'


def fill_from(path):
    return shell(f"fetch('{path}').then(r => r.text()).then(html => root.innerHTML = html)")


@pytest.fixture
def no_playwright(monkeypatch):
    monkeypatch.setattr("wellread.crawl.browser.find_spec", lambda name: None)


@pytest.mark.parametrize(
    ("body", "filling"),
    [
        (f'<div id="root"></div>{SCRIPT}', Filling.NONE),
        (f"<nav>{'Menu ' * 99}</nav><div>Loading…</div><footer>Legal</footer>{SCRIPT}", Filling.NONE),
        (f"<h1>Manual</h1><noscript>You need to enable JavaScript.</noscript>{SCRIPT}", Filling.NONE),
        ("<h1>Manual</h1><div id=out></div><script>document.getElementById('out')</script>", Filling.NONE),
        (f'{SENTENCE}<div id="app"></div>{SCRIPT}', Filling.SOME),
        (f"<h1>Short</h1><p>Yes.</p>{SCRIPT}", Filling.ALL),
        (f'<div id="root">{SENTENCE * 9}</div><noscript>Enable JavaScript</noscript>{SCRIPT}', Filling.ALL),
        (f'<noscript>Search needs JavaScript</noscript><div id="search-results"></div>{SCRIPT}', Filling.ALL),
        ('<div id="root"></div><script type="application/ld+json">{}</script>', Filling.ALL),
    ],
)
def test_a_shell_is_told_from_a_short_page(body, filling):
    assert (
        scan_html("http://example.com/", f"<body>{body}".encode(), None, with_texts=False).filling is filling
    )


def test_without_a_browser_shells_are_named_with_the_install_command_and_not_indexed(site, no_playwright):
    site.pages = {"/": page("Home", "app", "half"), "/app": shell(""), "/half": shell("") + SENTENCE}
    reading = read(site.url)
    assert (reading.kept, reading.skipped) == (["/", "/half"], {"/app": "needs JavaScript"})
    assert f"{site.url}/app, {site.url}/half" in reading.notes
    assert install_command("browser") in reading.notes


def test_without_a_browser_a_page_that_was_rendered_before_is_not_pruned(site, no_playwright):
    site.pages = {"/": page("Home", "app"), "/app": page("As rendered")}
    stored = read(site.url).stored()
    site.pages["/app"] = shell("")
    assert not read(site.url, stored).reader.complete


@pytest.mark.parametrize(
    ("render", "remedy"), [("auto", "browser"), ("always", "browser"), ("never", "--render auto")]
)
def test_a_site_that_is_all_shell_fails_with_the_remedy(site, no_playwright, render, remedy):
    site.pages["/"] = shell("")
    with pytest.raises(SourceError, match=remedy):
        read(site.url, render=render)


@needs_browser
def test_a_browser_setting_that_names_no_program_is_reported(site):
    site.pages = {"/": page("Home", "app"), "/app": shell("")}
    assert (
        "there is no program no-such-browser" in read(site.url, settings={"browser": "no-such-browser"}).notes
    )


@needs_browser
def test_shells_are_rendered_and_their_links_and_redirects_followed(site):
    site.pages = {
        "/": tagged(fill_from("/home.txt")),
        "/home.txt": plain(f'{SENTENCE} café <a href="/late">Late</a> <a href="/moved">Moved</a>'),
        "/late": shell(f"setTimeout(() => root.innerHTML = '{SENTENCE * 2}'.toUpperCase(), 800)"),
        "/moved": shell("location.replace('/static')"),
        "/static": page("Plain"),
    }
    reading = read(site.url)
    assert (reading.kept, reading.failed) == (["/", "/late", "/static"], {})
    assert "café".encode() in reading.resources["/"].content
    assert b"THE VALVE OPENS" in reading.resources["/late"].content
    assert reading.resources["/"].visit.etag is None


@needs_browser
def test_render_always_runs_the_scripts_of_a_page_that_looks_whole(site, other_site):
    site.pages["/"] = page(SENTENCE * 9, f'<script src="{other_site.url}/app.js"></script>')
    other_site.pages["/app.js"] = Answer("document.body.append('Sum: ' + 6 * 7)", type="text/javascript")
    assert b"Sum: 42" not in read(site.url).resources["/"].content
    assert b"Sum: 42" in read(site.url, render="always").resources["/"].content


@needs_browser
def test_a_rendered_page_sends_private_headers_to_its_own_host_alone(site, other_site, monkeypatch):
    monkeypatch.setenv("WELLREAD_HEADERS", f"{site.host} X-Key: secret")
    site.pages = {
        "/": fill_from("/hop") + '<script src="/away.js"></script>',
        "/hop": redirect("/data"),
        "/data": plain(SENTENCE * 2),
        "/away.js": redirect(f"{other_site.url}/redirected.js"),
    }
    other_site.otherwise = Answer("", type="text/javascript")
    assert b"The valve" in read(site.url).resources["/"].content
    assert site.headers_of("/data")["X-Key"] == "secret"
    sent = {asked.path: asked.headers["X-Key"] for asked in other_site.requests}
    assert sent == {"/redirected.js": None}


@needs_browser
def test_a_script_that_never_ends_or_shows_nothing_fails_only_its_page(site):
    site.pages = {"/": page("Home", "busy", "blank"), "/busy": shell("while (true) {}"), "/blank": shell("")}
    reading = read_impatiently(site.url, kept=["/"], seconds=4)
    assert (reading.kept, list(reading.failed)) == (["/"], ["/busy", "/blank"])
    assert "page_seconds" in reading.failed["/busy"]
