"""A model hub on loopback, which speaks as much of the protocol as downloads need."""

import hashlib
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "c0ffee" + "0" * 34


class MockHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.models = {}
        """Each model's files, by name, or the HTTP status with which it is refused."""
        self.requests = []
        self.tells_sizes = True
        self.halfway = threading.Event()
        self.may_finish = threading.Event()
        self.may_finish.set()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def downloads(self, name):
        return sum(method == "GET" and path.endswith(f"/{name}") for method, path in self.requests)


@contextmanager
def serving_hub(monkeypatch, downloads):
    """Point this process and its children at a new hub, and at an empty download cache."""
    with MockHub() as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(downloads))
        try:
            yield hub
        finally:
            hub.may_finish.set()
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append((self.command, path))
        model, _, rest = path.removeprefix("/api/models").lstrip("/").partition("/resolve/")
        name = rest.partition("/")[2]
        files = self.server.models.get(model, 404)
        if isinstance(files, int):
            self._send(files, b"{}")
        elif name:
            self._send_file(files[name])
        else:
            sizes = {
                name: len(content) if self.server.tells_sizes else None for name, content in files.items()
            }
            siblings = [{"rfilename": name, "size": size} for name, size in sizes.items()]
            self._send(200, json.dumps({"id": model, "sha": COMMIT, "siblings": siblings}).encode())

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_):
        """Keep the test's output clean."""

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def _send_file(self, content):
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(content[: len(content) // 2])
                self.server.halfway.set()
                self.server.may_finish.wait()
                self.wfile.write(content[len(content) // 2 :])
