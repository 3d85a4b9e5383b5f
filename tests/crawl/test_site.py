import gzip
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from tests.crawl.reading import read, read_impatiently, reader_of
from tests.crawl.website import Answer, in_turn, page, redirect, tagged
from wellread.core.errors import SourceError
from wellread.core.settings import MEGABYTE, Settings
from wellread.core.sources import Resource
from wellread.crawl.read_ahead import READ_AHEAD_PER_CONNECTION


def wide(count):
    return {"/": page("Home", *(f"p{n}" for n in range(count)))} | {
        f"/p{n}": page(f"P{n}") for n in range(count)
    }


@pytest.fixture
def chain(site):
    site.pages = {
        "/": tagged(page("Home", "a")),
        "/a": tagged(page("A", "b"), 'W/"a"'),
        "/b": tagged(page("B")),
    }
    return site


def test_validators_go_back_as_received_and_a_304_still_leads_on(chain):
    date = "Sunday, 06-Nov-94 08:49:37 GMT"
    chain.pages["/a"].headers["Last-Modified"] = date
    first = read(chain.url)
    chain.pages["/b"] = tagged(page("B, changed"), '"2"')
    second = read(chain.url, first.stored())
    assert (second.kept, list(second.resources), second.reader.complete) == (["/", "/a", "/b"], ["/b"], True)
    sent = chain.headers_of("/a")
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('W/"a"', date)
    assert first.resources["/a"].modified_at.year == 1994


def test_a_page_behind_a_redirect_is_asked_for_conditionally_too(site):
    site.pages = {"/": tagged(page("Home", "old")), "/old": redirect("/new"), "/new": tagged(page("New"))}
    second = read(site.url, read(site.url).stored())
    assert (second.kept, second.resources) == (["/", "/new"], {})


def test_an_interrupted_crawl_resumes_without_asking_for_what_it_has(chain):
    stored = read(chain.url, max_pages=2).stored(current=True)
    chain.requests.clear()
    resumed = read(chain.url, stored)
    assert (resumed.kept, list(resumed.resources)) == (["/", "/a", "/b"], ["/b"])
    assert not {"/", "/a"} & set(chain.paths)


def test_stored_pages_are_looked_up_only_on_the_readers_thread(chain):
    threads = set()
    list(reader_of(chain.url).read(lambda uri: threads.add(threading.current_thread())))
    assert threads == {threading.current_thread()}


def test_a_figure_is_read_again_when_only_its_label_has_changed(site):
    site.pages = {
        "/": page("Home", '<img src="a.png" alt="Old">'),
        "/a.png": tagged(b"PNG", type="image/png"),
    }
    stored = read(site.url, images=True).stored()
    assert "/a.png" not in read(site.url, stored, images=True).resources
    site.pages["/"] = page("Home", '<img src="a.png" alt="New">')
    assert read(site.url, stored, images=True).resources["/a.png"].label == "New"


@pytest.mark.parametrize(
    "dead", [Answer(status=404), Answer(status=410), redirect("mailto:x"), redirect("http://[")]
)
def test_a_dead_link_is_skipped_and_its_page_may_be_pruned(chain, dead):
    stored = read(chain.url).stored()
    chain.pages["/b"] = dead
    reading = read(chain.url, stored)
    assert (reading.skipped, reading.failed, reading.reader.complete) == ({"/b": "dead link"}, {}, True)


@pytest.mark.parametrize(
    "outage", [Answer(status=500), Answer(status=429), Answer(status=403), redirect("/login?next=/a"), None]
)
def test_a_stored_page_that_fails_prevents_pruning_and_its_links_are_still_followed(chain, outage):
    stored = read(chain.url).stored()
    chain.pages["/a"] = outage
    reading = read(chain.url, stored)
    assert (reading.kept, list(reading.failed), reading.reader.complete) == (["/", "/b"], ["/a"], False)


def test_a_passing_fault_is_retried(chain):
    chain.pages["/a"] = in_turn(None, Answer(status=503), chain.pages["/a"])
    assert read(chain.url).kept == ["/", "/a", "/b"]


