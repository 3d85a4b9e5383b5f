"""A real HTTP server on loopback, whose pages a test lays out."""

import threading
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    body: str | bytes | Iterable[bytes] = b""
    status: int = 200
    type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    headers: Message


def page(text, *links, head=""):
    anchors = "".join(link if link.startswith("<") else f'<a href="{link}">link</a>' for link in links)
    return f"<!doctype html><html><head>{head}</head><body><main><p>{text}</p>{anchors}</main></body></html>"


def redirect(target, status=302):
    return Answer(status=status, headers={"Location": target})


def plain(text):
    return Answer(text, type="text/plain")


def tagged(body, etag='"1"', **more):
    return Answer(body, headers={"ETag": etag}, **more)


def in_turn(*answers):
    """Gives each answer once, and then the last for ever."""
    left = list(answers)
    return lambda asked: left.pop(0) if len(left) > 1 else left[0]


class Website:
    """`pages` maps a path to HTML, an `Answer`, None to hang up, or a function that returns one of those."""

    def __init__(self):
        self.pages = {}
        self.otherwise = Answer(status=404)
        self.requests = []
        self.url = self.host = ""
        self.stopping = threading.Event()

    @property
    def paths(self):
        return [asked.path for asked in self.requests]

    def headers_of(self, path):
        return [asked.headers for asked in self.requests if asked.path == path][-1]

    def stall(self, asked):
        self.stopping.wait()

    def answer(self, asked):
        self.requests.append(asked)
        answer = self.pages.get(asked.path, self.otherwise)
        answer = answer(asked) if callable(answer) else answer
        answer = Answer(answer) if isinstance(answer, str) else answer
        if answer and asked.headers.get("If-None-Match", "absent") == answer.headers.get("ETag"):
            return Answer(status=304)
        return answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        answer = self.server.website.answer(Asked(self.path, self.headers))
        if answer is None:
            self.close_connection = True
            return
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(answer.status)
        for name, value in ({"Content-Type": answer.type} | framing | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [body] if isinstance(body, bytes) else body:
            self.wfile.write(chunk)

    def log_message(self, *arguments):
        pass


@contextmanager
def listening(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def serving():
    with listening(_Handler) as server:
        website = server.website = Website()
        website.host = f"127.0.0.1:{server.server_port}"
        website.url = f"http://{website.host}"
        try:
            yield website
        finally:
            website.stopping.set()
