import pytest

from wellread import Progress, SourceError


def site(pages, footer=""):
    links = "".join(f'<li><a href="p{n}.html">Page {n}</a></li>' for n in range(pages))
    files = {
        f"p{n}.html": f'<title>Page {n}</title><h1>Page {n}</h1><h2 id="use">Use</h2>'
        f"<p>Widget w{n} weighs {n} grams, and is kept on shelf {n}.</p>{footer}"
        for n in range(pages)
    }
    return {
        **files,
        "index.html": f"<title>Home</title><nav><ul>{links}</ul></nav><p>Welcome to the widgets.</p>",
    }


def fetched(answered):
    return [path for path, status in answered if status == 200]


def test_a_site_is_cited_by_section_and_an_unchanged_one_is_not_sent_again(library, folder, serve_folder):
    url, answered = serve_folder(folder(site(5)))
    assert library.add(url).added == 6
    assert library.ask("What does w3 weigh?").citations[0].uri == f"{url}p3.html#use"
    answered.clear()
    again = library.add(url)
    assert (again.unchanged, again.embedded, fetched(answered)) == (6, 0, [])


def test_a_page_that_has_gone_is_removed_and_is_no_failure(library, folder, serve_folder):
    root = folder(site(5))
    url, _ = serve_folder(root)
    library.add(url)
    (root / "p2.html").unlink()
    report = library.add(url)
    assert (report.removed, report.failed) == (1, ())


def test_a_page_limit_or_an_outage_removes_nothing(library, folder, serve_folder):
    root = folder(site(5))
    url, _ = serve_folder(root)
    library.add(url)
    assert library.add(url, max_pages=2).removed == 0
    root.rename(root.with_name("elsewhere"))
    with pytest.raises(SourceError):
        library.add(url)
    assert library.status().documents == 6


def test_an_interrupted_crawl_resumes_without_asking_for_what_it_stored(open_library, folder, serve_folder):
    def interrupt(report):
        if isinstance(report, Progress) and (report.task, report.done) == ("Reading", 10):
            raise KeyboardInterrupt

    url, answered = serve_folder(folder(site(20)))
    with pytest.raises(KeyboardInterrupt):
        open_library(on_progress=interrupt).add(url)
    library = open_library()
    stored = {
        hit.uri.partition("#")[0].removeprefix(url[:-1])
        for hit in library.search("weighs", k=99, mode="keyword")
    }
    assert (len(stored), library.status().sources[0].finished) == (9, False)
    answered.clear()
    report = library.ensure(url)
    assert (report.added, report.unchanged) == (11, 10)
    assert not stored & {path for path, _ in answered}


@pytest.mark.parametrize("pages", [8, 60])
def test_text_that_repeats_across_a_site_is_dropped(library, folder, serve_folder, pages):
    url, _ = serve_folder(folder(site(pages, "<div>Subscribe to our splendid newsletter today.</div>")))
    report = library.add(url)
    assert library.search("splendid newsletter", mode="keyword") == []
    assert (report.added, report.passages) == (pages + 1, library.status().passages)
    assert library.add(url).unchanged == pages + 1


def test_a_site_is_one_source_however_its_start_is_spelled(library, folder, serve_folder):
    url, _ = serve_folder(folder(site(2), "site/docs").parent)
    for spelling in ("docs", "docs/", "docs/index.html"):
        library.add(url + spelling)
        assert [source.documents for source in library.status().sources] == [3]
    assert library.remove(url + "docs/") == 3
