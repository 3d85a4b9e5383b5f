"""Two servers on one PostgreSQL catalog, each with a home of its own."""

import json
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import httpx2
import pytest

from tests.cli.running import COMMAND, as_json
from tests.fakes import ScriptedModel
from tests.server.serving import LEAVE, ask, eventually, finished, ok, refusal
from tests.server.test_answers import step
from wellread import StorageError
from wellread.ingest import embedding
from wellread.store import changes
from wellread.upkeep import refreshing
from wellread.upkeep.watching import _Folders

pytestmark = pytest.mark.backends("postgres")


@pytest.fixture
def pair(serve):
    return lambda chat=None, **settings: [serve(chat, home=home, **settings) for home in ("one", "two")]


def upload(http, name, text):
    job = finished(http, http.post("/v1/sources/upload", files={"files": (name, text)}))
    assert job["status"] == "done", job


def found(http, query, mode="auto"):
    return [hit["text"] for hit in ok(http.post("/v1/search", json={"query": query, "mode": mode}))["hits"]]


@pytest.mark.parametrize("mode", ["keyword", "vector"])
def test_each_finds_what_was_added_through_the_other(pair, mode):
    one, two = (each.http for each in pair())
    upload(one, "a.md", "A horse.")
    assert found(two, "horse", mode) == ["A horse."]
    upload(two, "b.md", "A zebra.")
    assert found(one, "zebra", mode)[0] == "A zebra."


def test_an_upload_replaces_one_that_came_through_the_other_and_leaves_no_file(pair):
    one, two = pair(refresh_days=1e-9)
    upload(one.http, "leave policy.md", "Staff get 25 days.")
    upload(two.http, "leave policy.md", "Staff get 30 days.")
    assert one.library.refresh().unchanged == 1 and {goal.status for goal in one.library.tend()} == {"done"}
    assert found(one.http, "days") == ["Staff get 30 days."] and one.library.changes()[0].kind == "changed"
    assert not [file for each in (one, two) for file in each.library.home.glob("uploads/*/*")]


def test_a_small_add_does_not_wait_for_whoever_is_embedding(pair, folder, open_catalog):
    one, _ = pair()
    with open_catalog().database.lock(embedding.LOCK, 0):
        assert one.library.add(folder({"a.md": "A horse."})).embedded == 1


def test_a_change_cannot_commit_ahead_of_an_earlier_one(pair, open_catalog, folder):
    one, two = pair()
    one.library.add(folder({"a.md": "A horse."}))
    with ThreadPoolExecutor(1) as thread, open_catalog().write() as slow:
        slow.exec_driver_sql("UPDATE passages SET text = 'A mule.'")
        changes.log(slow, "stored", [1])
        later = thread.submit(one.library.add, folder({"b.md": "A zebra."}, "more"))
        waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
        eventually(lambda: slow.exec_driver_sql(waiting).scalar())
        assert found(two.http, "zebra mule horse", "keyword") == ["A horse."]
    later.result()
    assert sorted(found(two.http, "zebra mule horse", "keyword")) == ["A mule.", "A zebra."]


