"""The command as a user runs it, with the real embedder and reranker."""

import json
import socket

import pytest

from tests.cli.running import as_json, imported_by, wellread
from wellread import Library

pytestmark = pytest.mark.models

MODELS = {"onnxruntime", "onnx", "tokenizers", "huggingface_hub", "xllamacpp"}
KETTLE = """# Kettle

## Descaling

To remove limescale, fill the kettle with vinegar and leave it for 45 minutes.

## Warranty

The warranty lasts three years. Quote [bold]:smile:[/nothing] and List<T> when you call.
"""


@pytest.fixture
def docs(folder):
    return folder({"kettle.md": KETTLE, "bread.txt": "Bread needs flour, water and salt."})


@pytest.fixture
def added(docs):
    with Library() as library:
        library.add(docs)
    return docs


def test_help_imports_no_heavy_library():
    imported = imported_by("--help")
    assert "typer" in imported
    assert not imported & (MODELS | {"numpy", "sqlalchemy", "alembic", "tantivy", "pydantic", "httpx2"})


def test_a_second_add_loads_no_model(docs):
    assert {"onnxruntime", "tokenizers"} <= imported_by("add", docs)
    assert not imported_by("add", docs) & MODELS


def test_each_command_prints_its_json(docs):
    report = as_json("add", docs, "--group", "staff")
    assert report.items() >= {"added": 2, "updated": 0, "failed": [], "passages": 3, "embedded": 3}.items()
    status = as_json("status")
    assert (status["documents"], status["state"], status["sources"][0]["groups"]) == (2, "IDLE", ["staff"])
    [hit] = as_json("search", "chalky deposits", "-k", 1)["hits"]
    assert (hit["heading"], hit["record_id"]) == ("Descaling", None)
    assert as_json("show", hit["uri"])["markdown"] == KETTLE
    assert as_json("reindex", "--passage-tokens", 64)["embedded"] == 0
    assert as_json("doctor")["ok"]
    assert as_json("remove", docs) == {"removed": 2}


def test_one_command_reads_a_site_and_answers_in_quotes(folder, serve_folder):
    page = '<title>Kettle</title><h2 id="w">Warranty</h2><p>The warranty lasts three years.</p>'
    url, _ = serve_folder(
        folder({"index.html": '<p>Welcome. See <a href="k.html">kettles</a>.</p>', "k.html": page})
    )
    answer = as_json("ask", "--from", url, "--model", "none", "How long is the guarantee?")
    assert (answer["status"], answer["text"]) == ("answered", "The warranty lasts three years. [1]")
    assert answer["citations"][0]["uri"] == f"{url}k.html#w"


def test_a_real_chat_model_runs_in_the_process(added):
    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    answer = as_json("ask", "--model", model, "How long should the vinegar stay in the kettle?")
    assert (answer["model"], answer["usage"]["model_calls"]) == (model, 1)
    assert answer["usage"]["completion_tokens"] > 0
    assert answer["citations"]
    assert all(citation["quote"] in KETTLE for citation in answer["citations"])


def test_doctor_fails_a_model_that_cannot_be_had_but_not_one_still_to_be_fetched(monkeypatch, tmp_path):
    monkeypatch.setenv("WELLREAD_EMBEDDER", "someone/not-fetched-yet")
    monkeypatch.setenv("WELLREAD_RERANKER", str(tmp_path / "nothing"))
    assert [check["name"] for check in as_json("doctor", status=1)["checks"] if not check["ok"]] == [
        "reranker"
    ]


def test_not_knowing_is_no_failure(added):
    assert as_json("ask", "--model", "none", "who won the football match?")["status"] == "unknown"


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_a_documents_text_stays_text_on_the_screen(added, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    monkeypatch.setenv("COLUMNS", "200")
    shown = wellread("ask", "--model", "none", "What do I quote when I call about the warranty?").stdout
    assert "[bold]:smile:[/nothing] and List<T>" in shown
    assert "kettle.md#warranty" in shown


def test_a_batch_answers_each_line_in_order_and_goes_past_a_bad_one(added):
    lines = '\ufeff{"text": "flour"}\r\n\nnot json\n{"text": "vinegar"}'
    done = wellread("search", "--batch", "-", "-k", 1, input=lines, encoding="utf-8")
    bread, bad, kettle = map(json.loads, done.stdout.splitlines())
    assert (bread["hits"][0]["title"], kettle["hits"][0]["title"]) == ("bread", "Kettle")
    assert (bad["error"][:7], done.returncode) == ("Line 3:", 1)


def test_a_bad_file_is_listed_and_the_rest_are_read(docs, folder):
    folder({"junk.md": bytes(range(256)) * 8})
    done = wellread("add", docs)
    assert (done.returncode, "2 added" in done.stdout, "junk.md" in done.stdout) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["add", "no-such-folder"], 1, "does not exist"),
        (["ask", "--from", "no-such-folder", "Why?"], 1, "does not exist"),
        (["add", "empty"], 1, "it is empty"),
        (["remove", "empty"], 1, "wellread status"),
        (["show", "nothing.md"], 1, "no document"),
        (["search", "--batch", "nothing.jsonl"], 1, "check the path"),
        (["ask"], 2, "a question"),
        (["ask", "--model", "gpt", "Why?"], 2, "local:"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, status, message):
    (tmp_path / "empty").mkdir()
    done = wellread(*arguments, cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (status, "")
    assert message in line


def test_an_unreachable_site_gets_one_line_and_a_report():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        done = wellread("add", url, "--json")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert json.loads(done.stdout)["failed"][0]["uri"] == url
