import pytest

from tests.evaluate.conftest import json_lines
from wellread import SourceError
from wellread.evaluate.beir import read_beir
from wellread.evaluate.plan import Plan
from wellread.evaluate.questions import Question, QuestionSet, read_questions
from wellread.evaluate.sampling import Sample
from wellread.evaluate.searching import evaluate

QUERIES = {1: "kettle", 2: "bread", 3: "of another split"}


@pytest.fixture
def own(folder):
    return lambda content: read_questions(folder({"q.jsonl": content}) / "q.jsonl")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_own_questions_are_read_as_windows_saves_them(own, encoding):
    text = (
        '{"text": "Café\u2028hours?", "relevant": ["a.md", 12, 13.0], "facts": [], "labelled": "model"}\r\n'
        '\r\n{"text": "Bread?", "relevant": "b.md"}\r\n{"text": "Mars?", "relevant": []}'
    )
    assert own(text.encode(encoding)) == QuestionSet(
        (
            Question("Café\u2028hours?", {"a.md": 1, "12": 1, "13": 1}, True),
            Question("Bread?", {"b.md": 1}),
            Question("Mars?", {}),
        )
    )


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"text": "cut', "not a JSON object"),
        ('{"question": "Why?", "relevant": ["a"]}', 'no "text"'),
        ('{"text": "Why?", "relevent": ["a"]}', 'no "relevant"'),
        ('{"text": "Why?", "relevant": [{"uri": "a"}]}', "not a list of paths"),
        ('{"text": "Why?", "relevant": [""]}', "not a list of paths"),
        ('{"text": "Why?", "facts": [["a"]]}', 'other than text in "facts"'),
        ('{"text": "Why?", "facts": [], "half": "test"}', "tune or report"),
    ],
)
def test_a_bad_line_is_named_and_not_skipped(own, line, problem):
    with pytest.raises(SourceError, match=f"Line 2 of .*q.jsonl .*{problem}"):
        own('{"text": "Fine?", "relevant": ["a"]}\n' + line)


def test_a_file_with_nothing_to_score_is_refused(own):
    with pytest.raises(SourceError, match="no question with a label"):
        evaluate(own('{"text": "Mars?", "relevant": []}'), Plan())
    with pytest.raises(SourceError, match="has no question"):
        own("\n")


@pytest.mark.parametrize(
    ("fields", "answers", "facts", "answerable"),
    [
        ({"answer": 1817, "aliases": ["in 1817"]}, ("1817", "in 1817"), (), True),
        ({"facts": "vinegar"}, (), ("vinegar",), True),
        ({"facts": [" "]}, (), (), False),
        ({"answer": None}, (), (), False),
        ({"facts": ["vinegar"], "relevant": []}, (), (), False),
    ],
)
def test_an_answer_or_facts_will_do_for_labels(own, fields, answers, facts, answerable):
    [question] = own(json_lines([{"text": "Why?", **fields}])).questions
    assert (question.answers, question.facts, question.answerable) == (answers, facts, answerable)


def test_halves_share_nothing_and_a_line_may_name_its_own(own):
    rows = [{"text": f"Question {number}?", "facts": ["a"]} for number in range(40)]
    questions = own(json_lines(rows)).questions
    tune, report = (Sample(half).of(questions) for half in ("tune", "report"))
    assert sorted(each.text for each in tune + report) == sorted(row["text"] for row in rows)
    assert len(Sample("tune").of(own(json_lines(row | {"half": "tune"} for row in rows)).questions)) == 40


def test_a_subset_depends_on_the_seed_and_not_on_the_order_of_the_file(own):
    rows = [{"text": f"Question {number}?", "relevant": ["a"]} for number in range(40)]
    forwards, backwards = own(json_lines(rows)).questions, own(json_lines(reversed(rows))).questions
    assert len(Sample(limit=5).of(forwards)) == 5
    assert Sample(limit=5).of(forwards) == Sample(limit=9).of(backwards)[:5]
    assert Sample(limit=5).of(forwards) != Sample(limit=5, seed=1).of(forwards)


@pytest.mark.parametrize(
    "qrels",
    [
        "query-id\tcorpus-id\tscore\n1\t7\t2\n1\t8\t0\n2\t8\t1\n",
        "1\t7\t2\n1\t8\t0\n2\t8\t1",
        "\ufeffqid\tdocid\trel\r\n1\t7\t2.0\t\r\n\t\t\r\n2 \t 8\t1\r\n",
        "score\tquery_id\tCorpus ID\tnote\n2\t1\t7\tsure\n1\t2\t8\n",
        '"query-id","corpus-id","score"\n"1","7","2"\n"2","8","1"\n',
        "1 0 7 2\n1  0  8  -1\n2 0 8 1\n",
    ],
)
def test_judgements_are_read_however_they_were_saved(beir_folder, qrels):
    found = read_beir(beir_folder({}, QUERIES, qrels), "test")
    assert found.questions == (Question("kettle", {"7": 2}), Question("bread", {"8": 1}))


@pytest.mark.parametrize("row", ["2\t8", "2\t8\tyes", "2\t\t1", "2\t8\t1\t1", "q\td\tnan"])
def test_a_bad_judgement_is_named(beir_folder, row):
    with pytest.raises(SourceError, match=r"Line 2 of .*test\.tsv"):
        read_beir(beir_folder({}, QUERIES, f"1\t7\t1\n{row}\n"), "test")


def test_judged_queries_that_cannot_be_scored_are_accounted_for(beir_folder):
    found = read_beir(beir_folder({}, QUERIES, "1\t7\t1\n2\t7\t0\n9\t7\t1\n"), "test")
    assert [question.answerable for question in found.questions] == [True, False]
    assert "'9'" in found.warnings[0]


def test_a_query_said_to_have_no_answer_is_kept_without_a_judgement(beir_folder):
    root = beir_folder({}, {}, "1\t7\t1\n")
    answers = {1: {"answer": "tea", "aliases": ["a brew"]}, 2: {"answer": None}, 3: {"answer": "elsewhere"}}
    rows = [{"_id": key, "text": f"Question {key}?", "metadata": each} for key, each in answers.items()]
    (root / "queries.jsonl").write_text(json_lines(rows))
    assert read_beir(root, "test").questions == (
        Question("Question 1?", {"7": 1}, answers=("tea", "a brew")),
        Question("Question 2?", {}),
    )


def test_another_split_is_chosen_by_name(beir_folder):
    root = beir_folder({}, QUERIES, "1\t7\t1\n")
    (root / "qrels/dev.tsv").write_text("2\t8\t1\n")
    assert [question.text for question in read_beir(root, "dev").questions] == ["bread"]
    with pytest.raises(SourceError, match="choose from dev, test"):
        read_beir(root, "train")