def test_no_index_misses_a_change_while_both_write_and_search(pair, folder):
    replicas = [each.library for each in pair()]

    def add_and_search(n):
        replicas[n % 2].add(folder({"a.md": f"Horse {n}."}, f"docs-{n}"))
        replicas[n // 2 % 2].search("horse")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_and_search, range(12)))
    for mode in ("keyword", "vector"):
        assert [len(each.search("horse", k=20, mode=mode)) for each in replicas] == [12, 12]


def test_what_one_erases_leaves_the_others_disk(pair, folder):
    one, two = pair()
    one.library.add(folder({f"{n}.md": f"Page {n}." for n in range(30)}))
    one.library.add(secret := folder({"s.md": "Xylophonist."}, "secret"))

    def on_disk():
        return two.library._keywords.postings(None).frequency("xylophonist")  # which counts the deleted

    assert found(two.http, "xylophonist", "keyword") and on_disk()
    one.library.remove(secret)
    assert not found(two.http, "xylophonist", "keyword") and not on_disk()


def test_a_session_a_token_and_its_revocation_hold_across_them(pair, guide):
    one, two = pair()
    one.library.add(guide)
    here, there = one.client(token := one.library.create_token("ann")), two.client(token)
    first, second = ask(here, session="s"), ask(there, "What does the van carry?", session="s")
    assert [each.answers for each in two.library.sessions(user=two.library.holder_of(token))] == [
        (first["id"], second["id"])
    ]
    assert ok(there.get(f"/v1/answers/{first['id']}"))["text"] == first["text"]
    two.library.revoke_token("ann")
    refusal(here.post("/v1/query", json={"question": LEAVE}), 401)


def test_a_call_that_both_are_asked_to_approve_is_made_once(pair, guide):
    sent = []

    def send_email(to: str, body: str) -> str:
        """Send an email to someone."""
        sent.append(to)
        return "queued"

    one, two = pair(
        ScriptedModel(step("send_email", to="bo", body="Hi"), step("answer")), functions=[send_email]
    )
    one.library.add(guide)
    waiting = ask(one.http, "Send an email to bo.", strategy="react")["id"]
    assert [each["id"] for each in ok(two.http.get("/v1/approvals"))["answers"]] == [waiting]
    with ThreadPoolExecutor(2) as threads:
        replies = threads.map(
            lambda e: e.http.post(f"/v1/approvals/{waiting}", json={"approve": True}), [one, two]
        )
    assert (sorted(reply.status_code for reply in replies), sent) == ([200, 400], ["bo"])


def test_the_rate_limit_is_one_for_both(pair):
    one, two = pair(requests_per_minute=4)
    token = one.library.create_token("ann")
    replies = [each.client(token).get("/v1/sources") for each in (one, two) * 3]
    assert [reply.status_code for reply in replies] == [200] * 4 + [429] * 2
    assert 1 <= int(replies[-1].headers["retry-after"]) <= 15
    assert two.signed_in("bo").get("/v1/sources").is_success


def test_a_goal_is_worked_on_by_one_and_seen_at_work_by_the_other(pair, guide, monkeypatch):
    one, two = (each.library for each in pair(refresh_days=1e-9))
    one.add(guide)
    begun, let_go, read, readers = threading.Event(), threading.Event(), refreshing.read, []

    def held(means, *rest):
        readers.append(means.catalog.home.name)
        begun.set()
        let_go.wait(30)
        return read(means, *rest)

    monkeypatch.setattr(refreshing, "read", held)
    with ThreadPoolExecutor(1) as thread:
        tending = thread.submit(one.tend)
        assert begun.wait(30)
        seen = two.tend(), two.status().state
        let_go.set()
    assert seen == ([], "EXECUTING") and tending.result() and set(readers) == {"one"}


def test_a_path_that_a_replica_lacks_is_left_to_one_that_has_it(pair, guide):
    one, _ = (each.library for each in pair(refresh_days=1e-9))
    one.add(guide)
    shutil.move(guide, away := guide.with_name("away"))
    assert one.tend() == [] and one.status().sources[0].failed == ()
    shutil.move(away, guide)
    assert one.tend()[0].status == "done"


def test_two_copies_of_a_folder_do_not_call_for_readings_in_turn(pair, guide, monkeypatch):
    libraries = [each.library for each in pair()]
    libraries[0].add(guide)
    monkeypatch.setattr("wellread.crawl.signature", lambda *given: given[-1].home.name)
    watchers = [_Folders(each._means) for each in libraries]
    assert sum(each.note_changes() for each in watchers * 6) == 2


def test_a_replica_says_so_while_the_database_is_away_and_then_goes_on(serve, guide, postgres_server):
    (running := serve(db_seconds=0.2)).library.add(guide)
    postgres_server.stop()
    try:
        assert "cannot be used just now" in refusal(running.http.get("/v1/sources"), 503)
        assert running.http.get("/healthz").is_success
        with pytest.raises(StorageError):
            running.library.status()
    finally:
        postgres_server.start()
    assert "25 days" in ask(running.http)["text"]


@pytest.mark.models
def test_killing_one_loses_no_write_that_it_acknowledged(tmp_path, db_of, monkeypatch):
    for name, value in (("DB", db_of("home")), ("MODEL", "none"), ("READER", "none"), ("RERANKER", "none")):
        monkeypatch.setenv(f"WELLREAD_{name}", value)
    token, acknowledged = as_json("token", "create", "al", "--admin")["token"], []
    with ExitStack() as running:

        def start(home):
            command = [*COMMAND, "serve", "--port", "0", "--json", "--home", tmp_path / home]
            server = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            running.callback(server.kill)
            url, headers = json.loads(server.stdout.readline())["url"], {"Authorization": f"Bearer {token}"}
            return server, running.enter_context(
                httpx2.Client(base_url=url, headers=headers, timeout=120, trust_env=False)
            )

        def keep_writing():
            with suppress(httpx2.TransportError):
                for n in count(100):
                    upload(one, f"{n}.md", f"Locker {n} is blue.")
                    acknowledged.append((n, ask(one, f"What colour is locker {n}?")["id"]))

        (doomed, one), (_, two) = start("one"), start("two")
        writing = running.enter_context(ThreadPoolExecutor(1)).submit(keep_writing)
        eventually(lambda: len(acknowledged) >= 3 or writing.done())
        doomed.kill()
        writing.result()
        assert len(acknowledged) >= 3
        for n, answer in acknowledged:
            assert found(two, f"locker {n}")[0] == f"Locker {n} is blue."
            assert ok(two.get(f"/v1/answers/{answer}"))["id"] == answer
        upload(two, "last.md", "The survivor still writes.")
