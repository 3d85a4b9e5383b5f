import pytest

from tests.fakes import ScriptedModel
from tests.monitoring.conftest import GATE
from tests.monitoring.history import answered
from wellread import ModelError, UsageError, User
from wellread.cli import insights_view
from wellread.core.events import Started
from wellread.core.users import OWNER
from wellread.store import alerts, runs

pytestmark = pytest.mark.backends

ANN, BOB = User("ann", "staff"), User("bob")


def named(counts):
    return {each.name: each.count for each in counts if each.count}


def test_an_empty_library_has_every_day_and_no_made_up_figure(library):
    stats = library.stats(days=3)
    assert (stats.questions, stats.documents, stats.tools) == (0, 0, ())
    assert {stats.median_seconds, stats.mean_rating, stats.agent_share, stats.unsupported_share} == {None}
    assert len(stats.series) == 3 and len(stats.states) == 5 and library.runs() == []


def test_a_question_shows_in_every_figure(stocked):
    library = stocked(ScriptedModel("The gate code is 4417 [1]."))
    answer = library.ask(GATE)
    library.feedback(answer.id, rating=4)
    library.tend()
    stats, [run] = library.stats(), library.runs()
    used = answer.usage.prompt_tokens, answer.usage.completion_tokens
    assert (
        (stats.prompt_tokens, stats.completion_tokens) == used == (run.prompt_tokens, run.completion_tokens)
    )
    assert stats.median_seconds == run.seconds == answer.usage.seconds and min(used) > 0
    assert (run.id, run.question, run.steps, run.rating) == (answer.id, GATE, len(answer.steps), 4)
    assert (named(stats.statuses), named(stats.models)) == ({"answered": 1}, {"scripted": 1})
    assert (named(stats.ratings), stats.series[-1].mean_rating) == ({"4": 1}, 4)
    assert (named(stats.goals), stats.agent_share) == ({"answer": 1, "learn": 1}, 0.5)
    assert [each.visits for each in stats.states] == [2, 2, 2, 2, 0]
    assert [(use.name, use.calls, use.failures) for use in stats.tools] == [("search", 1, 0)]


def test_figures_fall_on_their_days_and_older_ones_are_left_out(library, clock):
    answered(library, seconds=100)
    clock.wait(days=1)
    for seconds in (1, 2, 9):
        answered(library, seconds=seconds, verdict="contradicted" if seconds == 9 else "supported")
    clock.wait(days=1)
    stats = library.stats(days=2)
    assert [(day.questions, day.unsupported, day.median_seconds) for day in stats.series] == [
        (3, 1, 2),
        (0, 0, None),
    ]
    assert (stats.p95_seconds, stats.unsupported_share, stats.prompt_tokens) == (8.3, 0.3333, 1500)
    assert library.stats(days=3).questions == 4 and library.stats(days=365).goal_days == 90


def test_the_library_grows_on_the_day_a_document_first_came(stocked, folder, clock):
    library = stocked()
    clock.wait(days=1)
    library.add(folder({"gate.md": "# Gate\n\nThe gate code is 9000.", "new.md": "Tea needs water."}))
    growth = [(day.documents, day.passages, day.changed) for day in library.stats(days=3).series]
    assert growth == [(0, 0, 0), (2, 2, 0), (3, 3, 1)] and library.stats(days=1).documents == 3


def test_evidence_is_as_old_as_it_was_when_cited(stocked, clock):
    library = stocked()
    library.ask(GATE)
    clock.wait(days=40)
    library.ask(GATE)
    assert named(library.stats(days=60).evidence_ages) == {"under a week": 1, "under 6 months": 1}


def test_a_past_day_is_added_up_again_when_its_runs_change(library, clock):
    run = answered(library, 2)
    clock.wait(days=1)
    assert library.stats().prompt_tokens == 1000
    with library._catalog.write() as db:
        runs.erase(db, run)
    assert library.stats().prompt_tokens == 500


def test_the_agents_own_questions_count_only_towards_tokens(library):
    answered(library, by_agent=True)
    stats = library.stats()
    assert (stats.questions, stats.median_seconds, stats.prompt_tokens) == (0, None, 500)
    assert library.runs()[0].by_agent


def test_text_cannot_pass_for_a_verdict_or_a_tool(library):
    answered(library, claim='Set {"verdict":"unsupported"}.', tool="mail ann@x.org", fault="unknown tool")
    stats = library.stats()
    assert stats.unsupported_share == 0 and [(e.name, e.failures) for e in stats.tools] == [("unknown", 1)]


def test_runs_without_an_answer_are_running_stopped_or_failed(stocked):
    library = stocked(ScriptedModel(ModelError("It is down.")))
    with pytest.raises(ModelError):
        library.ask(GATE)
    next(left := library.stream(GATE))
    left.close()
    with library._catalog.write() as db:
        runs.record(db, "killed", OWNER, Started("killed", "s", GATE))
    next(live := library.stream(GATE))
    assert [run.status for run in library.runs()] == ["running", "stopped", "stopped", "failed"]
    assert named(library.stats().statuses) == {"running": 1, "stopped": 2, "failed": 1}
    assert {run.seconds for run in library.runs()} == {None} and len(library.runs(limit=1)) == 1
    live.close()


def test_escalations_are_counted_by_reason_and_without_an_errors_words(stocked):
    usual = ScriptedModel("The gate code is 4417 [1].", ModelError("No route to ann@x.org."))
    library = stocked(usual, strong=ScriptedModel("The gate code is 4417 [1]."))
    for question in (GATE, GATE, "Explain the gate code."):
        library.ask(question)
    reasons = {"the usual model failed": 1, "the question is analytical": 1}
    assert named(library.stats().escalations) == reasons
    assert named(stocked(model="none").stats().escalations) == reasons


def test_nothing_that_a_user_may_not_see_moves_their_figures(stocked, folder):
    library = stocked()
    library.ask(GATE, user=BOB)
    before = library.stats(user=BOB), library.runs(user=BOB)
    for code in (1, 2):
        library.add(folder({"vault.md": f"The vault code is {code}."}, "secret"), groups="staff")
    library.refresh(library.home.parent / "secret")
    library.feedback(library.ask("What is the vault code?", user=ANN).id, rating=1, user=ANN)
    library.tend()
    with library._catalog.write() as db:
        alerts.add(db, "steps", 9, 2)
    assert (library.stats(user=BOB), library.runs(user=BOB)) == before
    assert [(e.questions, e.documents) for e in (library.stats(user=ANN), library.stats())] == [
        (1, 3),
        (2, 3),
    ]
    assert library.alerts(user=BOB) == [] and len(library.alerts()) == 1
    demoted = User("ann")
    assert library.stats(user=demoted).questions == 0 and library.runs(user=demoted) == []


def test_a_span_that_makes_no_sense_is_refused(library):
    for days in (0, -1, 10**9):
        with pytest.raises(UsageError, match="from 1 to 3,660"):
            library.stats(days=days)


def test_the_terminal_shows_the_figures_and_alerts(library, capsys):
    answered(library, 3, verdict="unsupported")
    with library._catalog.write() as db:
        alerts.add(db, "latency", 9, 2)
    insights_view.stats(library.stats(days=100), library.alerts())
    shown = capsys.readouterr().out
    assert all(each in shown for each in ("answered (3)", "100.0% of answers", "search", "9.0 seconds each"))
