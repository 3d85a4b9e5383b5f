import sqlite3
from contextlib import closing

import pytest

from tests.cli.running import as_json, imported_by, wellread


@pytest.fixture
def docs(folder):
    return folder({"kettle.md": "# Kettle\n\nTo remove limescale, fill it with vinegar."})


def test_context_lines_without_a_model_are_wrong_usage(docs):
    for command in (["add", docs], ["reindex"]):
        done = wellread(*command, "--context-lines", "--model", "none")
        assert done.returncode == 2
        assert "need a chat model" in done.stderr


@pytest.mark.models
def test_a_real_model_writes_a_line_once(docs, tmp_path, monkeypatch):
    monkeypatch.setenv("WELLREAD_CONTEXT_LINES", "true")
    assert as_json("add", docs, "--no-context-lines", "--model", "none")["added"] == 1
    model = ("--model", "local:HuggingFaceTB/SmolLM2-135M-Instruct")
    assert as_json("add", docs, *model)["embedded"] == 1
    with closing(sqlite3.connect(tmp_path / "home/catalog.sqlite")) as db:
        [(line,)] = db.execute("SELECT context_line FROM passages")
    assert line
    assert not imported_by("add", docs, *model) & {"xllamacpp", "onnxruntime", "tokenizers"}


def test_the_embedder_flag_names_the_embedder(docs, tmp_path):
    for command in (["add", docs], ["reindex"]):
        done = wellread(*command, "--embedder", tmp_path / "no-such-embedder")
        assert done.returncode
        assert "no-such-embedder" in "".join(done.stderr.split())
