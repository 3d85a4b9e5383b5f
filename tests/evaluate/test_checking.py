import pytest

from tests.evaluate.conftest import json_lines
from wellread import SourceError
from wellread.evaluate.checking import evaluate, read_cases
from wellread.evaluate.plan import Plan
from wellread.evaluate.report import Count

TRUE = {
    "text": "The warranty lasts 3 years.",
    "evidence": ["The warranty lasts 3 years."],
    "label": "supported",
}
FALSE = TRUE | {"text": "The warranty lasts 5 years.", "label": "hallucinated"}


@pytest.fixture
def cases(folder):
    return lambda *rows: read_cases(folder({"cases.jsonl": json_lines(rows)}) / "cases.jsonl")


def test_each_label_counts_alike_beside_words_alone(cases, library, monkeypatch):
    monkeypatch.setenv("WELLREAD_CHECKER", "none")
    report = evaluate(cases(TRUE, TRUE, TRUE, FALSE, TRUE | {"label": "unsupported"}), Plan())
    assert [result.name for result in report.configurations] == ["checker=none", "defaults"]
    for result in report.configurations:
        assert result.counts == {"caught": Count(1, 2), "accepted": Count(3, 3)}
        assert result.metrics["balanced_accuracy"].value == 0.75


@pytest.mark.parametrize("sources", [(14, "14", 15), (12, 12, 14)])
def test_texts_of_one_source_stay_in_one_half_even_if_every_source_is_even(cases, sources):
    read = cases(*(TRUE | {"source_id": source} for source in sources))
    assert [case.half for case in read] == ["tune", "tune", "report"]


@pytest.mark.parametrize("key", ["text", "evidence", "label"])
def test_what_a_line_lacks_is_named(cases, key):
    with pytest.raises(SourceError, match=f'Line 2 .*no "{key}"'):
        cases(TRUE, TRUE | {key: ""})
