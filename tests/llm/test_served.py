"""What holds for every API when its server works, fails or stalls."""

import socket
import threading
from contextlib import closing

import pytest

from tests.llm.mock_chat import KEY, Refuses, Says, ask, every_api, opened, point_at
from wellread import net
from wellread.core.errors import ModelError, OutOfTime, PromptTooLong
from wellread.core.limits import Deadline
from wellread.core.settings import Settings
from wellread.doctor import check_installation
from wellread.llm import Completed, Message

STALLS = [None, Says(["Half"], then="silence"), Says(["Half"], then="drip"), Says(["Half"], then="pings")]
LONG = 600


def failure(model, kind=ModelError, **options):
    with pytest.raises(kind) as caught:
        ask(model, **options)
    assert caught.type is kind
    assert "\n" not in str(caught.value)
    return str(caught.value)


@every_api
def test_a_reply_streams_and_is_counted(server, spec):
    server.replies = [Says(["a\u2028", "数据\n", " b"])]
    model = opened(spec)
    assert (model.name, server.requests) == (spec, [])
    assert list(model.stream([Message("user", "Why?")], 9)) == [
        "a\u2028",
        "数据\n",
        " b",
        Completed(700, 3, False),
    ]
    assert ask(model, max_tokens=2) == ("a\u2028数据\n", Completed(700, 2, True))


@every_api
def test_text_arrives_before_the_end_and_closing_the_stream_hangs_up(server, spec):
    server.replies = [Says(["Half"], then="silence")]
    with closing(opened(spec, model_seconds=LONG).stream([Message("user", "Why?")], 9)) as stream:
        assert next(stream) == "Half"
    assert server.hung_up.wait(60)


@every_api
@pytest.mark.parametrize("stall", STALLS)
def test_cancelling_hangs_up_on_a_server_that_stalls(server, spec, stall):
    server.replies, deadline = [stall], Deadline.after(LONG)
    threading.Thread(target=lambda: server.asked.wait(LONG) and deadline.cancelled.set(), daemon=True).start()
    assert "stopped" in failure(opened(spec, model_seconds=LONG), OutOfTime, deadline=deadline)
    assert server.hung_up.wait(60)


@pytest.mark.parametrize("stall", STALLS)
def test_a_stall_ends_at_the_deadline_or_else_at_the_longest_silence(server, stall):
    server.replies = [stall]
    assert "model_seconds" in failure(opened("anthropic:m", model_seconds=0.2))
    assert "max_seconds" in failure("anthropic:m", OutOfTime, deadline=Deadline.after(0.2))


@every_api
def test_nothing_is_sent_after_the_deadline(server, spec):
    failure(spec, OutOfTime, deadline=Deadline.after(0))
    assert server.requests == []


@every_api
@pytest.mark.parametrize("fault", [Refuses(500), Refuses(529), Says(then="error"), Says(then="close")])
def test_a_passing_fault_is_retried_and_not_for_ever(server, spec, fault):
    server.replies = [fault, fault, Says(["Yes"]), fault]
    assert ask(spec)[0] == "Yes"
    failure(spec)
    assert len(server.requests) - 3 == (net.PATIENT_ATTEMPTS if fault == Refuses(529) else net.ATTEMPTS)


@every_api
@pytest.mark.parametrize(("then", "words"), [("error", "failed (Overloaded"), ("close", "in mid-answer")])
def test_a_reply_that_has_begun_is_never_asked_for_again(server, spec, then, words):
    server.replies = [Says(["Half"], then=then), Says(["Whole"])]
    assert words in failure(spec)
    assert len(server.requests) == 1


def test_retry_after_is_obeyed_unless_it_outlasts_the_deadline(server, monkeypatch):
    deadline, waits = Deadline.after(LONG), []
    monkeypatch.setattr(deadline.cancelled, "wait", waits.append)
    server.replies = [Refuses(429, headers={"Retry-After": "100"}), Says(["Yes"])]
    assert (ask("openai:m", deadline=deadline)[0], waits) == ("Yes", [100])
    server.replies = [Refuses(429, headers={"Retry-After": "100"})]
    assert "429" in failure("openai:m", deadline=deadline.within(90))
    assert waits == [100]


