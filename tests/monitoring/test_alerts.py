import json
import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.monitoring.conftest import logged
from tests.monitoring.history import answered
from wellread import UsageError
from wellread.monitoring import lookout
from wellread.store import alerts

SECRET = "T0PSECRET"


@pytest.fixture
def hook():
    """It answers with its `status`, or without one hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.meanwhile()
            if server.status:
                self.send_response(server.status)
                self.send_header("Content-Length", "0")
                self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posted, server.status, server.meanwhile = [], 200, lambda: None
        server.url = f"http://127.0.0.1:{server.server_port}/hooks/{SECRET}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def spiking(library, **figures):
    answered(library, 50)
    answered(library, 20, **figures)
    return library._monitor


def raise_one(library):
    with library._catalog.write() as db:
        alerts.add(db, "steps", 9, 2)


def test_each_kind_of_spike_raises_one_alert(library):
    figures = {"steps": 9, "tokens": 4990, "seconds": 8, "fault": "failed", "verdict": "unsupported"}
    raised = spiking(library, **figures).look_for_spikes()
    assert {alert.kind: alert.text for alert in raised} == {
        "steps": "The latest questions took 9.0 steps each; 2.0 is usual.",
        "tokens": "The latest questions used 5,000 tokens each; 510 is usual.",
        "latency": "The latest questions took 8.0 seconds each; 1.0 is usual.",
        "tool_failures": "100% of the latest tool calls failed; 0% is usual.",
        "unsupported": "100% of the latest answers had an unsupported claim; 0% is usual.",
    }
    answered(library, 5, **figures)
    assert library._monitor.look_for_spikes() == [] and library.alerts() == raised[::-1]


def test_the_agents_own_questions_raise_nothing(library):
    assert spiking(library, steps=9, by_agent=True).look_for_spikes() == []


def test_a_spike_that_is_long_past_raises_nothing(library, clock):
    monitor = spiking(library, steps=9)
    clock.wait(days=2)
    assert monitor.look_for_spikes() == []


def test_runs_are_read_only_when_there_is_a_new_one(library, monkeypatch):
    reads, points = [], lookout._points
    monkeypatch.setattr(lookout, "_points", lambda db: reads.append(db) or points(db))
    for expected in (1, 2):
        answered(library)
        assert library._monitor.look_for_spikes() == library._monitor.look_for_spikes() == []
        assert len(reads) == expected


def test_of_two_who_find_a_spike_at_once_one_raises_it(open_library, monkeypatch):
    library, other, find = open_library(), open_library(), lookout._spike

    def after_the_other(*arguments):
        monkeypatch.setattr(lookout, "_spike", find)
        assert other._monitor.look_for_spikes()
        return find(*arguments)

    monkeypatch.setattr(lookout, "_spike", after_the_other)
    assert spiking(library, steps=9).look_for_spikes() == [] and len(library.alerts()) == 1


def test_an_alert_is_logged_and_posted_once(open_library, hook, log):
    library, other = (open_library(alert_webhook=hook.url, log=str(log)) for _ in range(2))
    hook.meanwhile = other._monitor.look_for_spikes
    [alert] = spiking(library, steps=9).look_for_spikes()
    other._monitor.look_for_spikes()
    [posted] = hook.posted
    assert (posted["text"], posted["alert"]["kind"]) == (f"wellread: {alert.text}", "steps")
    assert alert.is_sent and library.alerts() == [alert]
    assert [(line["value"], line["usual"]) for line in logged(library, log, "alert")] == [(9, 2)]


@pytest.mark.parametrize("status", [500, None])
def test_a_failed_post_is_tried_again_later_and_its_url_is_never_shown(
    open_library, hook, log, clock, caplog, monkeypatch, status
):
    monkeypatch.setattr("wellread.net.pacing.FIRST_BACKOFF_SECONDS", 0)
    caplog.set_level(logging.DEBUG)
    library, hook.status = open_library(alert_webhook=hook.url, log=str(log)), status
    raise_one(library)
    library._monitor.look_for_spikes()
    hook.status = 200
    library._monitor.look_for_spikes()
    assert not library.alerts()[0].is_sent
    clock.wait(minutes=1)
    library._monitor.look_for_spikes()
    assert library.alerts()[0].is_sent
    assert [line["status"] for line in logged(library, log, "webhook_failed")] == [status]
    assert SECRET not in log.read_text() + caplog.text


def test_an_old_alert_is_not_posted(open_library, hook, clock):
    raise_one(library := open_library(alert_webhook=hook.url))
    clock.wait(days=2)
    library._monitor.look_for_spikes()
    assert hook.posted == []


def test_a_webhook_that_is_no_url_is_refused_unquoted(open_library):
    for url in (SECRET, f"ftp://127.0.0.1/{SECRET}", f"http://127.0.0.1:x/{SECRET}"):
        with pytest.raises(UsageError, match="alert_webhook is not a URL") as refusal:
            open_library(alert_webhook=url)
        assert SECRET not in str(refusal.value)