def test_a_site_that_goes_down_is_not_asked_for_every_page(site):
    site.pages = {"/": wide(200)["/"]} | {f"/p{n}": Answer(status=502) for n in range(200)}
    reading = read(site.url)
    assert len(set(site.paths)) < 40
    assert len(reading.failed) + len(reading.skipped) == 200
    assert "stopped answering" in reading.notes
    assert not reading.reader.complete


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(status=404), "no page at .*check the address"),
        (Answer(status=401), "401.*WELLREAD_HEADERS"),
        (Answer(status=403), "403.*WELLREAD_HEADERS"),
        (Answer(status=500), "500.*try again later"),
        (redirect("/login?next=/"), "login page.*WELLREAD_HEADERS"),
        (redirect("/gate"), "login page.*WELLREAD_HEADERS"),
        (redirect("/"), "loop.*max_redirects"),
    ],
)
def test_a_start_page_that_cannot_be_read_fails_the_source(site, answer, message):
    site.pages = {"/": answer, "/gate": page("Who are you?", '<input type="password">')}
    with pytest.raises(SourceError, match=message):
        read(site.url)


def test_a_closed_port_fails_the_source():
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match=r"Cannot reach .*refused.*check the address"):
            read(f"http://127.0.0.1:{unlistening.getsockname()[1]}/")


def test_a_crawl_that_keeps_no_page_says_why(chain):
    with pytest.raises(SourceError, match="3 not included"):
        read(chain.url, include=("*.pdf",))


def test_each_limit_is_named_by_the_page_that_passes_it(site):
    site.pages = {
        "/": page("Home", "declared", "streamed", "packed", "x", "y", "hop0", "fine"),
        "/declared": Answer(headers={"Content-Length": str(10**12)}),
        "/streamed": Answer(iter(lambda: b"x" * 65536, None)),
        "/packed": Answer(gzip.compress(b" " * 2 * MEGABYTE), headers={"Content-Encoding": "gzip"}),
        "/x": redirect("/y"),
        "/y": redirect("/x"),
        "/fine": page("Fine"),
    } | {f"/hop{n}": redirect(f"/hop{n + 1}") for n in range(20)}
    reading = read(site.url, settings={"max_file_mb": 1, "max_redirects": 3})
    assert reading.kept == ["/", "/fine"]
    limits = dict.fromkeys(["/declared", "/streamed", "/packed"], "max_file_mb")
    limits |= {"/y": "max_redirects", "/hop3": "max_redirects"}
    assert reading.failed.keys() == limits.keys()
    assert all(limit in reading.failed[path] for path, limit in limits.items())


def test_a_page_that_stalls_names_its_limit_and_fails_alone(site):
    site.pages = {"/": page("Home", "stalled", "fine"), "/stalled": site.stall, "/fine": page("Fine")}
    reading = read_impatiently(site.url, kept=["/", "/fine"])
    assert (reading.kept, list(reading.failed)) == (["/", "/fine"], ["/stalled"])
    assert "page_seconds" in reading.failed["/stalled"]


def test_a_page_limit_asks_for_no_more_than_it_keeps_and_prevents_pruning(site):
    site.pages = wide(50)
    reading = read(site.url, max_pages=4)
    assert (reading.kept, reading.reader.complete) == (["/", "/p0", "/p1", "/p2"], False)
    assert sorted(path for path in site.paths if path in site.pages) == reading.kept
    assert "47 more" in reading.notes
    assert read(site.url, max_pages=51).reader.complete


def test_what_is_kept_does_not_depend_on_which_reply_comes_first(site):
    def slowly(asked):
        time.sleep(random.random() / 200)
        return page(asked.path, f"{asked.path}a{len(asked.path)}/", f"{asked.path}b{len(asked.path)}/")

    site.otherwise = slowly
    assert read(site.url, max_pages=40).kept == read(site.url, max_pages=40, settings={"connections": 8}).kept


