import pytest

from wellread.evaluate.labels import Labels, Place, label_for

SECTION = "https://example.com/3/library/os.html#os.makedirs"


@pytest.mark.parametrize(
    ("label", "uri", "named"),
    [
        (SECTION, SECTION, True),
        ("library/os.html#os.makedirs", SECTION, True),
        ("./os.html", SECTION, True),
        ("library\\os.html#os.makedirs", SECTION, True),
        ("os.html#os.make", SECTION, False),
        ("s.html", SECTION, False),
        ("library", SECTION, False),
        ("howto/os.html", SECTION, False),
        ("https://example.org/3/library/os.html", SECTION, False),
        ("#os.makedirs", SECTION, False),
        ("os.html#os.makedirs", "https://example.com/os.html", False),
        ("docs/intro", "https://example.com/docs/intro/#top", True),
        ("my guide.md#café", "file:///d/my%20guide.md#caf%C3%A9", True),
        ("my%20guide.md#caf%c3%a9", "file:///d/my%20guide.md#caf%C3%A9", True),
        ("café.md", "file:///d/cafe%CC%81.md", True),
        ("C#.md", "file:///d/C%23.md#types", True),
        ("C#.md#types", "file:///d/C%23.md#types", True),
        ("a%20b.md", "file:///d/a%2520b.md", True),
        ("b.md", "https://example.com/a%2Fb.md", False),
        ("rows.jsonl", "file:///d/rows.jsonl#id=7", True),
    ],
)
def test_a_label_names_a_place_by_whole_segments(label, uri, named):
    assert Labels([label]).naming(Place(uri, None)) == ({label} if named else set())


def test_in_a_corpus_only_ids_count():
    labels = Labels(["7", "corpus.jsonl"], ids_only=True)
    assert labels.naming(Place("file:///d/corpus.jsonl#id=7", "7")) == {"7"}


def test_a_drafted_label_is_the_shortest_that_names_one_file():
    places = [
        Place("file:///d/a/index.md#top", None),
        Place("file:///d/b/index.md#top", None),
        Place("file:///d/b/guide.md", None),
        Place("file:///d/x.jsonl#id=1", "1"),
        Place("file:///d/y.jsonl#id=1", "1"),
        Place("file:///d/y.jsonl#id=2", "2"),
        Place(SECTION, None),
    ]
    assert [label_for(place, places) for place in places] == [
        *("a/index.md#top", "b/index.md#top", "guide.md", "x.jsonl#id=1", "y.jsonl#id=1", "2", SECTION)
    ]
