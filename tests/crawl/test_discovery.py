import gzip

import pytest

from tests.crawl.reading import read
from tests.crawl.website import Answer, page, plain, redirect
from wellread.core.errors import SourceError
from wellread.crawl.sitemaps import MAX_BYTES, BrokenSitemap, parse_sitemap


def sitemap(*entries, root="urlset", item="url"):
    items = "".join(f"<{item}>{e if '</' in e else f'<loc>{e}</loc>'}</{item}>" for e in entries)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'
    )


def index(*addresses):
    return sitemap(*addresses, root="sitemapindex", item="sitemap")


def pages(*paths):
    return {path: page(f"About {path}") for path in paths}


def test_a_sitemap_index_is_followed_and_each_sitemap_is_fetched_once(site):
    site.pages = pages("/", "/a", "/b") | {
        "/robots.txt": plain(f"Sitemap: {site.url}/sitemap.xml"),
        "/sitemap.xml": index(f"{site.url}/s1.xml", f"{site.url}/sitemap.xml"),
        "/s1.xml": sitemap(f"{site.url}/a", f"{site.url}/b"),
    }
    assert read(site.url).kept == ["/", "/a", "/b"]
    assert len(site.paths) == len(set(site.paths))


@pytest.mark.parametrize(
    "served",
    [
        lambda xml: Answer(gzip.compress(xml), type="application/gzip"),
        lambda xml: Answer(gzip.compress(xml), type="text/xml", headers={"Content-Encoding": "gzip"}),
        lambda xml: Answer(xml, type="application/gzip"),
    ],
)
def test_gzip_is_judged_by_its_bytes_and_cdata_is_read(site, served):
    xml = sitemap(f"<![CDATA[{site.url}/a]]>", f"\n {site.url}/b?x=1&amp;y=2 ").encode()
    site.pages = pages("/", "/a", "/b?x=1&y=2")
    site.pages |= {"/robots.txt": plain("Sitemap: /s.xml.gz"), "/s.xml.gz": served(xml)}
    assert read(site.url).kept == ["/", "/a", "/b?x=1&y=2"]


@pytest.mark.parametrize("broken", [Answer(b"\x1f\x8b\x08 cut"), Answer(status=503)])
def test_a_broken_sitemap_does_not_end_the_crawl_but_prevents_pruning(site, broken):
    site.pages = {"/": page("Home", "a"), **pages("/a"), "/sitemap.xml": broken}
    reading = read(site.url)
    assert (reading.kept, reading.reader.complete) == (["/", "/a"], False)
    assert "Cannot read" in reading.notes


def test_a_sitemap_may_not_unpack_past_the_limit():
    with pytest.raises(BrokenSitemap, match="over 50 MB"):
        parse_sitemap(gzip.compress(b" " * (MAX_BYTES + 1), 1))


def test_odd_dates_priorities_and_image_entries_do_no_harm():
    entry = "<image:loc>/i.png</image:loc><loc>/a</loc><lastmod>soon</lastmod><priority>high</priority>"
    [odd, dated] = parse_sitemap(sitemap(entry, "<loc>/b</loc><lastmod>2024-05-06</lastmod>").encode()).pages
    assert (odd.url, odd.priority, odd.modified_at, dated.modified_at.day) == ("/a", 0.5, None, 6)


@pytest.mark.parametrize("place", ["/docs/sitemap.xml", "/sitemap.xml", "/docs/sitemap.xml.gz"])
def test_a_sitemap_is_found_in_or_above_the_folder_and_kept_to_the_scope(site, place):
    site.pages = pages("/docs/", "/docs/a", "/blog") | {
        place: sitemap(f"{site.url}/docs/a", f"{site.url}/blog")
    }
    assert read(f"{site.url}/docs/").kept == ["/docs/", "/docs/a"]


def test_a_sitemap_or_llms_txt_can_be_the_start(site):
    site.pages = pages("/a") | {
        "/sitemap-docs.xml": Answer(sitemap(f"{site.url}/a"), type="text/xml"),
        "/sitemap-none.xml": Answer(sitemap(), type="text/xml"),
    }
    assert read(f"{site.url}/sitemap-docs.xml").kept == ["/a"]
    with pytest.raises(SourceError, match="Found no pages"):
        read(f"{site.url}/sitemap-none.xml")
    site.pages["/llms.txt"] = plain("- [A](/a)")
    assert read(f"{site.url}/llms.txt").kept == ["/a"]


