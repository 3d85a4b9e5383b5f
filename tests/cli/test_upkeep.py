"""The commands of upkeep and learning, each in a process of its own, with the real small models."""

import pytest

from tests.cli.running import as_json, wellread

pytestmark = pytest.mark.models

POOL = "# Connection pool\n\n## Size\n\nThe pool holds 8 connections by default.\n"
SIZE = "How many connections does the pool hold?"


@pytest.fixture
def docs(folder, monkeypatch):
    monkeypatch.setenv("WELLREAD_MODEL", "none")
    as_json("add", path := folder({"pool.md": POOL}))
    return path


def test_a_change_is_shown_with_the_answer_that_it_undid_and_the_gap_that_it_closed(docs):
    answer = as_json("ask", SIZE)
    assert as_json("ask", "When do the backups run?")["status"] == "unknown"
    (docs / "pool.md").write_text(POOL.replace("8", "16"))
    (docs / "backups.md").write_text("# Backups\n\nThe backups run every night at 02:00.\n")
    assert "wellread stale" in wellread("refresh").stderr
    assert "1 added, 1 changed" in (shown := wellread("changes").stdout) and "~ Size" in shown
    stale = wellread("stale").stdout
    assert answer["id"][:8] in stale and "- The pool holds 8" in stale and "+ The pool holds 16" in stale
    assert [each["kind"] for each in as_json("tend")["goals"]] == ["fill"]
    assert "When do the backups run?" in wellread("goals").stdout
    assert [each["closed"] for each in as_json("gaps")["gaps"]] == [True]


def test_a_correction_holds_in_the_next_process_until_it_is_forgotten(docs):
    rating = "--rating", 1, "--comment", "No, the pool holds 32 connections."
    correction = as_json("feedback", as_json("ask", SIZE)["id"][:8], *rating)["correction"]
    assert "32 connections" in as_json("ask", SIZE)["text"]
    assert "32 connections" in wellread("memory").stdout
    assert as_json("memory", "forget", correction["id"]) == {"memories": []}
    assert "32" not in as_json("ask", SIZE)["text"]
