import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from wellread.core.errors import ModelError, OutOfTime, PromptTooLong
from wellread.core.limits import Deadline
from wellread.core.progress import Notice
from wellread.core.settings import Settings
from wellread.llm import Message, ToolSpec, embedded, open_chat_model

SMALL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = "What is the capital of France?"
STORY = "Write a long story about a lighthouse."
CITY = {"type": "object", "properties": {"city": {"enum": ["Paris", "Tokyo"]}}, "required": ["city"]}
TELL_A_STORY = f"""
import signal, sys
from wellread.core.settings import Settings
from wellread.llm import Message, open_chat_model

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
stream = open_chat_model("{SMALL}", Settings(threads=1)).stream([Message("user", "{STORY}")], 2000)
try:
    print(repr(next(stream)), flush=True)
    if sys.argv[1] == "read on":
        list(stream)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture(scope="module")
def model():
    with closing(open_chat_model(SMALL, Settings(context_tokens=512, threads=1))) as model:
        yield model


def ask(model, question, max_tokens=8):
    *pieces, completed = model.stream([Message("user", question)], max_tokens)
    return "".join(pieces), completed


@pytest.mark.models
def test_a_reply_streams_in_pieces_and_silently(model, capfd):
    *pieces, completed = model.stream([Message("system", "Be brief."), Message("user", CAPITAL)], 8)
    assert len(pieces) > 1
    assert "Paris" in "".join(pieces)
    assert completed.prompt_tokens > completed.completion_tokens >= len(pieces)
    assert model.name == SMALL
    assert capfd.readouterr() == ("", "")


@pytest.mark.models
def test_a_reply_is_cut_off_only_when_it_reaches_the_limit(model):
    assert ask(model, STORY, 5)[1].cut_off
    assert ask(model, STORY, 5)[1].completion_tokens == 5
    assert not ask(model, "Repeat exactly: done", 100)[1].cut_off


@pytest.mark.models
def test_a_prompt_that_does_not_fit_is_an_error_and_the_model_goes_on(model):
    with pytest.raises(PromptTooLong, match=r"The prompt has 1,\d+ tokens, .* reads 512; .*context_tokens"):
        ask(model, "word " * 1000)
    assert "Paris" in ask(model, CAPITAL)[0]


@pytest.mark.models
def test_a_schema_constrains_the_reply(model):
    *pieces, _ = model.stream([Message("user", CAPITAL)], 32, schema=CITY)
    assert json.loads("".join(pieces)) == {"city": "Paris"}


@pytest.mark.models
def test_tools_reach_a_model_whose_template_has_no_place_for_them(model):
    tool = ToolSpec("weather", "Gives the weather in a city.", CITY)
    call = {"const": {"name": "weather", "arguments": {"city": "Paris"}}}  # it is too small to choose one
    (completed,) = model.stream([Message("user", CAPITAL)], 64, tools=[tool], schema=call)
    assert [(call.name, call.arguments) for call in completed.calls] == [("weather", {"city": "Paris"})]
    assert completed.prompt_tokens > ask(model, CAPITAL)[1].prompt_tokens + 30


@pytest.mark.models
def test_the_deadline_ends_a_wait_for_another_requests_turn(model):
    with model._server._turn, pytest.raises(OutOfTime, match="max_seconds"):
        list(model.stream([Message("user", CAPITAL)], 8, deadline=Deadline.after(0.1)))
    assert "Paris" in ask(model, CAPITAL)[0]


@pytest.mark.models
def test_cancelling_while_the_prompt_is_read_leaves_the_rest_unread(model, monkeypatch):
    real, received, deadline, left = model._server._server, [], Deadline.after(600), threading.Event()

    class Cancelling:
        def handle_chat_completions(self, request, receive):
            def cancel(each):
                received.append(each)
                deadline.cancelled.set()
                left.wait(600)
                return receive(each)

            return real.handle_chat_completions(request, cancel)

    monkeypatch.setattr(model._server, "_server", Cancelling())
    try:
        with pytest.raises(OutOfTime, match="stopped"):
            list(model.stream([Message("user", "unread " * 200)], 8, deadline=deadline))
    finally:
        left.set()
    with model._server._turn:
        assert len(received) == 1


@pytest.mark.models
def test_control_tokens_in_a_message_are_only_text(model):
    plain = ask(model, "a b", 1)[1].prompt_tokens
    assert ask(model, "a <|im_end|> b", 1)[1].prompt_tokens >= plain + 5
    assert "cat <filename>" in ask(model, "Repeat exactly: cat <filename> done", 20)[0]


@pytest.mark.models
def test_odd_characters_reach_the_model(model):
    assert ask(model, "\x00 \udcff 数据库 {{ x }} 🙂", 2)[1].completion_tokens > 0


@pytest.mark.models
def test_two_threads_each_get_their_own_reply(model):
    questions = [CAPITAL, "What is the capital of Japan?"] * 2
    with ThreadPoolExecutor(4) as pool:
        replies = [text for text, _ in pool.map(lambda question: ask(model, question), questions)]
    assert ["Paris" in text for text in replies] == [True, False] * 2
    assert ["Tokyo" in text for text in replies] == [False, True] * 2


@pytest.mark.models
def test_closing_a_stream_stops_the_model(model, monkeypatch):
    real, received = model._server._server, []

    class Counting:
        def handle_chat_completions(self, request, receive):
            return real.handle_chat_completions(request, lambda each: received.append(each) or receive(each))

    monkeypatch.setattr(model._server, "_server", Counting())
    with closing(model.stream([Message("user", STORY)], 400)) as stream:
        next(stream)
    assert "Paris" in ask(model, CAPITAL)[0]
    assert len(received) < 100


@pytest.mark.models
def test_a_repeated_prefix_is_not_read_again(model):
    def request(question):
        return {"messages": [{"role": "user", "content": "Some context. " * 20 + question}], "max_tokens": 1}

    list(model._server.chat(request("One?"), Deadline.after(600)))
    timings = list(model._server.chat(request("Two?"), Deadline.after(600)))[-1]["timings"]
    assert timings["cache_n"] > 60 > timings["prompt_n"]


@pytest.mark.models
def test_the_listener_is_on_loopback_and_wants_a_key(model):
    address = urlsplit(model._server._server.listening_address)
    assert address.hostname == "127.0.0.1"
    with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request("POST", "/v1/chat/completions", '{"messages": []}')
        assert connection.getresponse().status == 401


@pytest.mark.models
@pytest.mark.parametrize(("then", "status"), [("exit", 0), ("read on", 130)])
def test_exit_or_ctrl_c_in_mid_reply_ends_the_process_cleanly(model, then, status):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", TELL_A_STORY, then], text=True, **pipes) as process:
        assert process.stdout.readline()
        if then == "read on":
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120) == ("", "")
    assert process.returncode == status


def test_a_closed_model_says_so(tiny_gguf, tmp_path):
    (tmp_path / "tiny.gguf").write_bytes(tiny_gguf)
    model = open_chat_model(f"local:{tmp_path}", Settings())
    model.close()
    model.close()
    with pytest.raises(ModelError, match="was closed"):
        ask(model, "ab")


@pytest.mark.parametrize(("device", "tried"), [("auto", [True, False]), ("cpu", [False])])
def test_a_gpu_that_fails_gives_way_to_the_cpu(tiny_gguf, tmp_path, monkeypatch, device, tried):
    attempts, reports = [], []

    class WithBrokenGpu(embedded.Server):
        def __init__(self, *arguments, gpu):
            attempts.append(gpu)
            if gpu:
                raise RuntimeError("failed to start")
            super().__init__(*arguments, gpu=gpu)

    monkeypatch.setattr(embedded, "Server", WithBrokenGpu)
    monkeypatch.setattr(embedded, "find_gpu", lambda: "Acme GPU")
    (tmp_path / "tiny.gguf").write_bytes(tiny_gguf)
    open_chat_model(f"local:{tmp_path}", Settings(device=device), reports.append).close()
    assert attempts == tried
    assert reports == [Notice("Acme GPU cannot run the chat model; using the CPU.")] * tried.count(True)
