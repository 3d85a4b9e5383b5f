import pytest

from tests.agent.judge.fakes import WordChecker
from tests.agent.judge.quoting import finding, passage
from tests.fakes import WordEmbedder
from wellread.agent.judge import Judge
from wellread.core.settings import Settings
from wellread.encoders import open_checker

TIMEOUT = "The request timeout is 30 seconds."


@pytest.fixture(params=["words alone", pytest.param("real", marks=pytest.mark.models)])
def disputing(request):
    is_real = request.param == "real"
    checker = request.getfixturevalue("real_checker") if is_real else open_checker(Settings(checker="none"))
    judge = Judge(checker, WordEmbedder())

    def texts(claim, question, evidence):
        found = finding(judge, claim, evidence, question)
        assert found.verdict == "supported"
        return [excerpt.text for excerpt in judge.disputing(claim, found, question, evidence)]

    return texts


@pytest.mark.parametrize(
    ("question", "ours", "theirs"),
    [
        ("What is the request timeout?", TIMEOUT, "The request timeout is 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "By default, the request timeout is now 60 seconds."),
        (
            "How much leave is there?",
            "Staff get 25 days of paid leave.",
            "Staff get 30 days of paid leave a year.",
        ),
        (
            "Which database is the default?",
            "The default database is SQLite.",
            "The default database is Oracle.",
        ),
        ("Can guests edit pages?", "Guests can edit public pages.", "Guests cannot edit public pages."),
    ],
)
def test_another_document_that_disagrees_is_found(disputing, question, ours, theirs):
    evidence = [*passage(ours), *passage(f"Welcome. {theirs}", "file:///old.md")]
    assert disputing(ours, question, evidence) == [theirs]


def test_a_brief_answer_can_be_disputed(disputing):
    evidence = [*passage(TIMEOUT), *passage("The request timeout is 60 seconds.", "file:///old.md")]
    assert len(disputing("30 seconds", "What is the request timeout?", evidence)) == 1


@pytest.mark.parametrize(
    ("question", "ours", "theirs"),
    [
        ("What is the request timeout?", TIMEOUT, TIMEOUT),
        ("What is the request timeout?", TIMEOUT, "The login timeout is 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "The idle request timeout is 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "On Windows, the request timeout is 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "The request timeout is 30000 milliseconds."),
        ("What is the request timeout?", TIMEOUT, "You can raise the request timeout to 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "For uploads, the request timeout is 60 seconds."),
        ("What is the request timeout?", TIMEOUT, "The request timeout is 60 seconds for big uploads."),
        ("When was Marie Curie born?", "Marie Curie was born in 1867.", "Pierre Curie was born in 1859."),
        ("When was Curie born?", "Marie Curie was born in 1867.", "Pierre Curie was born in 1859."),
        ("Which databases work?", "The server supports MySQL.", "The server supports Oracle."),
        ("What were sales?", "Sales in 2022 were 40 million.", "Sales in 2023 were 50 million."),
    ],
)
def test_a_statement_about_something_else_is_no_disagreement(disputing, question, ours, theirs):
    assert disputing(ours, question, [*passage(ours), *passage(theirs, "file:///other.md")]) == []


@pytest.mark.parametrize("names", [("`work_mem`", "`temp_buffers`"), ("Timeout", "Delay")])
def test_the_defaults_of_two_settings_are_no_disagreement(disputing, names):
    evidence = [
        *passage("The default value is 4 units.", heading=names[0]),
        *passage("The default value is 8 units.", "file:///other.md", heading=names[1]),
    ]
    assert disputing("The default value is 4 units.", f"How large is {names[0]}?", evidence) == []


def test_a_document_does_not_dispute_itself(disputing):
    evidence = [*passage(TIMEOUT), *passage("The request timeout is 60 seconds.", "file:///guide.md#old")]
    assert disputing(TIMEOUT, "", evidence) == []


def test_without_a_suspect_the_checker_is_not_asked():
    checker, evidence = (
        WordChecker(),
        [*passage(TIMEOUT), *passage("Bread needs 3 eggs.", "file:///bread.md")],
    )
    judge = Judge(checker, WordEmbedder())
    found = finding(judge, TIMEOUT, evidence)
    checker.pairs.clear()
    assert (list(judge.disputing(TIMEOUT, found, "", evidence)), checker.pairs) == ([], [])
