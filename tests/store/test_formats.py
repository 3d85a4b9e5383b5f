"""Each file in `formats` is the dump of a small library, as the release with that format left it."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.fakes import WordEmbedder
from wellread import User
from wellread.store.schema import FORMAT_VERSION

DUMPS = sorted(Path(__file__).with_name("formats").glob("*.sql"))


def restored(dump, home):
    """Returns how many rows each table has."""
    home.mkdir()
    with closing(sqlite3.connect(home / "catalog.sqlite")) as db:
        db.executescript(dump.read_text())
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        counts = {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    return {name: count for name, count in counts.items() if name not in ("sqlite_sequence", "properties")}


def check_whole(library, counts):
    with library._catalog.read() as db:
        assert {
            name: db.exec_driver_sql(f"SELECT count(*) FROM {name}").scalar() for name in counts
        } == counts
    ann = User("ann", "staff")
    assert all(check.ok for check in library.doctor()[:4])
    assert "4417" in library.resume(library.sessions(user=ann)[0].answers[0], user=ann).text
    assert "9000" in library.ask("What is the gate code?", user=ann).text
    assert library.search("gate", user=User("guest")) == []
    assert library.show("file:///docs/prices.csv").tables[0].rows == 2
    assert [each.question for each in library.stale()] == ["What is the gate code?"]
    assert len(library.memories(user=ann)) == counts["memories"]
    for listed in (library.tokens, library.lessons, library.skills, library.alerts):
        assert len(listed()) == counts.get(listed.__name__, 0)


def test_each_format_has_its_library():
    assert {int(dump.stem) for dump in DUMPS} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.backends("sqlite")
@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_library_of_any_format_opens_whole(dump, open_library, tmp_path):
    counts = restored(dump, tmp_path / "home")
    check_whole(open_library(embedder=WordEmbedder(dimensions=16)), counts)


@pytest.mark.backends
@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_an_archive_of_any_format_is_imported_whole(dump, open_library, tmp_path):
    counts = restored(dump, tmp_path / "old")
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        manifest = {"layout": 1, "format": int(dump.stem), "id": "a", "made_at": "2026-12-29T12:00:00+00:00"}
        archive.writestr("wellread.json", json.dumps(manifest))
        archive.write(tmp_path / "old/catalog.sqlite", "catalog.sqlite")
    (library := open_library(embedder=WordEmbedder(dimensions=16))).import_archive(tmp_path / "old.zip")
    check_whole(library, counts)
