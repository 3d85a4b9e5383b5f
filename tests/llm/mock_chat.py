"""A server on loopback that streams scripted replies as Ollama, OpenAI and Anthropic document them."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

import pytest

from tests.crawl.website import listening
from tests.encoders.mock_server import Posted
from wellread.core.settings import Settings
from wellread.llm import Message, ToolSpec, open_chat_model

KEY = "sk-0123456789abcdef"
QUERY = {"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]}
SEARCH = ToolSpec("search", "Searches the library.", QUERY)
every_api = pytest.mark.parametrize("spec", ["ollama:m", "openai:m", "anthropic:m"])


def opened(spec, **settings):
    return open_chat_model(spec, Settings(**settings))


def ask(model, question="Why?", max_tokens=32, **options):
    model = opened(model) if isinstance(model, str) else model
    messages = [Message("user", question)] if isinstance(question, str) else question
    *pieces, completed = model.stream(messages, max_tokens, **options)
    return "".join(pieces), completed


@dataclass
class Says:
    """Each piece is one token. Thoughts come first, and both count towards the request's limit."""

    pieces: list = field(default_factory=list)
    thoughts: int = 0
    calls: list = field(default_factory=list)
    stop: str | None = None
    then: str = "end"
    """Or, after the pieces: `error`, `close`, `silence`, `pings` or `drip`."""


@dataclass
class Refuses:
    status: int
    message: str = ""
    headers: dict = field(default_factory=dict)


class MockChat:
    """Gives `replies` in turn, and the last for ever. One may be bytes, or a function of the request."""

    def __init__(self):
        self.host = ""
        self.replies = [Says(["Be", "cause."])]
        self.capabilities = ["completion", "tools"]
        self.prompt_tokens = 700
        self.requests = []
        self.asked, self.hung_up = threading.Event(), threading.Event()

    @property
    def sent(self):
        return self.requests[-1].body

    def answer(self, posted):
        if posted.path == "/api/show":
            return json.dumps({"capabilities": self.capabilities}).encode()
        self.requests.append(posted)
        self.asked.set()
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(posted.body) if callable(reply) else reply


def _ollama(says, thoughts, pieces, counts, cut_off):
    yield from ({"message": {"content": "", "thinking": "hm"}, "done": False} for _ in range(thoughts))
    yield from ({"message": {"content": piece}, "done": False} for piece in pieces)
    if says.then == "error":
        yield {"error": f"Overloaded {KEY}"}
    elif says.then == "end":
        for name, arguments in says.calls:
            yield {"message": {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}}
        ending = {"done": True, "done_reason": "length" if cut_off else "stop"}
        yield {"message": {"content": ""}, "prompt_eval_count": counts[0], "eval_count": counts[1]} | ending


def _openai(says, thoughts, pieces, counts, cut_off):
    def chunk(finish=None, **delta):
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield chunk(role="assistant", content=None)
    yield from (chunk(reasoning_content="hm") for _ in range(thoughts))
    yield from (chunk(content=piece) for piece in pieces)
    if says.then == "error":
        yield {"error": {"message": f"Overloaded {KEY}"}}
    elif says.then == "end":
        for index, (name, arguments) in enumerate(says.calls):
            yield chunk(tool_calls=[{"index": index, "id": f"id{index}", "function": {"name": name}}])
            for half in _halves(arguments):
                yield chunk(tool_calls=[{"index": index, "function": {"arguments": half}}])
        yield chunk(says.stop or ("length" if cut_off else "stop"))
        yield {"choices": [], "usage": {"prompt_tokens": counts[0], "completion_tokens": counts[1]}}


def _anthropic(says, thoughts, pieces, counts, cut_off):
    usage = {"input_tokens": 1, "cache_read_input_tokens": counts[0] - 1, "output_tokens": 1}
    yield {"type": "message_start", "message": {"role": "assistant", "content": [], "usage": usage}}
    yield {"type": "ping"}
    blocks = [({"type": "thinking"}, [{"type": "thinking_delta", "thinking": "hm"}] * thoughts)] * bool(
        thoughts
    )
    blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": text} for text in pieces]))
    for at, (name, arguments) in enumerate(says.calls):
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(arguments)]
        blocks.append(({"type": "tool_use", "id": f"id{at}", "name": name, "input": {}}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    if says.then == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": f"Overloaded {KEY}"}}
    elif says.then == "end":
        stop = says.stop or ("max_tokens" if cut_off else "end_turn")
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": counts[1]}}
        yield {"type": "message_stop"}


def _halves(arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return text[:4], text[4:]


_APIS = {"/api/chat": _ollama, "/v1/chat/completions": _openai, "/v1/messages": _anthropic}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            match self.server.mock.answer(Posted(self.path, self.headers, body)):
                case None:
                    self._linger(b"")
                case bytes() as content:
                    self._begin(200)
                    self.wfile.write(content)
                case Refuses(status, message, headers):
                    self._begin(status, headers)
                    error = message if self.path == "/api/chat" else {"message": message}
                    self.wfile.write(json.dumps({"error": error}).encode())
                case says:
                    self._stream(says, body)
        except OSError:
            self.server.mock.hung_up.set()

    def _begin(self, status, headers=()):
        self.send_response(status)
        for name in headers:
            self.send_header(name, headers[name])
        self.end_headers()

    def _stream(self, says, body):
        limit = body.get("max_tokens") or body.get("max_completion_tokens") or body["options"]["num_predict"]
        thoughts = min(says.thoughts, limit)
        pieces = says.pieces[: limit - thoughts]
        counts = self.server.mock.prompt_tokens, thoughts + len(pieces)
        self._begin(200)
        for event in _APIS[self.path](
            says, thoughts, pieces, counts, says.thoughts + len(says.pieces) > limit
        ):
            line = json.dumps(event, ensure_ascii=False)
            named = f"event: {event['type']}\r\n" if "type" in event else ""
            self.wfile.write(
                (f"{line}\n" if self.path == "/api/chat" else f"{named}data: {line}\r\n\r\n").encode()
            )
        filler = {"silence": b"", "drip": b" ", "pings": b': alive\ndata: {"type": "ping"}\n\n'}
        if says.then in filler:
            self._linger(filler[says.then])

    def _linger(self, filler):
        """Until the client hangs up."""
        while filler and not self.server.mock.hung_up.wait(0.01):
            self.wfile.write(filler)
        self.rfile.read(1)
        self.server.mock.hung_up.set()

    def log_message(self, *arguments):
        pass


@contextmanager
def serving_chat(monkeypatch):
    with listening(_Handler) as server:
        mock = server.mock = MockChat()
        mock.host = f"127.0.0.1:{server.server_port}"
        point_at(monkeypatch, mock.host)
        yield mock


def point_at(monkeypatch, host):
    monkeypatch.setenv("OLLAMA_HOST", host)
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://{host}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://{host}")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