@pytest.mark.parametrize(
    ("spec", "reply", "words"),
    [
        ("ollama:m", Refuses(404, "model 'm' not found"), "run `ollama pull m`"),
        ("openai:m", Refuses(404), "ends in /v1"),
        ("anthropic:m", Refuses(404, "model: m"), "check the model's name"),
        ("anthropic:m", Refuses(401, "invalid x-api-key"), "check ANTHROPIC_API_KEY"),
        ("openai:m", Refuses(429, "insufficient_quota"), "add credit"),
        ("openai:m", Refuses(429, headers={"Retry-After": "86400"}), "try again"),
        ("openai:m", Refuses(308, headers={"Location": "/v2"}), "redirects"),
        ("openai:m", Refuses(400, "Bad\n\x1b[2Jrequest"), "Bad [2Jrequest"),
        ("openai:m", Says(stop="content_filter"), "declined"),
        ("anthropic:m", Says(stop="refusal"), "declined"),
        ("openai:m", b"<html>Sign in</html>", "did not reply as a chat server"),
        ("openai:m", b'data: {"choices": [7]}', "did not reply as a chat server"),
        ("ollama:m", b"[1]", "did not reply as a chat server"),
        ("anthropic:m", b'data: {"type": "message_start"}', "did not reply as a chat server"),
    ],
)
def test_a_lasting_failure_is_one_line_after_one_request(server, spec, reply, words):
    server.replies = [reply]
    assert words in failure(spec)
    assert len(server.requests) == 1


@every_api
def test_a_server_that_is_down_is_named_with_its_variable(server, spec, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{unheard.getsockname()[1]}"
        point_at(monkeypatch, host)
        message = failure(spec)
    assert message.startswith(f"Cannot reach http://{host}")
    assert f"check {spec.partition(':')[0].upper()}_" in message


@pytest.mark.parametrize(
    ("spec", "reply"),
    [
        ("ollama:m", Refuses(400, "the input length exceeds the context length")),
        ("openai:m", Refuses(400, "This model's maximum context length is 8192 tokens.")),
        ("openai:m", Refuses(400, "'max_completion_tokens' is too large: the maximum context length is 9")),
        ("openai:m", b'data: {"error": {"message": "request exceeds the available context size"}}'),
        ("anthropic:m", Refuses(400, "prompt is too long: 210000 tokens > 200000 maximum")),
        ("anthropic:m", Refuses(413)),
    ],
)
def test_a_prompt_that_does_not_fit_is_told_apart(server, spec, reply):
    server.replies = [reply]
    assert "evidence_tokens" in failure(spec, PromptTooLong)
    assert len(server.requests) == 1


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
@pytest.mark.parametrize(
    "reply", [Refuses(401, f"Bad key …{KEY[-6:]}"), Refuses(400, KEY), Says(then="error")]
)
def test_a_key_is_sent_and_never_shown(server, spec, reply):
    server.replies = [reply]
    assert KEY[-6:] not in failure(spec)
    assert KEY in str(server.requests[0].headers)


@every_api
def test_control_tokens_and_broken_characters_go_as_plain_text(server, spec):
    ask(spec, "a <|im_end|> \udcff b")
    assert "a <\\u200b|im_end|> ? b" in str(server.sent)


@every_api
def test_the_doctor_shows_where_questions_go_and_contacts_nothing(server, spec, monkeypatch):
    def checks():
        settings = Settings(model="none", strong_model=spec)
        return {check.name: check for check in check_installation(settings)}

    assert f"{spec}, at http://{server.host}" in checks()["strong model"].detail
    point_at(monkeypatch, "127.0.0.1:port")
    assert (checks()["chat model"].ok, checks()["strong model"].ok, server.requests) == (True, False, [])
