import json
import threading

import pytest

from tests.fakes import WordEmbedder
from wellread import ModelError, NotFound, Progress, SourceError

FIVE = "\n\n".join(f"## Part {n}\n\nText {n}." for n in range(5))


def counts(report):
    return report.added, report.updated, report.unchanged, report.removed


def test_adding_again_replaces_and_embeds_only_new_text(library, folder, embedder):
    docs = folder({"a.md": FIVE})
    first = library.add(docs)
    assert (counts(first), first.passages, first.embedded) == ((1, 0, 0, 0), 5, 5)

    embedder.counted = 0
    second = library.add(docs)
    assert (counts(second), second.embedded, embedder.counted) == ((0, 0, 1, 0), 0, 0)

    third = library.add(folder({"a.md": FIVE.replace("Text 3", "New 3")}))
    assert (counts(third), third.embedded, library.status().passages) == ((0, 1, 0, 0), 1, 5)
    library.add(folder({"a.md": "One."}))
    assert library.status().passages == 1


def test_a_deleted_or_emptied_file_leaves_the_library(library, folder):
    docs = folder({"a.md": "A horse.", "b.md": "A zebra.", "c.md": "A cow."})
    library.add(docs)
    (docs / "a.md").unlink()
    assert counts(library.add(folder({"b.md": ""}))) == (0, 0, 1, 2)
    assert [hit.text for hit in library.search("horse zebra cow")] == ["A cow."]
    with pytest.raises(NotFound):
        library.show(docs / "a.md")


def test_one_bad_file_stops_nothing_and_loses_nothing(library, folder):
    docs = folder(
        {"a.md": "A horse.", "b.md": "A zebra.", "c.txt": "ab\x00cd is fine, and so is the rest of it."}
    )
    assert library.add(docs).added == 3
    report = library.add(folder({"b.md": bytes(range(256)) * 8, "d.md": "A cow."}))
    assert ([failure.uri for failure in report.failed], report.added) == ([(docs / "b.md").as_uri()], 1)
    assert library.show(docs / "b.md").markdown == "A zebra."
    assert "\0" not in library.show(docs / "c.txt").markdown


def test_one_bad_source_stops_no_other(library, folder, tmp_path):
    report = library.add(tmp_path / "missing", folder({"a.md": "A horse."}))
    assert report.added == 1
    assert "does not exist" in report.failed[0].reason


@pytest.mark.parametrize("files", [{}, {"film.mp4": "x"}, {"empty.md": ""}, {".hidden.md": "x"}])
def test_a_folder_with_nothing_to_read_is_an_error_and_no_source(library, folder, files):
    with pytest.raises(SourceError, match="Nothing to read"):
        library.add(folder(files))
    assert library.status().sources == ()


def test_a_folder_found_empty_removes_nothing(library, folder):
    docs = folder({"a.md": "A horse."})
    library.add(docs)
    (docs / "a.md").unlink()
    with pytest.raises(SourceError):
        library.add(docs)
    [source] = library.status().sources
    assert (source.documents, source.finished) == (1, True)


def test_json_lines_rows_come_and_go_one_by_one(library, folder):
    def rows(ids, extra=""):
        lines = "".join(json.dumps({"_id": n, "text": f"Row r{n}."}) + "\n" for n in ids)
        return folder({"rows.jsonl": lines + extra}) / "rows.jsonl"

    assert library.add(rows(range(120))).added == 120
    assert counts(library.add(rows(range(1, 121)))) == (1, 0, 119, 1)
    [hit] = library.search("r77", mode="keyword")
    assert (hit.record_id, library.show(hit.uri).markdown) == ("77", "Row r77.")
    for _ in range(2):  # a broken row may be one that is stored, and is reported each time
        report = library.add(rows(range(1, 120), '{"_id": 120, "te'))
        assert (report.removed, len(report.failed)) == (0, 1)


def test_another_passage_size_cuts_the_stored_text_again(open_library, folder):
    docs = folder({"a.md": "A sentence of six words here. " * 30})
    open_library().add(docs)
    (docs / "a.md").unlink()
    library = open_library(passage_tokens=40, overlap_tokens=0)
    assert library.status().passages == 1
    assert library.reindex().passages == library.status().passages == 6


def test_keywords_are_searchable_before_any_vector_is_made(open_library, folder):
    release, read = threading.Event(), threading.Event()

    class Held(WordEmbedder):
        def embed_passages(self, texts):
            assert release.wait(30)
            return super().embed_passages(texts)

    def watch(report):
        if report == Progress("Reading", 1, 1):
            read.set()

    adding = threading.Thread(
        target=open_library(embedder=Held(), on_progress=watch).add, args=[folder({"a.md": "A horse."})]
    )
    adding.start()
    try:
        assert read.wait(30)
        other = open_library()
        assert other.status().unembedded == 1
        assert [hit.text for hit in other.search("horse")] == ["A horse."]
    finally:
        release.set()
        adding.join()
    assert other.status().unembedded == 0


def test_a_failed_embedder_is_reported_and_the_next_add_catches_up(open_library, folder):
    class Broken(WordEmbedder):
        def embed_passages(self, texts):
            raise ModelError("It broke.")

    docs = folder({"a.md": FIVE})
    with pytest.raises(ModelError):
        open_library(embedder=Broken()).add(docs)
    report = open_library().add(docs)
    assert (report.unchanged, report.embedded) == (1, 5)


def test_removing_a_source_while_it_is_read_stops_no_other(open_library, folder):
    first, second = folder({"a.md": "A.", "b.md": "B."}, "first"), folder({"c.md": "C."}, "second")
    other = open_library()

    def remove_first(report):
        if report == Progress("Reading", 1, 2):
            other.remove(first)

    report = open_library(on_progress=remove_first).add([first, second])
    assert "was removed while" in report.failed[0].reason
    assert [source.uri for source in other.status().sources] == [second.as_uri()]
