import pytest

from tests.crawl.reading import read
from tests.crawl.website import Answer, page, redirect
from wellread.convert import convert
from wellread.core.settings import Settings
from wellread.crawl.scope import scope_folder
from wellread.crawl.urls import on_site_of


def test_the_scope_is_the_start_pages_folder(site):
    site.pages = {"/docs/intro": page("Intro", "/docs/install", "/docs-old/x", "/blog/y")}
    site.pages["/docs/install"] = page("Install", "/blog/y", "mailto:docs@example.com", "javascript:void(0)")
    reading = read(f"{site.url}/docs/intro")
    assert reading.kept == ["/docs/intro", "/docs/install"]
    assert reading.skipped == {"/docs-old/x": "out of scope", "/blog/y": "out of scope"}
    assert reading.notes == f"Scope: {site.url}/docs/"


@pytest.mark.parametrize(
    ("start", "landing", "links", "folder"),
    [
        ("/docs", "/docs/", ["/docs/a", "/blog"], "/docs/"),
        ("/docs", "/docs/", [], "/docs/"),
        ("/docs", "/docs", ["/docs/a", "/blog"], "/docs/"),
        ("/docs", "/docs/start/intro", ["/docs/api"], "/docs/"),
        ("/docs/", "/docs/start/intro", ["/docs/api"], "/docs/"),
        ("/docs/", "/docs", ["/docs/a"], "/docs/"),
        ("/docs/intro", "/docs/intro/", ["/docs/install/", "/docs/intro/shot.png"], "/docs/"),
        ("/docs/index.html", "/docs/index.html", ["/blog"], "/docs/"),
        ("/", "/en/stable/", ["/en/1.0/"], "/en/stable/"),
        ("/", "/docs/v2/start/intro", [], "/docs/v2/"),
        ("/", "/welcome/", ["/api/"], "/"),
        ("/old/", "/new/intro/", ["/new/install/"], "/new/"),
        ("/old/", "/new/", ["/new/install/"], "/new/"),
    ],
)
def test_a_redirect_of_the_start_url_drops_no_sibling(start, landing, links, folder):
    there = "https://www.example.com"
    links = [there + link for link in links]
    assert scope_folder(f"http://example.com{start}", there + landing, links) == there + folder


def test_links_that_differ_in_scheme_or_www_are_on_the_same_site():
    home = "https://example.com/docs/"
    assert on_site_of(home, "http://www.example.com/a") == "https://example.com/a"
    assert on_site_of(home, "https://example.com.example.org/a") == "https://example.com.example.org/a"


def test_a_start_url_may_move_to_another_host(site, other_site):
    site.pages["/"] = redirect(f"{other_site.url}/docs/", 301)
    other_site.pages = {"/docs/": page("Home", "a"), "/docs/a": page("A")}
    reading = read(site.url)
    assert reading.kept == [f"{other_site.url}/docs/", f"{other_site.url}/docs/a"]
    assert (reading.reader.uri, other_site.paths[0]) == (f"{site.url}/", "/robots.txt")


def test_only_the_edition_that_the_site_forwards_to_is_read_unless_another_is_asked_for(site):
    paths = ["/en/stable/p", "/en/1.0/p", "/fr/stable/p"]
    site.pages = {path: page(path) for path in paths} | {
        "/": page("Moved", head='<meta http-equiv="Refresh" content="0; url=en/stable/">'),
        "/en/stable/": page("Home", *paths),
        "/sitemap.xml": "\n".join(site.url + path for path in paths),
    }
    assert read(site.url).kept == ["/en/stable/", "/en/stable/p"]
    assert read(f"{site.url}/en/stable/", include=("/fr/stable/",)).kept == ["/fr/stable/p"]


def test_archived_copies_inside_the_scope_are_skipped_only_when_the_main_page_was_read(site):
    paths = ["/1.0/p", "/fr/p", "/p", "/v2/moved", "/v2/only-here"]
    site.pages = {path: page(path) for path in paths}
    site.pages |= {"/": page("Home", *paths, "/moved"), "/moved": redirect("/v2/moved")}
    reading = read(site.url)
    assert set(reading.kept) == {"/", "/p", "/v2/moved", "/v2/only-here"}
    assert reading.skipped == dict.fromkeys(["/1.0/p", "/fr/p"], "another version or language")


def test_a_redirect_never_leads_the_crawl_off_the_site(site, other_site):
    site.pages = {"/": page("Home", "out"), "/out": redirect(f"{other_site.url}/")}
    assert read(site.url).skipped == {f"{other_site.url}/": "on another site"}
    assert other_site.requests == []


@pytest.fixture
def manual(site):
    site.pages = {
        "/docs/": page("Home", "guide/", "old/x"),
        "/docs/guide/": page("Guide", "../api/a", "../api/b?print=1"),
        "/docs/api/a": page("A", "deep"),
        **{path: page(path) for path in ("/docs/api/b?print=1", "/docs/api/deep", "/docs/old/x")},
    }
    return f"{site.url}/docs/"


@pytest.mark.parametrize(
    "pattern", ["api/*", "/docs/api/", "*/api/*", "**/api/**", "https://example.com/docs/api/*"]
)
def test_included_pages_are_reached_through_pages_that_are_not(manual, pattern):
    reading = read(manual, include=(pattern,), exclude=("*print=*",))
    assert reading.kept == ["/docs/api/a", "/docs/api/deep"]


