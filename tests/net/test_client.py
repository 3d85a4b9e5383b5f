import threading
import time
import tracemalloc
import zlib
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import chain

import pytest

from tests.crawl.website import Answer, in_turn, redirect, serving
from wellread import net
from wellread.core.settings import MEGABYTE
from wellread.net import Http, NetError, TooLarge, TooSlow, backoff, retry_after
from wellread.net.pacing import Pace


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(net.pacing, "FIRST_BACKOFF_SECONDS", 0.001)
    with serving() as website:
        yield website


def get(site, seconds=30, headers=None):
    with closing(Http(connections=1, seconds=seconds)) as http:
        return http.get(f"{site.url}/", headers or {}, max_bytes=MEGABYTE)


def test_a_reply_gives_its_type_and_charset(site):
    site.pages["/"] = Answer("text", type='Text/HTML; Charset="ISO-8859-1"')
    reply = get(site)
    assert (reply.content, reply.media_type, reply.charset) == (b"text", "text/html", "iso-8859-1")
    assert "wellread" in site.headers_of("/")["User-Agent"]


def test_a_redirect_is_returned_and_not_followed(site):
    site.pages["/"] = redirect("/next")
    assert (get(site).location, site.paths) == ("/next", ["/"])


@pytest.mark.parametrize(
    ("status", "attempts"), [(404, 1), (403, 1), (429, net.ATTEMPTS), (500, net.ATTEMPTS)]
)
def test_only_passing_faults_are_retried_and_not_for_ever(site, status, attempts):
    site.pages["/"] = Answer(status=status)
    assert (get(site).status, len(site.requests)) == (status, attempts)


def test_a_body_that_is_cut_short_is_never_taken_for_whole(site):
    site.pages["/"] = Answer([b"half"], headers={"Content-Length": "8"})
    with pytest.raises(NetError, match="complete message body"):
        get(site)


def test_retry_after_pauses_the_whole_host(site, monkeypatch):
    pauses = []
    monkeypatch.setattr(Pace, "pause", lambda pace, seconds: pauses.append(seconds))
    site.pages["/"] = in_turn(Answer(status=429, headers={"Retry-After": "7"}), "text")
    assert (get(site).content, pauses) == (b"text", [7])


def test_a_wait_longer_than_the_time_limit_is_not_sat_out(site):
    site.pages["/"] = Answer(status=503, headers={"Retry-After": "86400"})
    assert (get(site).status, len(site.requests)) == (503, 1)


def test_retry_after_is_seconds_or_a_date():
    later = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert retry_after(later) == pytest.approx(3600, abs=300)
    values = ["3", "Sun, 06 Nov 1994 08:49:37 GMT", "soon", "-1", "²", None]
    assert [retry_after(value) for value in values] == [3, 0, None, None, None, None]


def test_backoff_grows_and_is_jittered():
    early, late = ({backoff(attempt) for _ in range(20)} for attempt in (0, 2))
    assert len(early) > 1
    assert max(early) < min(late)


def test_a_pace_gives_one_turn_a_gap_and_none_during_a_pause():
    spaced, paused = Pace(), Pace()
    spaced.gap = 1000
    paused.pause(1000)
    assert spaced.claim() == 0
    assert min(spaced.claim(), paused.claim()) > 900


def test_closing_the_client_ends_a_wait_for_a_turn(site):
    http = Http(connections=1, seconds=30)
    http.pace(site.url).pause(3600)
    threading.Timer(0.01, http.close).start()
    with pytest.raises(NetError, match="cancelled"):
        http.get(f"{site.url}/", {}, max_bytes=1)


def test_a_compressed_body_is_refused_before_it_fills_memory(site):
    packer = zlib.compressobj(wbits=31)
    packed = b"".join(packer.compress(bytes(MEGABYTE)) for _ in range(64)) + packer.flush()
    site.pages["/"] = Answer(packed, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge):
            get(site)
        assert tracemalloc.get_traced_memory()[1] < 16 * MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_body_that_drips_for_ever_meets_the_time_limit(site):
    site.pages["/"] = Answer(iter(lambda: time.sleep(0.01) or b".", None))
    with pytest.raises(TooSlow):
        get(site, seconds=0.2)


def test_an_invalid_header_is_refused_without_being_shown(site):
    with pytest.raises(NetError) as refusal:
        get(site, headers={"X-Key": "secret\nvalue"})
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("framing", [{}, {"Content-Length": "8"}])
def test_a_body_that_stalls_is_cut_off_at_the_deadline_and_not_a_timeout_later(site, framing):
    site.pages["/"] = Answer(chain([b"half"], iter(site.stopping.wait, True)), headers=framing)
    with closing(Http(connections=1, seconds=0.2)) as http:
        http._client.timeout = None
        with pytest.raises(TooSlow):
            http.get(f"{site.url}/", {}, max_bytes=MEGABYTE)
