"""A reader's folder and library, with all the files that the examples name."""

import json
import re
import shutil
import signal
import socket
import threading
from functools import partialmethod
from pathlib import Path

import openpyxl
import pytest

from tests.agent.office import step, use
from tests.docs.pages import block
from tests.docs.terminal import Terminal
from tests.fakes import ScriptedModel, WordEmbedder, WordReranker
from wellread import Library
from wellread.cli import output
from wellread.encoders.checker import NoChecker

FILES = {
    "handbook/ports.md": "# Ports\n\nPorts 443 and 8080 must be open in the firewall. The default port is "
    "8080. Any other port can stay closed, and a proxy may stand in front of the server if it needs TLS.\n",
    "handbook/keys.md": "# Signing key\n\nTo rotate the signing key, run `keys rotate`. To revoke the "
    "signing key, run `keys revoke`.\n",
    "handbook/expenses.md": "# Expenses\n\nYour line manager approves expenses.\n",
    "handbook/backups.md": "# Backup and restore\n\n## Setting up backups\n\nSetting up backups takes one "
    "command, which copies the data to another disk every night. Each backup is kept for thirty days.\n\n"
    "## Restore\n\nTo restore a backup, stop the server and copy the data back from the other disk.\n",
    "handbook/kettle.md": "The kettle holds 2 litres.\n",
    "handbook/retry.md": "# ModelRetry\n\nRaise `ModelRetry` to try again. It also works under Temporal.\n",
    "handbook/temporal.md": "# Temporal\n\nA run on Temporal outlives a crash, and a `ModelRetry` too.\n",
    "docs/library.md": "# The library\n\nTo back up a library, run `wellread export`.\n\nTo change the "
    "embedder, run `wellread reindex`.\n\nRemove will erase the documents of a source.\n",
    "hr/pay.md": "# Pay\n\nSalaries are paid on the last day of the month.\n",
    "site/index.html": "<title>Docs</title><main><h1>Docs</h1><p>Port 443 must be open.</p></main>",
    "site/guide/index.html": "<title>Guide</title><main><h1>Guide</h1><p>Install it first.</p></main>",
    "draft.md": "The kettle holds 5 litres. Ask Jane Doe.\n",
}
PRICES = [
    ("Product", "Region", "Price", "Q4 sales"),
    ("Kettle", "North", 30, 12),
    ("Toaster", "South", 45, 7),
]
REPLIES = {
    r"(?s)stock_level\(sku\).*KT-2.*Result: ": step("answer"),
    r"stock_level\(sku\)": step("stock_level", sku="KT-2"),
    r"(?s)\bsteps\b.*Acme bought": json.dumps({"steps": [use("search", query="What did Acme buy?")]}),
    "Fjord": """SELECT "Q4 revenue" FROM revenue WHERE Company = 'Fjord'""",
    "SELECT": "SELECT Product FROM prices ORDER BY Price DESC LIMIT 1",
    "": "I don't know.",
}


class KeyedModel(ScriptedModel):
    """Gives the reply of the first pattern that is in the prompt."""

    def stream(self, messages, max_tokens, **options):
        prompt = "\n".join(message.content for message in messages)
        reply = next(reply for pattern, reply in REPLIES.items() if re.search(pattern, prompt))
        return ScriptedModel(reply).stream(messages, max_tokens, **options)


@pytest.fixture
def _only_loopback(monkeypatch):
    """A new example that names a real host fails, and contacts nothing."""
    look_up = socket.getaddrinfo

    def on_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"An example would contact {host}; see _ELSEWHERE in terminal.py.")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)


@pytest.fixture
def _stand_ins(monkeypatch, tagger):
    """As `open_library` has them, but each under the name that the example gives."""

    def chat(spec, *_):
        return None if spec == "none" else KeyedModel(name=spec)

    for name, stand_in in {
        "library.parts.open_embedder": lambda settings, *_: WordEmbedder(settings.embedder),
        "library.parts.open_reranker": lambda *_: WordReranker(),
        "library.parts.open_reader": lambda *_: None,
        "library.parts.open_checker": lambda *_: NoChecker(),
        "library.parts.open_tagger": lambda *_: tagger,
        "library.parts.open_chat_model": chat,
        "evaluate.models.open_tagger": lambda *_: tagger,
        "evaluate.models.open_chat_model": chat,
    }.items():
        monkeypatch.setattr(f"wellread.{name}", stand_in)


@pytest.fixture
def _impatient(monkeypatch):
    """Stops `serve` and `tend --watch` as soon as they have started."""
    notice, handler, stop = output.notice, signal.getsignal(signal.SIGTERM), threading.Event()

    def stopping(text, *style):
        notice(text, *style)
        if text.startswith("Serving at"):
            signal.raise_signal(signal.SIGTERM)

    stop.set()
    monkeypatch.setattr(output, "notice", stopping)
    monkeypatch.setattr("wellread.cli.serving._log_only_faults", lambda: None)
    monkeypatch.setattr(Library, "watch", partialmethod(Library.watch, stop=stop))
    yield
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    return tmp_path_factory.mktemp("desk")


@pytest.fixture
def terminal(monkeypatch, desk, serve_folder, _stand_ins, _impatient):
    """The library holds the handbook, and has given one answer.

    It is built once and put back for each test, in the same place, since its sources are paths.
    """
    work, saved = desk / "work", desk / "saved"
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(saved, work) if saved.exists() else work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("WELLREAD_HOME", str(work / "home"))
    monkeypatch.setenv("WELLREAD_CACHE", str(work / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(work / "downloads"))
    monkeypatch.setenv("WELLREAD_OCR", "never")
    if not saved.exists():
        _furnish()
        shutil.copytree(work, saved)
    return Terminal(monkeypatch, serve_folder(work / "site")[0], Path("answer-id").read_text())


def _furnish():
    questions = block("evaluation.md#your-own-questions", "json").text
    for name, text in (FILES | {"questions.jsonl": questions}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    workbook = openpyxl.Workbook()
    for row in PRICES:
        workbook.active.append(row)
    workbook.save("prices.xlsx")
    with Library() as library:
        library.add("handbook")
        Path("answer-id").write_text(library.ask("Which ports must be open?").id)
