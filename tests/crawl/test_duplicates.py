from urllib.parse import parse_qs, urlsplit

from tests.crawl.reading import read
from tests.crawl.website import Answer, page, redirect, tagged


def canonical(url, title="Title"):
    return f'<title>{title}</title><link rel="canonical" href="{url}">'


def test_spellings_of_one_url_are_fetched_once_and_count_once(site):
    spellings = ["/a", "/a#top", "/a?utm_source=x", "/./a", "/%61", f"HTTP://{site.host}/x/../a"]
    site.pages = {"/": page("Home", *spellings, "/b", "/a?page=2")}
    site.pages |= {path: page(path) for path in ("/a", "/b", "/a?page=2")}
    assert read(site.url, max_pages=3).kept == ["/", "/a", "/b"]
    assert site.paths.count("/a") == 1
    assert "/a?page=2" in read(site.url).kept


def test_a_folder_and_its_index_page_are_one_page(site):
    site.pages = {"/": page("Home", "index.html", "a/", "a/index.html", "a", "b/", "b/index.html")}
    site.pages |= {"/a/": page("A"), "/a": redirect("/a/"), "/b/index.html": page("B")}
    assert read(site.url).kept == ["/", "/a/", "/b/index.html"]
    assert not {"/index.html", "/a/index.html"} & set(site.paths)
    assert site.paths.count("/a/") == 1


def test_the_same_text_is_kept_once_and_the_same_twin_survives_a_second_crawl(site):
    site.pages = {
        "/": tagged(page("Home", "a", "b")),
        "/a": tagged(page("Same", head="<script>nonce = 1</script>")),
        "/b": page("Same", "<nav>Another menu</nav>", head="<script>nonce = 2</script>"),
    }
    first = read(site.url)
    second = read(site.url, first.stored())
    assert first.kept == second.kept == ["/", "/a"]
    assert (second.skipped, second.resources) == ({"/b": "duplicate"}, {})


def test_a_duplicates_own_links_are_still_followed(site):
    site.pages = {"/": page("Home", "x/", "y/"), "/x/": page("Same", "a"), "/y/": page("Same", "a")}
    site.pages |= {"/x/a": page("One"), "/y/a": page("Two")}
    assert read(site.url).kept == ["/", "/x/", "/x/a", "/y/a"]


def test_the_canonical_url_is_the_one_kept(site):
    site.pages = {
        "/": page("Home", "a?view=print"),
        "/a?view=print": page("Text, for printing", head=canonical("/a")),
        "/a": page("Text", head=canonical("/a")),
    }
    assert read(site.url).kept == read(site.url, max_pages=2).kept == ["/", "/a"]


def test_a_wrong_canonical_link_loses_no_page(site):
    site.pages = {
        "/": page("Home", "a", "b", "?page=2", head=canonical("/")),
        "/a": page("A", head=canonical("/", "Another title")),
        "/b": page("B", head=canonical("/gone")),
        "/?page=2": page("More", head=canonical("/")),
    }
    assert set(read(site.url).kept) == set(site.pages)


def test_a_relative_link_that_nests_for_ever_ends(site):
    site.otherwise = lambda asked: page(f"You are at {asked.path}", "more/")
    reading = read(site.url)
    assert (len(reading.kept), reading.skipped) == (4, {"/more/more/more/more/": "endless path"})
    assert "seem endless" in reading.notes


def test_a_server_that_answers_every_path_alike_ends(site):
    site.otherwise = page("Home", "a/", "b/", "c/")
    assert read(site.url).kept == ["/"]
    assert len(site.requests) < 50


def numbered(text):
    def answer(asked):
        number = int(parse_qs(urlsplit(asked.path).query).get("n", ["0"])[0])
        body = text(number)
        return page(body, f"?n={number - 1}", f"?n={number + 1}") if body else Answer(status=404)

    return answer


def test_a_calendar_ends(site):
    site.otherwise = numbered(lambda n: f"Nothing happens in {['May', 'June', 'July'][n % 3]} {2000 + n}")
    reading = read(site.url)
    assert len(reading.kept) < 70
    assert list(reading.skipped.values()).count("endless path") == 2


def test_a_long_list_that_keeps_saying_new_things_is_read_to_its_end(site):
    site.otherwise = numbered(lambda n: 0 <= n < 100 and "New " + "word " * n)
    assert len(read(site.url).kept) == 100


def test_a_long_chain_of_numbered_pages_is_no_trap(site):
    site.pages = {f"/p{n}.html": page(f"Page {n}", f"p{n + 1}.html") for n in range(120)}
    assert len(read(f"{site.url}/p0.html").kept) == 120