def test_excluded_pages_are_never_requested(site, manual):
    assert read(manual, exclude=("old",)).skipped == {"/docs/old/x": "excluded"}
    assert "/docs/old/x" not in site.paths


def test_depth_counts_links_from_the_start_page(site, manual):
    site.pages["/sitemap.xml"] = f"{site.url}/docs/api/deep"
    reading = read(manual, max_depth=1)
    assert (reading.kept, reading.reader.complete) == (["/docs/", "/docs/guide/", "/docs/old/x"], True)
    assert reading.skipped["/docs/api/a"] == "too deep"
    assert read(manual, max_depth=0).kept == ["/docs/"]


def test_documents_are_read_and_assets_are_not(site):
    site.pages = {
        "/": page("Home", "my%20plan.pdf", "get?id=3", "all.zip", "theme.css", "app.js", "film", "Array.map"),
        "/my%20plan.pdf": Answer(b"%PDF", type="application/pdf"),
        "/get?id=3": Answer(
            "a,b", type="text/csv", headers={"Content-Disposition": 'attachment; filename="t.csv"'}
        ),
        "/theme.css": Answer("a {}", type="text/css"),
        "/app.js": Answer("go()", type="text/plain"),
        "/film": Answer(iter(lambda: b"frame" * 1000, None), type="video/mp4"),
        "/Array.map": page("A reference page"),
    }
    reading = read(site.url)
    assert [resource.name for resource in reading.resources.values()][1:] == [
        "my plan.pdf",
        "t.csv",
        "Array.map",
    ]
    assert reading.skipped.keys() == {"/all.zip", "/theme.css", "/app.js", "/film"}
    assert "/all.zip" not in site.paths


def test_a_document_given_by_its_url_is_read_alone(site):
    site.pages = {"/a.md": Answer("[b](b)", type="text/markdown"), "/b": page("B")}
    assert read(f"{site.url}/a.md").kept == ["/a.md"]
    assert site.paths == ["/robots.txt", "/a.md"]


def test_links_are_read_through_a_base_frames_and_a_legacy_encoding(site):
    html = page(
        "Home", "café", '<iframe src="framed"></iframe>', head='<base href="/sub/"><meta charset="latin-1">'
    )
    site.pages = {"/": Answer(html.encode("latin-1")), "/sub/caf%C3%A9": page("A"), "/sub/framed": page("B")}
    assert read(site.url).kept == ["/", "/sub/caf%C3%A9", "/sub/framed"]


def test_markup_nested_too_deeply_to_parse_still_gives_its_links(site):
    site.pages = {"/": page("<div>" * 500_000 + "</div>" * 500_000, "a"), "/a": page("A")}
    assert read(site.url).kept == ["/", "/a"]


def test_noindex_pages_and_folder_listings_only_lead_to_others(site):
    site.pages = {
        "/": page("Files", "index-a", "closed", "header", head="<title>Index of /</title>"),
        "/index-a": page("Index", "a", head='<meta name="ROBOTS" content="noindex, follow">'),
        "/closed": page(
            "Closed", "b", head='<meta name="robots" content="nofollow, max-image-preview:none">'
        ),
        "/header": Answer(page("Header"), headers={"X-Robots-Tag": "noindex"}),
        "/a": Answer(page("A"), headers={"X-Robots-Tag": "otherbot: noindex"}),
        "/b": page("B"),
    }
    assert read(site.url).kept == ["/closed", "/a"]


def test_a_preview_site_that_marks_every_page_noindex_is_read(site):
    head = '<meta name="robots" content="noindex, nofollow">'
    site.pages = {"/": page("Home", "a", head=head), "/a": page("A", head=head)}
    assert read(site.url).kept == ["/", "/a"]


def test_with_ocr_figures_are_read_with_their_labels_outside_the_scope_and_the_limit(site, other_site):
    figure = '<figure><img src="/_images/flow.png" alt="Flow"><figcaption>How it\n runs</figcaption></figure>'
    others = f'<img src="/logo.png"><img src="/dot.png" width="16"><img src="{other_site.url}/x.png">'
    site.pages = {
        "/docs/": page("Home", figure, others),
        "/_images/flow.png": Answer(b"PNG", type="image/png"),
    }
    reading = read(f"{site.url}/docs/", images=True, max_pages=1)
    assert (reading.kept, reading.skipped) == (["/docs/", "/_images/flow.png"], {})
    assert reading.resources["/_images/flow.png"].label == "Flow\nHow it runs"
    assert (reading.reader.complete, other_site.requests) == (True, [])
    assert read(f"{site.url}/docs/").kept == ["/docs/"]


@pytest.mark.parametrize(
    ("folder", "title"),
    [
        ("/en/stable/", "Install"),
        ("/en/1.0/", "Install (1.0)"),
        ("/fr/stable/", "Install (fr)"),
        ("/docs/pt-BR/v2/guide/", "Install (pt-BR, v2)"),
    ],
)
def test_a_page_of_another_version_or_language_says_so_in_its_title(site, folder, title):
    site.pages = {folder: page("Unpack it.", head="<title>Install</title>")}
    [document] = convert(read(site.url + folder).resources[folder], Settings())
    assert document.title == title