def test_a_mirror_is_crawled_without_a_request_to_the_host_that_it_names(site, other_site):
    public = f"{other_site.url}/en/latest"
    site.pages = pages("/a/", "/orphan/") | {
        "/": page("Home", "a/", head=f'<link rel="canonical" href="{public}/">'),
        "/robots.txt": plain(f"Sitemap: {public}/sitemap.xml"),
        "/sitemap.xml": sitemap(*(f"{public}/{path}" for path in ("", "a/", "orphan/", "not-mirrored/"))),
    }
    reading = read(site.url)
    assert (reading.kept, reading.skipped, other_site.requests) == (["/", "/a/", "/orphan/"], {}, [])


def test_llms_txt_adds_pages_but_no_second_copy_of_any(site):
    site.pages = pages("/guide/", "/api.html") | {
        "/": page("Home", "guide/", "llms-full.txt", "_sources/index.rst.txt", "api.html.md"),
        "/guide/": page("Guide", "../api.html"),
        "/llms.txt": plain("# Site\n- [Guide](/guide/index.md): how\n- [G](guide.md)\n- [Extra](extra.md)"),
        "/extra.md": plain("# Only here"),
    }
    reading = read(site.url)
    assert reading.kept == ["/", "/guide/", "/api.html", "/extra.md"]
    assert list(reading.skipped.values()) == ["copy of a page"] * 5
    assert not set(reading.skipped) & set(site.paths)


def test_the_longest_robots_rule_wins_and_allow_wins_a_tie(site):
    paths = ["/private/x", "/private/open", "/tie", "/a.pdf"]
    rules = "Disallow: /private\nAllow: /private/open\nDisallow: /tie\nAllow: /tie\nDisallow: /*.pdf$"
    site.pages = pages(*paths) | {"/": page("Home", *paths, "/hop"), "/hop": redirect("/private/y")}
    site.pages["/robots.txt"] = plain(f"\ufeffUser-agent: *\n{rules}")
    reading = read(site.url)
    assert set(reading.kept) == {"/", "/private/open", "/tie"}
    assert reading.skipped == dict.fromkeys(["/private/x", "/private/y", "/a.pdf"], "forbidden by robots.txt")
    assert not set(reading.skipped) & set(site.paths)


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_robots_file_that_is_refused_or_missing_allows_everything(site, status):
    site.pages = pages("/") | {"/robots.txt": Answer(status=status)}
    assert read(site.url).kept == ["/"]


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        (Answer(status=503), "robots.txt answers HTTP 503"),
        (None, "Cannot reach"),
        (plain("User-agent: *\nAllow: /\n\nUser-agent: wellread\nDisallow: /"), "robots.txt forbids"),
        (plain("User-agent: *\nCrawl-delay: 3600"), "3600 s between pages.*page_seconds"),
    ],
)
def test_no_page_is_requested_when_robots_txt_forbids_or_gives_no_answer(site, robots, cause):
    site.pages = pages("/") | {"/robots.txt": robots}
    with pytest.raises(SourceError, match=cause):
        read(site.url)
    assert set(site.paths) == {"/robots.txt"}


def test_a_crawl_delay_sets_the_pace_of_every_request(site, monkeypatch):
    gaps = []
    monkeypatch.setattr("wellread.net.pacing.Pace.claim", lambda pace: gaps.append(pace.gap))
    site.pages = pages("/a") | {
        "/": page("Home", "a"),
        "/robots.txt": plain("User-agent: *\nCrawl-delay: 2.5"),
    }
    assert "2.5 s between requests" in read(site.url).notes
    assert gaps == [0] + [2.5] * (len(site.requests) - 1)


def test_a_page_limit_keeps_what_the_sitemap_ranks_highest_and_then_the_freshest(site):
    site.pages = pages("/", "/low", "/old", "/new", "/high")
    site.pages["/sitemap.xml"] = sitemap(
        f"<loc>{site.url}/low</loc><priority>0.1</priority><lastmod>2024-01-01</lastmod>",
        f"<loc>{site.url}/old</loc><lastmod>2015-01-01</lastmod>",
        f"<loc>{site.url}/new</loc><lastmod>2024-01-01T10:00:00Z</lastmod>",
        f"<loc>{site.url}/high</loc><priority>1.0</priority>",
    )
    assert read(site.url, max_pages=3).kept == ["/", "/high", "/new"]
