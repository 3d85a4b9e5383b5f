import json
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import text as sql

from tests.agent.office import step
from tests.fakes import ScriptedModel
from wellread import Library, ModelError, NotFound, UsageError
from wellread.evaluate.answering import evaluate
from wellread.evaluate.beir import read_beir
from wellread.evaluate.plan import Plan, parse_configurations, parse_floor
from wellread.evaluate.questions import Question, QuestionSet
from wellread.evaluate.replies import GOOD, MISSTEPS
from wellread.evaluate.report import Count
from wellread.store.catalog import Catalog

FILES = {"kettle.md": "Vinegar removes limescale.", "bread.md": "Bread needs flour."}
SCALE = Question("What removes limescale?", {"kettle.md": 1}, facts=("Vinegar",))
BREAD = Question("What does bread need?", {"bread.md": 1}, facts=("yeast",))
MARS = Question("Which volcano towers over Mars?", {})
ASKED = QuestionSet((SCALE, BREAD, MARS))


def plan(*configurations, **others):
    return Plan(parse_configurations(configurations, ablation=False), **others)


@pytest.fixture
def filled(library, folder):
    library.add(folder(FILES))
    return library


@pytest.fixture
def asks(monkeypatch):
    """Each (question, strategy, library) that is asked, other than to warm the models."""
    asked, ask = [], Library.ask

    def watched(library, question, **how):
        if question in (SCALE.text, BREAD.text, MARS.text):
            asked.append((question, how["strategy"], library))
        return ask(library, question, **how)

    monkeypatch.setattr(Library, "ask", watched)
    return asked


def test_right_wrong_and_declined_answers_are_counted(filled):
    floors = (parse_floor("right_and_cited=50%", GOOD), parse_floor("f1=0.1", GOOD))
    report = evaluate(ASKED, plan(floors=floors))
    [result] = report.configurations
    assert (report.questions, report.unanswerable) == (3, 1)
    assert result.counts["right_and_cited"] == result.counts["wrong_answerable"] == Count(1, 2)
    assert (result.counts["wrong"], result.counts["declined_unanswerable"]) == (Count(1, 3), Count(1, 1))
    assert result.metrics["balanced_accuracy"].value == 1
    assert [short.metric for short in report.below_floor] == ["f1"]  # which these questions cannot measure


def test_the_library_keeps_none_of_the_answers_and_no_copy_stays(filled, cache):
    evaluate(ASKED, plan())
    with closing(Catalog(filled.home)) as catalog, catalog.read() as db:
        assert db.execute(sql("SELECT count(*) FROM events")).scalar() == 0
    assert list((cache / "eval").iterdir()) == []


def test_variants_take_turns_and_share_models_only_if_their_settings_agree(filled, asks):
    evaluate(QuestionSet((SCALE, BREAD)), plan("strategy=plain", "defaults", "corrections=0"))
    questions, strategies, libraries = zip(*asks, strict=True)
    assert questions == (SCALE.text,) * 3 + (BREAD.text,) * 3
    assert strategies == ("plain", "auto", "auto", "auto", "auto", "plain")
    assert libraries[0] is libraries[1] is not libraries[2]


def test_the_model_is_warmed_with_no_question_of_the_set(filled, open_library):
    open_library(chat=(model := ScriptedModel("Vinegar")))
    asked = QuestionSet((replace(SCALE, answers=("white vinegar",)),))
    [result] = evaluate(asked, plan("strategy=plain", brief=True)).configurations
    assert [SCALE.text in prompt for prompt in model.prompts] == [False, True]
    assert [result.metrics[name].value for name in ("f1", "model_calls")] == pytest.approx([2 / 3, 1])


def test_a_question_whose_documents_are_all_absent_is_unanswerable(library, beir_folder):
    queries = {1: SCALE.text, 2: MARS.text}
    root = beir_folder({"a": FILES["kettle.md"]}, queries, "1\ta\t1\n1\tgone\t1\n2\tgone\t1\n")
    notices = []
    report = evaluate(read_beir(root, "test"), plan(), notices.append)
    assert (report.unanswerable, report.configurations[0].metrics["balanced_accuracy"].value) == (1, 1)
    assert any("'gone'" in getattr(notice, "text", "") for notice in notices)


def test_the_wrong_library_is_not_taken_for_a_set_without_answers(filled):
    with pytest.raises(NotFound, match="No label names anything"):
        evaluate(QuestionSet(tuple(Question(f"Why {n}?", {"other.md": 1}) for n in range(10))), plan())


