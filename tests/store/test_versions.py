import pytest

from wellread import NotFound

pytestmark = pytest.mark.backends


def stored_versions(library):
    with library._catalog.read() as db:
        return dict(db.exec_driver_sql("SELECT id, markdown FROM versions ORDER BY id").all())


def test_old_versions_go_but_for_the_recent_and_the_cited(open_library, folder):
    library = open_library(keep_versions=1)
    library.add(folder({"a.md": "Hello.\n\nThe gate code is 1000."}))
    [citation] = library.ask("What is the gate code?").citations
    for code in (2000, 3000, 4000):
        library.add(folder({"a.md": f"The gate code is {code}."}))
    versions = stored_versions(library)
    assert [text[-5:-1] for text in versions.values()] == ["1000", "3000", "4000"]
    assert versions[citation.pin.version][citation.pin.start : citation.pin.end] == citation.quote


def test_remove_leaves_no_trace_of_the_text_in_any_file(library, folder):
    secret = folder({"a.md": "The gate code is xyzzyold.", "b.md": "The vault code is xyzzygone."}, "secret")
    library.add(secret, folder({f"{n}.md": f"The kitchen code {n} is on the door." for n in range(30)}))
    quoting = library.ask("What is the gate code?")
    other = library.ask("What is kitchen code 7 of the gate?")
    (secret / "b.md").unlink()
    library.add(folder({"a.md": "The gate code is xyzzynew."}, "secret"))

    assert library.remove(secret) == 1
    assert [
        path.name for path in library.home.rglob("*") if path.is_file() and b"xyzzy" in path.read_bytes()
    ] == []
    with pytest.raises(NotFound):
        library.resume(quoting.id)
    assert library.resume(other.id) == other


def test_a_document_goes_with_the_last_source_that_holds_it(library, folder):
    root = folder({"sub/a.md": "A horse."})
    library.add(root, root / "sub")
    assert library.status().documents == 1
    assert len(library.show(root / "sub/a.md").sources) == 2
    assert library.remove(root) == 0
    assert library.search("horse")
    assert library.remove(root / "sub") == 1
    assert stored_versions(library) == {}


def test_a_change_seen_through_one_source_does_not_hide_its_undoing_from_another(library, folder):
    root = folder({"sub/a.md": "A horse."})
    library.add(root, root / "sub")
    folder({"sub/a.md": "A zebra."})
    library.add(root / "sub")
    library.add(folder({"sub/a.md": "A horse."}))
    assert library.show(root / "sub/a.md").markdown == "A horse."


def test_a_source_that_no_longer_holds_a_document_does_not_save_it_from_removal(library, folder):
    root = folder({"hr/a.md": "Alice earns a lot.", "b.md": "A picnic."})
    library.add(root / "hr", root)
    library.add(root, exclude="hr")
    assert library.remove(root / "hr") == 1
    assert list(stored_versions(library).values()) == ["A picnic."]


def test_show_takes_the_place_that_a_citation_prints(library, folder):
    root = folder({"a.md": "# Backups\n\nDaily.", "rows.jsonl": '{"id": "x 7", "text": "A row."}'})
    library.add(root)
    assert library.show(f"{root}/a.md#backups").title == "Backups"
    assert library.show(f"{root}/rows.jsonl#id=x 7").record_id == "x 7"
