import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agent.office import step
from tests.fakes import ScriptedModel
from tests.server.serving import LEAVE, PATIENCE, ask, events, eventually, ok, refusal
from wellread import ModelError, StorageError

PLAIN = {"question": LEAVE, "strategy": "plain"}


def test_an_answer_is_stored_with_its_trace_and_its_quotes_in_place(served):
    answer = ask(served.http)
    assert answer["status"] == "answered" and "25 days" in answer["text"]
    place = f"/v1/answers/{answer['id']}"
    assert ok(served.http.get(place)) == answer
    assert ok(served.http.get(f"{place}/trace"))["events"][-1]["answer"] == answer
    quoted = ok(served.http.get(f"{place}/citations/2"))
    document = ok(served.http.get("/v1/documents/content", params={"uri": answer["citations"][0]["uri"]}))
    assert "".join(quoted.values()) == document["markdown"].strip() and "25 days" in quoted["quote"]
    refusal(served.http.get(f"{place}/citations/9"), 404)


def test_a_quote_is_shown_in_the_version_that_was_cited(served, guide):
    answer = ask(served.http)
    (guide / "leave.md").write_text(
        "# Leave policy\n\nA new preface.\n\nStaff get 30 days of annual leave.\n"
    )
    served.library.refresh()
    assert "25 days" in "".join(ok(served.http.get(f"/v1/answers/{answer['id']}/citations/1")).values())
    assert [each["id"] for each in ok(served.http.get("/v1/stale"))["answers"]] == [answer["id"]]
    assert [each["kind"] for each in ok(served.http.get("/v1/changes"))["changes"]] == ["changed"]


def test_a_stream_has_the_events_of_the_trace(served):
    with served.http.stream("POST", "/v1/query", json={"question": LEAVE, "stream": True}) as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        sent = list(events(reply))
    assert [sent[0][0], sent[-1][0]] == ["started", "finished"] and "tool_started" in dict(sent)
    assert "".join(data["text"] for name, data in sent if name == "wrote") == sent[-1][1]["answer"]["text"]
    assert ok(served.http.get(f"/v1/answers/{sent[0][1]['id']}/trace"))["events"] == [
        data for _, data in sent
    ]


def test_a_failure_in_mid_stream_is_an_event(served, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr("wellread.runner.Runner._history", fail)
    with served.http.stream("POST", "/v1/query", json={"question": LEAVE, "stream": True}) as reply:
        assert list(events(reply))[-1] == (
            "error",
            {"title": "Service Unavailable", "status": 503, "detail": "The disk is full."},
        )


def test_a_session_keeps_its_turns_and_ratings(served):
    first = ask(served.http, session="team/leave")
    ask(served.http, "What does the van carry?", session="team/leave")
    assert ok(served.http.post(f"/v1/answers/{first['id']}/feedback", json={"rating": 4})) == {"memory": None}
    turns = ok(served.http.get("/v1/sessions/team/leave"))["turns"]
    assert [(each["question"], each["rating"]) for each in turns] == [
        (LEAVE, 4),
        ("What does the van carry?", None),
    ]
    assert [each["id"] for each in ok(served.http.get("/v1/sessions"))["sessions"]] == ["team/leave"]


def test_a_question_never_adds_a_source(served, folder):
    other = folder({"pay.md": "The bonus is 900 euros."}, "other")
    refusal(
        served.http.post("/v1/query", json={"question": "What is the bonus?", "sources": [str(other)]}), 404
    )
    assert len(served.library.status().sources) == 1


@pytest.mark.parametrize("stream", [False, True])
def test_the_model_is_stopped_when_the_client_leaves(serve, guide, held, stream):
    running = serve(held)
    running.library.add(guide)
    body = json.dumps(PLAIN | {"stream": stream})
    head = "POST /v1/query HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    with socket.create_connection(("127.0.0.1", running.http.base_url.port)) as connection:
        connection.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        assert held.begun.acquire(timeout=PATIENCE)
    assert held.cancelled.acquire(timeout=PATIENCE)
    eventually(lambda: running.library.runs()[0].status == "stopped")
    assert "wellread_faults_total{" not in running.http.get("/metrics").text


def test_a_server_that_stops_turns_away_the_questions_that_wait(serve, guide, held):
    running = serve(held, model_slots=1)
    running.library.add(guide)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ask, running.http, **PLAIN)
        assert held.begun.acquire(timeout=PATIENCE)
        with running.http.stream("POST", "/v1/query", json=PLAIN | {"stream": True}) as waiting:
            running.server.desk.stop_all()
            assert [(name, data["status"]) for name, data in events(waiting)] == [("error", 503)]
        assert first.result()["truncated"]
    assert "stopping" in refusal(running.http.post("/v1/query", json=PLAIN), 503)


