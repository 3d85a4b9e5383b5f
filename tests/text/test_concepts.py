import pytest

from wellread.text import concepts
from wellread.text.places import linked_places, spellings


def test_a_name_has_one_key_however_it_is_spelt():
    assert {concepts.key(name) for name in ["Jean-Luc Gödard", "jean luc godard", "Jean-Luc  Godard's"]} == {
        "jean luc godard"
    }


@pytest.mark.parametrize(
    ("headings", "anchor", "names"),
    [
        (["`class pathlib.Path(*parts)`", "`exists()`"], "pathlib.Path.exists", ["pathlib.Path.exists"]),
        (["`class Agent`", "`async run(prompt)`"], None, ["Agent.run"]),
        (["`PyObject *PyList_New(Py_ssize_t len)`"], "c.PyList_New", ["PyList_New"]),
        (["`max_wal_size` (`integer`)"], "GUC-MAX-WAL-SIZE", ["max_wal_size"]),
        (["`--force`"], None, ["--force"]),
        (["2.1. Usage limits"], None, ["Usage limits"]),
        (["`with` statements are useful"], None, ["`with` statements are useful"]),
    ],
)
def test_a_section_defines_the_identifier_in_its_signature(headings, anchor, names):
    assert concepts.section_names(headings, anchor, "Text.") == names


def test_a_document_is_also_known_by_the_names_that_open_it():
    names = concepts.document_names(
        "Ada Lovelace (writer)", "Augusta Ada King (born 1815), known as Lady Lovelace, was"
    )
    assert names == ["Ada Lovelace", "Ada Lovelace (writer)", "Augusta Ada King", "Lady Lovelace"]
    assert concepts.document_names("Engines", "Charles Babbage was fond of them.") == ["Engines"]


def test_an_acronym_must_fit_the_words_before_it():
    text = "The write-ahead log (WAL) of the Bank of England (BE) is in London (UK)."
    assert list(concepts.acronyms(text)) == [("write-ahead log", "WAL"), ("Bank of England", "BE")]


def test_a_link_meets_its_target_however_the_page_is_spelt():
    exact, loose = spellings("https://x.test/guide/my%20page/index.html#setup")
    for link in ["../guide/my page/#setup", "/guide/my%20page.md#setup"]:
        assert linked_places("https://x.test/api/a.html", link)[1] == loose
    assert linked_places("https://x.test/api/a.html", "/guide/my page/index.html#setup")[0] == exact