def test_each_question_goes_to_the_library_of_its_corpus(open_library, folder, tmp_path):
    for name, content in FILES.items():
        open_library(home=f"homes/{name[:-3]}").add(folder({name: content}, name[:-3]))
    asked = QuestionSet((replace(SCALE, corpus="kettle"), replace(BREAD, corpus="bread", facts=("flour",))))
    [result] = evaluate(asked, plan(homes=tmp_path / "homes")).configurations
    assert result.counts["right_and_cited"] == Count(2, 2)
    with pytest.raises(UsageError, match='needs a "corpus"'):
        evaluate(ASKED, plan(homes=tmp_path / "homes"))


def test_a_run_that_was_killed_carries_on_and_scores_by_todays_labels(filled, asks, tmp_path):
    results = tmp_path / "results.jsonl"
    evaluate(ASKED, plan(results=results))
    first, second, third = results.read_text().splitlines()
    row = json.loads(first)
    assert (row["question"], row["status"], row["scores"]["right_and_cited"]) == (
        SCALE.text,
        "answered",
        True,
    )
    assert row["citations"][0].endswith("kettle.md") and row["steps"]

    results.write_text(f"{first}\n{second}\n{third[:40]}")
    asks.clear()
    corrected = QuestionSet((SCALE, replace(BREAD, facts=("flour",)), MARS))
    [result] = evaluate(corrected, plan(results=results)).configurations
    assert [question for question, *_ in asks] == [MARS.text]
    assert result.counts["right_and_cited"] == Count(2, 2)
    assert json.loads(results.read_text().splitlines()[-1])["status"] == "unknown"


@pytest.mark.parametrize(("planned", "given"), [({"brief": True}, {}), ({}, {"hops": 0})])
def test_results_of_other_settings_are_not_taken_up(filled, asks, tmp_path, planned, given):
    evaluate(ASKED, plan(results=tmp_path / "results.jsonl"))
    evaluate(ASKED, plan(results=tmp_path / "results.jsonl", **planned), **given)
    assert len(asks) == 6


def test_a_file_of_something_else_is_left_alone(filled, folder):
    other = folder({"q.jsonl": '{"text": "Mine"}'}, "other") / "q.jsonl"
    with pytest.raises(UsageError, match="other than results"):
        evaluate(ASKED, plan(results=other))
    assert other.read_text() == '{"text": "Mine"}'


def test_a_question_that_fails_stops_no_other_and_is_tried_again(filled, asks, monkeypatch, tmp_path):
    planned, ask = plan(results=tmp_path / "results.jsonl"), Library.ask

    def failing(library, question, **how):
        if question == SCALE.text:
            raise ModelError("It broke.")
        return ask(library, question, **how)

    monkeypatch.setattr(Library, "ask", failing)
    report = evaluate(ASKED, planned)
    assert (report.failed, report.configurations[0].counts["answered_answerable"]) == (1, Count(1, 2))
    assert "It broke." in report.warnings[0]
    monkeypatch.setattr(Library, "ask", ask)
    assert evaluate(ASKED, planned).failed == 0
    assert [question for question, *_ in asks] == [BREAD.text, MARS.text, SCALE.text]


def test_tool_use_is_reported_with_the_effect_of_removing_each_tool(filled):
    sums = Question("What is 6 * 7?", {}, facts=("42",), route="calculation", cites=("tool",))
    asked = QuestionSet((sums, replace(SCALE, route="documents")))
    report = evaluate(asked, plan(removes_tools=True), home=filled.home, model="none")
    whole, *lacking = report.configurations
    assert whole.tool_use == {"calculate": 1, "search": 1} and whole.transitions["search > answer"] == 1
    assert whole.counts["routed_right"] == whole.counts["right_and_cited"] == Count(2, 2)
    assert {each.name: each.differences["right_and_cited"].value for each in lacking} == {
        "without calculate": -0.5,
        "without search": -0.5,
    }


@pytest.mark.parametrize(
    ("strategy", "reply", "misstep"),
    [
        ("plan", '{"steps": []}', "invalid_plans"),
        ("react", "Hmm.", "invalid_calls"),
        ("react", step("calculate", expression="limescale"), "wrong_arguments"),
    ],
)
def test_missteps_are_counted(filled, open_library, strategy, reply, misstep):
    open_library(ScriptedModel(reply))
    report = evaluate(
        QuestionSet((SCALE,)), plan(f"strategy={strategy}"), home=filled.home, model="ollama:big"
    )
    metrics = report.configurations[0].metrics
    assert [name for name in MISSTEPS if metrics[name].value] == [misstep] and metrics["steps"].value >= 1