def test_a_topic_spends_the_page_limit_on_its_own_pages_on_every_crawl(site):
    site.pages = wide(20) | {
        "/": tagged(page("Home", *(f"p{n}" for n in range(20)), '<a href="ch9">Backing up and replicas</a>')),
        "/ch9": tagged(page("Nine", "ch9-1", "streaming-replication")),
        "/ch9-1": tagged(page("First")),
        "/streaming-replication": tagged(page("Streaming")),
    }
    first = read(site.url, topic="replication", max_pages=4)
    assert first.kept == ["/", "/ch9", "/streaming-replication", "/ch9-1"]
    assert read(site.url, first.stored(), topic="replication", max_pages=4).kept == first.kept


def test_requests_overlap_up_to_the_number_of_connections(site):
    together, lock, active, counts = threading.Barrier(3, timeout=20), threading.Lock(), set(), []

    def meet(asked):
        with lock:
            active.add(asked.path)
            counts.append(len(active))
        together.wait()
        active.remove(asked.path)
        return page(asked.path)

    site.pages = dict.fromkeys(wide(9), meet) | {"/": wide(9)["/"]}
    assert len(read(site.url, settings={"connections": 3}).kept) == 10
    assert max(counts) == 3


def test_fetching_keeps_a_bounded_distance_ahead_and_ends_when_the_reader_is_closed(site):
    site.pages = wide(200)
    before = set(threading.enumerate())
    reader = reader_of(site.url)
    found = reader.read({}.get)
    assert all(isinstance(next(found), Resource) for _ in range(3))
    assert reader.expected == 201
    workers = [thread for thread in set(threading.enumerate()) - before if thread.name == "wellread-fetch"]
    found.close()
    for worker in workers:
        worker.join(20)
    assert [worker.is_alive() for worker in workers] == [False] * Settings().connections
    assert sum(path in site.pages for path in site.paths) <= 3 + READ_AHEAD_PER_CONNECTION * len(workers)
    assert not reader.complete


def test_ctrl_c_does_not_wait_for_a_stalled_server(site):
    stalled = threading.Event()
    site.pages = {"/": page("Home", "a"), "/a": lambda asked: stalled.set() or site.stall(asked)}
    script = (
        "import signal, sys; from wellread.crawl import open_reader, Settings, SourceOptions;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); patient = Settings(page_seconds=3600);"
        "list(open_reader(sys.argv[1], SourceOptions(), patient, wants=bool, images=False).read({}.get))"
    )
    with subprocess.Popen([sys.executable, "-c", script, site.url], stderr=subprocess.PIPE) as process:
        try:
            assert stalled.wait(60)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            process.kill()


def test_a_page_stored_without_validators_is_read_again(chain):
    stored = {
        uri: replace(known, visit=replace(known.visit, etag=None))
        for uri, known in read(chain.url).stored().items()
    }
    assert list(read(chain.url, stored).resources) == ["/", "/a", "/b"]


def test_few_downloads_are_held_ahead_of_the_reader(site):
    files = {f"/{n}.pdf": Answer(f"%PDF-{n}", type="application/pdf") for n in range(30)}
    site.pages = {"/": page("Home", *files)} | files
    asked = []
    found = reader_of(site.url).read(lambda url: asked.append(url))
    next(found), next(found)
    assert sum(url.endswith(".pdf") for url in asked) == Settings().connections
    assert len(list(found)) == len(files) - 1


@pytest.mark.parametrize("heading", ["Page not found", "404", "Error 404 - Page Not Found!"])
def test_a_not_found_page_sent_as_a_success_is_a_dead_link(site, heading):
    site.pages = {"/": page("Home", "gone", "errors/404", "long")}
    site.otherwise = f"<title>Acme</title><h1>{heading}</h1><p>Sorry, nothing is here.</p>"
    site.pages["/errors/404"] = f"<h1>{heading}</h1><p>The API answers this for an unknown id.</p>"
    site.pages["/long"] = f"<h1>{heading}</h1><p>{'Check the routes in turn. ' * 30}</p>"
    reading = read(site.url)
    assert (sorted(reading.kept), reading.skipped) == (["/", "/errors/404", "/long"], {"/gone": "dead link"})
