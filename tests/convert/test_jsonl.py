import pytest

from tests.convert.reading import read, read_all
from wellread.core.errors import Unreadable
from wellread.core.sources import Failure


def test_each_row_is_a_document_named_by_its_id_or_line():
    rows = '{"_id": "a/b c", "title": "Tea", "text": "# Boil\\n"}\n\n{"id": 0, "text": "x"}\n{"text": "y"}'
    assert [(d.uri, d.record_id, d.title, d.markdown) for d in read_all("r.jsonl", rows)] == [
        ("file:///r.jsonl#id=a%2Fb%20c", "a/b c", "Tea", "# Boil\n"),
        ("file:///r.jsonl#id=0", "0", "", "x"),
        ("file:///r.jsonl#line=4", None, "", "y"),
    ]


def test_bad_rows_fail_by_line_and_the_rest_go_on():
    rows = '{"id": 1, "text": "a"}\n{"text": "cut\n{"id": 1.0, "text": "b"}\n[1]\n{"id": 7}\n{"text": "c"}\n'
    first, *failures, last = read_all("r.jsonl", rows)
    assert (first.markdown, last.markdown) == ("a", "c")
    assert all(isinstance(failure, Failure) for failure in failures)
    assert [failure.reason.partition(";")[0] for failure in failures] == [
        "line 2 is not a JSON object",
        "line 3 repeats the id of line 1",
        "line 4 is not a JSON object",
        'line 5 has no "text"',
    ]


@pytest.mark.parametrize(
    "rows",
    [
        '[{"text": "a"}, {"text": "b"}]',
        '[\n  {\n    "text": "a"\n  },\n  {\n    "text": "b"\n  }\n]\n',
        '```json\n// export\n{"text": "a"},\n{"text": "b"}\n```\n',
        '{"content": "a"}\r\n{"content": "b"}\r\n',
        '{"title": "a", "text": ""}\n{"text": ["b"]}',
    ],
)
def test_rows_are_found_however_they_were_saved(rows):
    documents = read_all("r.jsonl", rows)
    assert [document.markdown for document in documents] == ["a", "b"]
    assert documents[0].uri != documents[1].uri


def test_a_unicode_line_separator_does_not_end_a_row():
    assert read("r.jsonl", '{"text": "a\u2028b"}').markdown == "a\u2028b"


def test_flat_rows_without_text_are_a_table():
    document = read("parts.jsonl", '{"part": "bolt", "mm": 1.234}\n{"part": "nut", "stocked": true}')
    assert [column.type for column in document.tables[0].columns] == ["text", "real", "boolean"]
    assert document.tables[0].rows == (("bolt", 1.234, None), ("nut", None, True))
    assert "| bolt | 1.234 |" in document.markdown


def test_nested_rows_without_text_list_their_values():
    document = read("r.jsonl", '{"id": 3, "faq": {"question": "Why?", "tags": ["a", "b"]}}')
    assert document.markdown == "- id: 3\n- faq.question: Why?\n- faq.tags: a\n- faq.tags: b"


def test_a_file_with_no_object_at_all_fails_once():
    with pytest.raises(Unreadable, match="one object a line"):
        read_all("r.jsonl", "a,b\n1,2\n")
