import json
import re
import threading
import zipfile

import pytest
from sqlalchemy import select

from tests.fakes import WordEmbedder
from wellread import NotFound, StorageError, UsageError, User
from wellread.store import schema

pytestmark = pytest.mark.backends

ANN = User("ann", "staff")
FILES = {
    "gate.md": "# Gate\n\nThe gate code is 4417. See [prices](prices.csv).",
    "prices.csv": "item,price\nkey,4.5\nlock,12\n",
    "Ünï 😀.md": "Zebras graze at dawn.",
}


def rows(library):
    with library._catalog.read() as db:
        found = {
            name: sorted(map(repr, db.execute(select(table))))
            for name, table in schema.metadata.tables.items()
        }
    return found | {
        "properties": [each for each in found["properties"] if not re.search("imported|scopes", each)]
    }


@pytest.fixture
def used(library, folder):
    library.add(folder(FILES), groups="staff")
    library.add(folder({"gate.md": FILES["gate.md"].replace("4417", "9000")}))
    library.feedback(library.ask("What is the gate code?", session="s", user=ANN).id, rating=5, user=ANN)
    library.ask("Who won the cup in 1966?")
    library.remember("I work nights.", user=ANN)
    library.tend()
    return library


@pytest.fixture
def archive(used, tmp_path):
    used.export(path := tmp_path / "backup.zip")
    return path


@pytest.fixture(params=["sqlite", "postgres"])
def other(request, open_library):
    db = request.getfixturevalue("new_database")() if request.param == "postgres" else None
    return open_library(home="other", db=db)


def test_every_row_arrives_in_either_kind_of_catalog(used, other, tmp_path):
    used.create_token("ann", groups="staff")
    exported = used.export(tmp_path / "backup.zip")
    assert (exported.sources, exported.documents, exported.answers) == (1, 3, 2)
    assert other.import_archive(tmp_path / "backup.zip") == exported
    assert rows(other) == rows(used)
    for mode in ("keyword", "vector"):
        assert "9000" in other.search("gate code", mode=mode, user=ANN)[0].text
    assert other.search("gate code", user=User("guest")) == []
    assert all(check.ok for check in other.doctor()[:4])


def test_an_imported_library_goes_on_and_never_gives_an_id_twice(used, other, folder, tmp_path):
    used.add(gone := folder({"gone.md": "Soon gone."}, "gone"))
    version = used.show(gone / "gone.md").version
    used.remove(gone)
    used.export(tmp_path / "backup.zip")
    other.import_archive(tmp_path / "backup.zip")
    report = other.add(docs := folder({"new.md": "A horse."}))
    assert (report.added, report.unchanged, report.embedded) == (1, 3, 1)
    assert other.show(docs / "new.md").version > version
    assert other.search("horse", mode="vector")[0].text == "A horse."


def test_an_archive_made_during_writes_is_of_one_moment(library, open_library, folder, tmp_path):
    docs, stop = folder({f"{n}.md": f"# Page {n}\n\nRound 0." for n in range(10)}), threading.Event()
    library.add(docs)

    def keep_writing():
        for turn in range(1, 1000):
            library.add(folder({f"{n}.md": f"# Page {n}\n\n" + f"Round {turn}. " * 200 for n in range(10)}))
            if stop.is_set():
                return

    (writer := threading.Thread(target=keep_writing)).start()
    try:
        for n in range(3):
            library.export(tmp_path / f"{n}.zip")
    finally:
        stop.set()
        writer.join()
    for n in range(3):
        copy = open_library(home=f"copy-{n}", db=None)
        assert copy.import_archive(tmp_path / f"{n}.zip").documents == 10
        assert copy.doctor()[0].ok
        for page in range(10):
            [hit] = copy.search("round", k=1, mode="keyword", paths=f"{page}.md")
            assert hit.text[-30:] in copy.show(hit.uri).markdown


def test_a_library_in_use_is_never_written_over(archive, open_library, folder):
    (other := open_library(home="other")).add(folder({"mine.md": "Mine."}, "mine"))
    before = rows(other)
    with pytest.raises(UsageError, match=r"not empty.*--home"):
        other.import_archive(archive)
    assert rows(other) == before


def test_importing_again_changes_nothing_until_the_library_has_moved_on(archive, open_library, folder):
    other = open_library(home="other")
    assert other.import_archive(archive) == other.import_archive(archive)
    other.add(folder({"mine.md": "Mine."}, "mine"))
    with pytest.raises(UsageError, match="not empty"):
        other.import_archive(archive)


