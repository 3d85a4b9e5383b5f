"""Each file in `formats` is the dump of a small library, as the release with that format left it."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.fakes import WordEmbedder
from wellread import User


def row_counts(home):
    with closing(sqlite3.connect(home / "catalog.sqlite")) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {
            name: count
            for name in names
            if (count := db.execute(f"SELECT count(*) FROM {name}").fetchone()[0])
        }


@pytest.mark.parametrize(
    "dump", sorted(Path(__file__).with_name("formats").glob("*.sql")), ids=lambda p: p.stem
)
def test_a_library_of_an_earlier_format_opens_whole(dump, open_library, tmp_path):
    (home := tmp_path / "home").mkdir()
    with closing(sqlite3.connect(home / "catalog.sqlite")) as db:
        db.executescript(dump.read_text())
    before, ann = row_counts(home), User("ann", "staff")
    library = open_library(embedder=WordEmbedder(dimensions=16))
    assert row_counts(home) == before
    assert "4417" in library.resume(library.sessions(user=ann)[0].answers[0], user=ann).text
    assert "9000" in library.ask("What is the gate code?", user=ann).text
    assert library.search("gate", user=User("guest")) == []
    assert library.show("file:///docs/prices.csv").tables[0].rows == 2
    assert [each.question for each in library.stale()] == ["What is the gate code?"]
