"""Fifty clients search and ask on loopback, while the Pydantic AI docs are refreshed to and fro. Linux.

python benchmarks/serving.py DATA [--clients 50] [--seconds 30] [--rounds 4] [--model none]

First they only search, beside the library's own best rate from 1, 2 or 4 threads. Then each also asks, rates
and remembers, for as many refreshes as there are rounds. At the end the server is killed, and each write that
it acknowledged is sought in the library. The clients share the machine with the server.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx2
from refresh import put, questions, rows

from wellread import Library

ASKS_IN = 4  # one request in so many


class Crowd:
    def __init__(self, url: str, tokens: list[str]) -> None:
        self.admin, *self.clients = (
            httpx2.AsyncClient(base_url=url, headers={"Authorization": f"Bearer {each}"}, timeout=600)
            for each in tokens
        )
        self.statuses, self.waits = Counter[int](), list[float]()
        self.answers, self.rated, self.memories = set[str](), set[str](), set[int]()
        self._questions, self._turns = cycle(questions()), count()

    async def during(
        self, work: Awaitable[None], turn: Callable[[httpx2.AsyncClient], Awaitable[None]]
    ) -> None:
        async def keep_on(
            client: httpx2.AsyncClient, act: Callable[[httpx2.AsyncClient], Awaitable[None]]
        ) -> None:
            while not task.done():
                await act(client)

        task = asyncio.ensure_future(work)
        await asyncio.gather(task, keep_on(self.admin, self.probe), *(keep_on(e, turn) for e in self.clients))

    async def search(self, client: httpx2.AsyncClient) -> None:
        await self._post(client, "/v1/search", query=next(self._questions))

    async def search_or_ask(self, client: httpx2.AsyncClient) -> None:
        if (turn := next(self._turns)) % ASKS_IN:
            await self.search(client)
        elif answer := await self._post(client, "/v1/query", question=next(self._questions)):
            self.answers.add(answer["id"])
            if await self._post(client, f"/v1/answers/{answer['id']}/feedback", rating=3):
                self.rated.add(answer["id"])
            if memory := await self._post(client, "/v1/memory", text=f"Ticket T{turn} is mine."):
                self.memories.add(memory["id"])

    async def probe(self, client: httpx2.AsyncClient) -> None:
        started = time.perf_counter()
        self.statuses[(await client.get("/healthz")).status_code] += 1
        self.waits.append(time.perf_counter() - started)
        await asyncio.sleep(1)

    async def refresh(self) -> None:
        job = await self._post(self.admin, "/v1/sources/refresh")
        while job["status"] in ("queued", "running"):
            await asyncio.sleep(1)
            job = (await self.admin.get(f"/v1/jobs/{job['id']}")).json()
        assert job["status"] == "done", job

    async def _post(self, client: httpx2.AsyncClient, path: str, **body: object) -> dict:
        reply = await client.post(path, json=body)
        self.statuses[reply.status_code] += 1
        if reply.status_code == 503:
            await asyncio.sleep(int(reply.headers["Retry-After"]))
        return reply.json() if reply.is_success else {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--model", default="none")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        put(options.data / "pydantic-ai-docs/new", docs := Path(scratch, "docs"))
        with Library(home := Path(scratch, "home")) as library:
            library.add(docs)
            tokens = [library.create_token("admin", role="admin")]
            tokens += [library.create_token(f"user{n}") for n in range(options.clients)]
            own = max(rate_of(library, threads, options.seconds / 3) for threads in (1, 2, 4))
        command = [
            "-m",
            "wellread",
            "serve",
            "--home",
            home,
            "--port",
            "0",
            "--model",
            options.model,
            "--json",
        ]
        # Without upkeep of its own, it leaves each change of the folder to the refresh that is timed.
        with subprocess.Popen([sys.executable, *command, "--no-tend"], stdout=subprocess.PIPE) as server:
            try:
                crowd = Crowd(json.loads(server.stdout.readline())["url"], tokens)
                asyncio.run(load(crowd, server.pid, docs, own, options))
            finally:
                server.kill()
        with Library(home) as library:
            for name, acknowledged, stored in (
                ("answers", crowd.answers, "SELECT id FROM runs WHERE status != 'running'"),
                ("ratings", crowd.rated, "SELECT run_id FROM feedback"),
                ("memories", crowd.memories, "SELECT id FROM memories"),
            ):
                lost = acknowledged - {each for (each,) in rows(library, stored)}
                print(f"{name}: {len(acknowledged)} acknowledged, {len(lost)} lost")
            again = library.refresh()
            print(f"documents that the last refresh left out: {again.added + again.updated + again.removed}")


def rate_of(library: Library, threads: int, seconds: float) -> float:
    def search_on() -> int:
        return next(n for n in count() if time.perf_counter() > until or not library.search(next(asked)))

    asked = cycle(questions())
    library.search(next(asked))
    until = (started := time.perf_counter()) + seconds
    with ThreadPoolExecutor(threads) as pool:
        done = sum(each.result() for each in [pool.submit(search_on) for _ in range(threads)])
    return done / (time.perf_counter() - started)


async def load(crowd: Crowd, pid: int, docs: Path, own: float, options: argparse.Namespace) -> None:
    await crowd.search(crowd.admin)
    started = time.perf_counter()
    await crowd.during(asyncio.sleep(options.seconds), crowd.search)
    rate = (crowd.statuses[200] - len(crowd.waits) - 1) / (time.perf_counter() - started)
    print(f"searches a second: {rate:.1f}, the library's own {own:.1f}; ratio {rate / own:.2f}", flush=True)
    for edition, _ in zip(cycle(["old", "new"]), range(options.rounds)):
        put(options.data / "pydantic-ai-docs" / edition, docs)
        started = time.perf_counter()
        await crowd.during(crowd.refresh(), crowd.search_or_ask)
        resident = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        print(f"to {edition} in {time.perf_counter() - started:.0f} s: {resident / 2**20:.0f} MB", flush=True)
    print("statuses:", dict(crowd.statuses))
    print(
        f"health checks: median {1000 * median(crowd.waits):.0f} ms, longest {1000 * max(crowd.waits):.0f} ms"
    )


if __name__ == "__main__":
    main()