def test_only_an_admin_is_told_how_a_model_failed(serve, guide):
    running = serve(ScriptedModel(ModelError("kestrel:11434 refused the key.")))
    running.library.add(guide)
    for name, role in (("mo", "member"), ("al", "admin")):
        http = running.signed_in(name, role=role)
        told = [refusal(http.post("/v1/query", json=PLAIN), 502), http.get("/v1/goals").text]
        told.append(http.post("/v1/query", json=PLAIN | {"stream": True}).text)
        told.append(http.get(f"/v1/answers/{running.library.runs()[0].id}/trace").text)
        assert ["kestrel" in each for each in told] == [role == "admin"] * 4


def test_only_the_asker_can_stop_an_answer_and_gets_what_there_is(serve, guide, held):
    running = serve(held)
    running.library.add(guide)
    ada, eve = running.signed_in("ada"), running.signed_in("eve")
    with ada.stream("POST", "/v1/query", json=PLAIN | {"stream": True}) as reply:
        sent = events(reply)
        stop = f"/v1/answers/{next(sent)[1]['id']}/stop"
        assert held.begun.acquire(timeout=PATIENCE)
        refusal(eve.post(stop), 404)
        assert ada.post(stop).status_code == 204
        assert list(sent)[-1][1]["answer"]["truncated"]


def test_a_full_queue_refuses_questions_and_holds_up_nothing_else(serve, guide, held):
    running = serve(held, model_slots=1, model_queue=1)
    running.library.add(guide)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(ask, running.http, **PLAIN)
        assert held.begun.acquire(timeout=PATIENCE)
        with running.http.stream("POST", "/v1/query", json=PLAIN | {"stream": True}):
            third = running.http.post("/v1/query", json=PLAIN)
            assert "waiting" in refusal(third, 503) and int(third.headers["retry-after"]) > 0
            assert ok(running.http.get("/healthz")) == {"status": "ok"}
            assert ok(running.http.post("/v1/search", json={"query": "van"}))["hits"]

        def is_taken():  # once the second has left the line
            with running.http.stream("POST", "/v1/query", json=PLAIN | {"stream": True}) as reply:
                return reply.is_success

        eventually(is_taken)
        held.let_go.set()
        assert "25 days" in first.result()["text"]


def test_a_role_limits_the_tools_and_who_approves(serve, guide):
    sent = []

    def send_email(to: str, body: str) -> str:
        """Send an email to someone."""
        sent.append(to)
        return "queued"

    sending = step("send_email", to="bo", body="Hi")
    roles = {"clerk": {"tools": ["documents", "send_email"]}}
    running = serve(ScriptedModel(sending, step("answer")), functions=[send_email], roles=roles)
    running.library.add(guide)
    clerk, admin = running.signed_in("cy", role="clerk"), running.signed_in("al", role="admin")
    waiting = ask(clerk, "Send an email to bo.", strategy="react")
    assert [each["id"] for each in ok(admin.get("/v1/approvals"))["answers"]] == [waiting["id"]]
    refusal(clerk.post(f"/v1/approvals/{waiting['id']}", json={"approve": True}), 403)
    assert sent == []
    assert ok(admin.post(f"/v1/approvals/{waiting['id']}", json={"approve": True}))["status"] == "answered"
    assert sent == ["bo"]

    member = serve(ScriptedModel(sending), functions=[send_email]).signed_in("mo")
    assert ask(member, "Send an email to bo.", strategy="react", tools=["send_email"])["pending"] is None


def test_memories_are_added_edited_and_forgotten(served):
    made = ok(served.http.post("/v1/memory", json={"text": "I work in Oslo."}))
    ok(served.http.put(f"/v1/memory/{made['id']}", json={"text": "I work in Bergen."}))
    assert [each["text"] for each in ok(served.http.get("/v1/memory"))["memories"]] == ["I work in Bergen."]
    assert served.http.delete(f"/v1/memory/{made['id']}").status_code == 204
    refusal(served.http.delete(f"/v1/memory/{made['id']}"), 404)
