import json

import pytest

from tests.agent.pool import QUESTION, RIGHT, WRONG
from tests.fakes import STRONG, ScriptedModel
from wellread import ModelError, Wrote
from wellread.agent.kinds import is_yes_or_no, kind_of, seeks_a_phrase
from wellread.core.events import Decided
from wellread.core.settings import load_settings

WHY = "Why do idle ones close after a minute?"
IDLE = "Idle ones close after a minute."
DOWN = ModelError("Nothing answers at that address.")


def critique(relevant=True, complete=True, advice=""):
    return json.dumps({"relevant": relevant, "complete": complete, "advice": advice})


def strong(*replies):
    return ScriptedModel(*replies, name=STRONG)


def models_chosen(library):
    return [(e.choice, e.reason) for e in library.trace() if isinstance(e, Decided) and e.about == "model"]


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("What is the default port?", "factual"),
        ("How do I write a file?", "factual"),
        ("Why is the pool slow?", "analytical"),
        ("What are the trade-offs of sharding?", "analytical"),
        ("Please write a short introduction to pools.", "creative"),
    ],
)
def test_the_kind_of_task(question, kind):
    assert kind_of(question) == kind


@pytest.mark.parametrize(
    ("question", "phrase", "yes_or_no"),
    [
        ("How many connections are there?", True, False),
        ("Who led France in World War I?", True, False),
        ("How do I resize it?", False, False),
        ("What should I call to resize it?", False, False),
        ("It is slow. Does pool.resize block?", False, True),
        ("Is it a tree or a shrub?", False, False),
    ],
)
def test_the_form_of_a_question(question, phrase, yes_or_no):
    assert (seeks_a_phrase(question), is_yes_or_no(question)) == (phrase, yes_or_no)


def test_an_easy_factual_question_stays_with_the_usual_model(asking):
    other = strong(RIGHT)
    library = asking(ScriptedModel(RIGHT), strong=other)
    assert (library.ask(QUESTION).model, other.prompts) == ("scripted", [])
    assert models_chosen(library) == [("auto", "the question is factual and easy")]


def test_an_analytical_question_goes_to_the_strong_model_and_is_criticised(asking):
    usual = ScriptedModel(IDLE)
    library = asking(usual, strong=strong(IDLE, critique()))
    answer = library.ask(WHY)
    assert (answer.text, answer.model, usual.prompts) == (f"{IDLE} [1]", STRONG, [])
    assert [step.action for step in answer.steps][-2:] == ["answer", "critique"]
    assert models_chosen(library) == [(STRONG, "the question is analytical")]


def test_a_failed_check_escalates(asking):
    library = asking(ScriptedModel(WRONG), strong=strong(RIGHT), critique="never")
    answer = library.ask(QUESTION)
    assert (answer.text, answer.model) == (f"{RIGHT} [1]", STRONG)
    assert models_chosen(library)[-1] == (STRONG, "the first answer failed its check")


def test_with_one_model_a_failed_check_is_written_again_once(asking):
    assert asking(ScriptedModel(WRONG, RIGHT)).ask(QUESTION).text == f"{RIGHT} [1]"
    stubborn = ScriptedModel(WRONG)
    assert "64" not in asking(stubborn).ask(QUESTION).text
    assert len(stubborn.prompts) == 2


@pytest.mark.parametrize(("question", "reply"), [(QUESTION, RIGHT), (WHY, IDLE)])
def test_when_one_model_is_down_the_other_answers(asking, question, reply):
    usual, other = (DOWN, reply) if question == QUESTION else (reply, DOWN)
    library = asking(ScriptedModel(usual), strong=strong(other), critique="never")
    assert library.ask(question).text == f"{reply} [1]"
    assert str(DOWN) in models_chosen(library)[-1][1]


@pytest.mark.parametrize("other", [None, strong(DOWN)])
def test_when_every_named_model_is_down_nothing_else_stands_in(asking, other):
    with pytest.raises(ModelError, match="Nothing answers"):
        asking(ScriptedModel(DOWN), strong=other).ask(QUESTION)


def test_an_incomplete_answer_is_revised_before_any_of_it_is_shown(asking):
    model = ScriptedModel(RIGHT, critique(complete=False, advice="Mention idleness."), f"{IDLE} {RIGHT}")
    events = list(asking(model, critique="always").stream(QUESTION))
    assert "Mention idleness." in model.prompts[2]
    assert next(event.text for event in events if isinstance(event, Wrote)) == f"{IDLE} [1]"


@pytest.mark.parametrize(
    "later", [["not json"], [DOWN], [critique(complete=False), WRONG], [critique(complete=False), DOWN]]
)
def test_a_critique_or_a_revision_that_goes_wrong_leaves_the_checked_answer(asking, later):
    assert asking(ScriptedModel(RIGHT, *later), critique="always").ask(QUESTION).text == f"{RIGHT} [1]"


def test_an_answer_beside_the_point_that_cannot_be_mended_is_not_given(asking):
    other = strong(RIGHT, critique(relevant=False), "I don't know.")
    assert asking(ScriptedModel(IDLE), strong=other).ask(WHY).status == "unknown"


def test_cost_is_given_only_where_prices_are_set(asking):
    assert asking(ScriptedModel(RIGHT)).ask(QUESTION).usage.cost is None
    usage = asking(ScriptedModel(RIGHT), prices={"scripted": (3, 15)}).ask(QUESTION).usage
    assert usage.cost == pytest.approx((3 * usage.prompt_tokens + 15 * usage.completion_tokens) / 1e6)


def test_the_papers_preset_names_both_models_and_yields_to_a_named_strong_one():
    settings = load_settings(model="paper")
    assert (settings.model, settings.strong_model) == ("ollama:llama3.1:8b", "ollama:deepseek-r1:14b")
    assert load_settings(model="paper", strong_model="openai:big").strong_model == "openai:big"


def test_a_strong_models_refusal_stands(asking):
    refusing = strong("There is no information about that in the sources.")
    assert asking(strong=refusing).ask(WHY).status == "unknown"
    assert len(refusing.prompts) == 1


def test_a_creative_request_keeps_the_users_own_voice_and_checks_the_facts(asking):
    letter = f"Dear team,\n\nI would like a bigger pool. {WRONG} {RIGHT}\n\nBest wishes"
    answer = asking(strong=strong(letter, critique())).ask(
        "Write a note on the connections that the pool holds"
    )
    assert answer.text == f"Dear team,\n\nI would like a bigger pool. {RIGHT} [1]\n\nBest wishes"
    assert [claim.verdict for claim in answer.claims] == ["unchecked", "unchecked", "supported", "unchecked"]
