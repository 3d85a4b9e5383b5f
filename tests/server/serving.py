import json
import time

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

LEAVE = "How many days of annual leave do staff get?"
PATIENCE = 30  # seconds; nothing should take so long


class Running:
    def __init__(self, library, server, closing):
        self.library, self.server, self.url, self._closing = library, server, server.url, closing
        self.http = self.client()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx2.Client(base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False)
        return self._closing.enter_context(client)

    def signed_in(self, name, **rights):
        return self.client(self.library.create_token(name, **rights))


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json()


def refusal(reply, status):
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json"), (
        reply.text
    )
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def ask(http, question=LEAVE, **more):
    return ok(http.post("/v1/query", json={"question": question, **more}))


def events(reply):
    """Each server-sent event's name and data."""
    name = None
    for line in reply.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


def eventually(look):
    until = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < until
        time.sleep(0.02)
    return seen


def finished(http, reply):
    """The job that a reply began, once it is over."""
    assert reply.status_code == 202, reply.text

    def look():
        job = ok(http.get(f"/v1/jobs/{reply.json()['id']}"))
        return job if job["status"] not in ("queued", "running") else None

    return eventually(look)


def operations(http):
    return {
        (method.upper(), path)
        for path, its in ok(http.get("/openapi.json"))["paths"].items()
        for method in its
    }


def over_mcp(running, token, use):
    async def connect():
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http,
            Client(streamable_http_client(f"{running.url}/mcp", http_client=http)) as client,
        ):
            return await use(client)

    return anyio.run(connect)
