import pytest

from wellread.core.answers import Claim
from wellread.evaluate.questions import Question
from wellread.evaluate.replies import Reply, score


def reply(text, verdict="supported", citations=(1,), status="answered"):
    marks = "".join(f"[{number}]" for number in citations)
    return Reply(status, text + marks, (Claim(text, citations, verdict),), ("file:///a.md",) * len(citations))


def test_the_best_alias_counts_and_marks_do_not():
    question = Question("Where?", {}, answers=("the French capital", "Paris"))
    found = score(question, reply("Paris"), with_facts=False)
    assert (found["f1"], found["exact_match"]) == (1, 1)


def test_declining_earns_nothing_for_the_words_that_it_shares():
    question = Question("Which song?", {}, answers=("I Know",))
    assert score(question, Reply("unknown", "I don't know."), with_facts=False)["f1"] == 0


@pytest.mark.parametrize(
    ("given", "right", "wrong"),
    [
        (reply("It waits 30 seconds."), True, False),
        (reply("Read `sys.argv[1]`."), True, False),
        (reply("It takes half\na minute."), True, False),
        (reply("It waits 300 seconds."), False, True),
        (reply("It waits a while."), False, True),
        (reply("It waits 30 seconds.", citations=()), False, False),
        (reply("It waits 30 seconds.", "unsupported"), False, False),
        (reply("It waits a while.", "unsupported"), False, False),
        (reply("Do you mean 30?", status="clarify"), False, False),
    ],
)
def test_a_fact_must_be_supported_and_cited_and_only_a_supported_answer_is_wrong(given, right, wrong):
    question = Question("How long?", {}, facts=("30", "argv[1]", "half a minute"))
    found = score(question, given, with_facts=True)
    assert (found["right_and_cited"], found["wrong"], found["wrong_answerable"]) == (right, wrong, wrong)


def test_a_citation_mark_is_no_fact():
    found = score(Question("How many?", {}, facts=("1",)), reply("Several."), with_facts=True)
    assert (found["right_and_cited"], found["wrong"]) == (False, True)


@pytest.mark.parametrize(
    ("given", "declined", "wrong"),
    [(Reply("unknown"), True, False), (reply("Yes."), False, True), (Reply("clarify"), False, False)],
)
def test_an_unanswerable_question_is_to_be_declined(given, declined, wrong):
    found = score(Question("Mars?", {}), given, with_facts=True)
    assert (found["declined_unanswerable"], found["wrong_unanswerable"]) == (declined, wrong)
