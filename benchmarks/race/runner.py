"""One contender at work: its process, and the servers that it alone uses."""

import secrets
import shutil
import socket
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from .contenders.protocol import Setup
from .entrants import ENTRANTS, PAPER, WELLREAD
from .environments import python_of
from .journal import Entry
from .processes import Process


class Runner(ExitStack):
    """Peers do not share a chat server, in whose cache each would find the others' prompts."""

    def __init__(self, name: str, work: Path, *, offline: bool) -> None:
        super().__init__()
        self.home = work / "indexes" / name
        self._name, self._work, self._offline = name, work, offline
        self._key, (self._chat_port, self._encoders_port) = secrets.token_hex(), _free_ports()
        self._processes: list[Process] = []
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir(parents=True)
        (work / "logs").mkdir(exist_ok=True)

    def start(self, model: str) -> None:
        urls = (f"http://127.0.0.1:{port}/v1" for port in (self._chat_port, self._encoders_port))
        setup = Setup(str(self.home), model, *urls, self._key)
        self.contender = self._launch(self._name, f"contenders.{self._name}", asdict(setup))
        if ENTRANTS[self._name].served_encoders:
            self._launch(PAPER, "servers.encoders", {"port": self._encoders_port})
        for process in self._processes:
            process.receive()

    def race_from_cold(self, model: str, weights: str, corpus: Path, question: str) -> Entry:
        """From starting its process to its first ordinary answer."""
        started = time.perf_counter()
        self.start(model)
        ingest = self.call("ingest", str(corpus))["seconds"]
        ingested = time.perf_counter() - started
        if self._name != WELLREAD:
            given = {"weights": weights, "port": self._chat_port, "key": self._key}
            self._launch(WELLREAD, "servers.chat", given).receive()
        reply = self.call("answer", question, False)
        answered = time.perf_counter() - started
        return reply | {"ingest": ingest, "until_ingested": ingested, "until_answered": answered}

    def call(self, method: str, *arguments: object) -> Entry:
        self.contender.send([method, *arguments])
        return self.contender.receive() | {"peak_mb": sum(each.peak_mb() for each in self._processes)}

    def _launch(self, environment: str, module: str, given: object) -> Process:
        log = self._work / "logs" / f"{self._name}.log"
        process = Process(python_of(environment, self._work), module, given, log, offline=self._offline)
        self.callback(process.close)
        self._processes.append(process)
        return process


def _free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]
