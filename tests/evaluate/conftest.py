import json

import pytest


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("WELLREAD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def beir_folder(folder):
    """Writes documents and queries, each by id, and judgements as the text of a file."""

    def write(documents, queries, qrels, name="set"):
        files = {
            "corpus.jsonl": json_lines({"_id": key, "text": text} for key, text in documents.items()),
            "queries.jsonl": json_lines({"_id": key, "text": text} for key, text in queries.items()),
            "qrels/test.tsv": qrels,
        }
        return folder(files, name)

    return write