def rewritten(archive, changed=(), **facts):
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()} | dict(changed)
    members["wellread.json"] = json.dumps(json.loads(members["wellread.json"]) | facts)
    with zipfile.ZipFile(archive, "w") as new:
        for name, content in members.items():
            new.writestr(name, content)


def test_a_bad_archive_is_named_and_nothing_is_imported(archive, open_library):
    other, whole = open_library(home="other"), archive.read_bytes()
    middle = len(whole) // 2
    for content, said in (
        (b"", "not a whole wellread archive"),
        (whole[:middle], "not a whole wellread archive"),
        (whole[:middle] + bytes(64) + whole[middle + 64 :], "is damaged"),
    ):
        archive.write_bytes(content)
        with pytest.raises((UsageError, StorageError), match=said):
            other.import_archive(archive)
    for newer in ({"layout": 99, "more": 1}, {"format": 99}):
        archive.write_bytes(whole)
        rewritten(archive, **newer)
        with pytest.raises(StorageError, match="newer wellread"):
            other.import_archive(archive)
    with pytest.raises(NotFound):
        other.import_archive(archive.with_name("absent.zip"))
    assert other.status().documents == 0 and not (other.home / ".importing").exists()


def test_an_export_replaces_only_an_archive_and_never_with_nothing(used, archive, open_library, tmp_path):
    assert archive.stat().st_mode & 0o777 == 0o600
    used.export(archive)
    (notes := tmp_path / "notes.txt").write_text("Mine.")
    for path in (notes, tmp_path):
        with pytest.raises(UsageError, match="not a wellread archive"):
            used.export(path)
    whole = archive.read_bytes()
    (wrong := open_library(home="wrong")).create_token("al")
    with pytest.raises(StorageError, match="has no source"):
        wrong.export(archive)
    with pytest.raises(UsageError, match="goes after --db"):
        used.export("postgresql://ada:hunter2@db/a")
    with pytest.raises(StorageError, match="Cannot write"):
        used.export(tmp_path / "no such folder" / "backup.zip")
    assert (notes.read_text(), archive.read_bytes()) == ("Mine.", whole)
    assert not list(tmp_path.glob(".*"))


@pytest.mark.backends("sqlite")
def test_uploads_come_along_to_the_new_home_and_passwords_do_not(used, open_library, folder, tmp_path):
    sent = {"uploads/everyone/a b.md": "Sent in.", "uploads/everyone/stray.md": "Erased."}
    home = folder(sent | {".database-logins": "{}", "wellread.toml": ""}, "home")
    used.add(home / "uploads/everyone/a b.md")
    used.export(path := tmp_path / "backup.zip")
    assert set(zipfile.ZipFile(path).namelist()) == {
        "catalog.sqlite",
        "uploads/everyone/a b.md",
        "wellread.json",
    }
    (other := open_library(home="other")).import_archive(path)
    assert other.search("sent in")[0].uri == (moved := other.home / "uploads/everyone/a b.md").as_uri()
    assert other.refresh(moved).unchanged == 1


def test_a_damaged_library_does_not_take_the_place_of_its_backup(used, archive, tmp_path):
    whole = archive.read_bytes()
    with used._catalog.write() as db:
        db.exec_driver_sql("DELETE FROM passages WHERE document_id = 1")
    with pytest.raises(StorageError, match="is damaged; run `wellread doctor`"):
        used.export(archive)
    assert archive.read_bytes() == whole and used.export(tmp_path / "salvage.zip").documents == 3


@pytest.mark.parametrize("catalog", [b"", b"not a database " * 100])
def test_an_archive_without_a_sound_catalog_leaves_nothing_behind(archive, open_library, catalog):
    rewritten(archive, {"catalog.sqlite": catalog, "uploads/everyone/a.md": b"Sent in."})
    with pytest.raises(StorageError, match=r"backup\.zip is damaged"):
        (other := open_library(home="other")).import_archive(archive)
    assert not (other.home / "uploads").exists()


def test_an_archive_of_another_embedder_is_kept_whole_and_says_so(archive, open_library):
    reports = []
    open_library(home="other", embedder=WordEmbedder("new"), on_progress=reports.append).import_archive(
        archive
    )
    assert "was embedded with words" in reports[-1].text
    assert "9000" in open_library(home="other").search("gate code", mode="vector")[0].text
