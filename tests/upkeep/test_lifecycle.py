import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agent.pool import GUIDE, QUESTION, RIGHT
from tests.crawl.website import Answer, page
from tests.fakes import ScriptedModel
from wellread import ModelError, UsageError, User

WHOLE_WAY = ["IDLE", "PLANNING", "EXECUTING", "REFLECTING", "IDLE"]
TEND = """
import sys
from unittest.mock import patch
from tests.fakes import WordEmbedder
from wellread import Library
with patch("wellread.library.parts.open_embedder", return_value=WordEmbedder()):
    Library(sys.argv[1], model="none", refresh_days=1e-7).tend()
"""


def states(goal):
    return [each.state for each in goal.transitions]


@pytest.fixture
def held(library, site, publish):
    """A crawled site, whose one page makes its next visitor wait until the test lets go."""
    publish(a="The gate code is 4417.")
    library.add(site.url)
    arrived, let_go = threading.Event(), threading.Event()

    def slowly(asked):
        arrived.set()
        let_go.wait(60)
        return page("The gate code is 9000.")

    site.pages["/a"] = slowly
    site.requests.clear()
    yield arrived, let_go
    let_go.set()


@pytest.mark.backends("sqlite")
def test_a_question_is_a_goal_with_its_plan_outcome_reflection_and_times(library, folder):
    library.add(folder({"pool.md": GUIDE}))
    answer = library.ask(QUESTION)
    [goal] = library.goals()
    assert (goal.id, goal.kind, goal.subject, goal.set_by_agent) == (answer.id, "answer", QUESTION, False)
    assert (states(goal), goal.status, goal.outcome) == (WHOLE_WAY, "done", "answered")
    assert (goal.plan[0], goal.reflection[:16]) == ("Use search", "Claims borne out")
    assert [each.seconds is None for each in goal.transitions] == [False] * 4 + [True]
    assert list(library.home.glob("locks/goal-*")) == []


def test_a_question_that_fails_records_the_cause_and_can_be_taken_up(open_library, folder):
    library = open_library(ScriptedModel(ModelError("The model is down."), RIGHT))
    library.add(folder({"pool.md": GUIDE}))
    with pytest.raises(ModelError):
        library.ask(QUESTION)
    [goal] = library.goals()
    assert (states(goal)[-2:], goal.status) == (["ERROR", "IDLE"], "failed")
    assert (goal.transitions[-2].cause, library.status().state) == ("The model is down.", "IDLE")
    library.resume(goal.id)
    assert (states(library.goals()[0])[-5:], library.goals()[0].status) == (WHOLE_WAY, "done")


def test_an_error_waits_longer_each_time_and_then_recovers(library, site, publish, clock):
    publish(a="One.")
    library.add(site.url)
    pages, site.pages, site.otherwise = site.pages, {}, Answer(status=503)
    clock.wait(8)
    waits = []
    for _ in range(3):
        [goal] = library.tend()
        assert ("503" in goal.transitions[-1].cause, library.tend()) == (True, [])
        waits.append(round((goal.due_at - clock()).total_seconds() / 60))
        clock.wait(minutes=waits[-1] + 1)
    site.pages, site.otherwise = pages, Answer(status=404)
    [goal] = library.tend()
    assert (waits, goal.failures, states(goal)[-6:]) == ([5, 20, 80], 3, ["ERROR", *WHOLE_WAY])


def test_goals_go_by_priority(library, folder, clock):
    library.add(folder({"pool.md": GUIDE}))
    for question in ("Who painted Guernica?", "Where is Timbuktu?", "Where is Timbuktu?"):
        library.ask(question)
    library.feedback(library.ask(QUESTION).id, rating=5)
    clock.wait(8)
    assert [(goal.kind, goal.subject) for goal in library.tend()][1:] == [
        ("learn", "new ratings"),
        ("fill", "Where is Timbuktu?"),
        ("fill", "Who painted Guernica?"),
    ]


def test_two_at_once_never_do_the_same_goal_and_questions_do_not_wait(open_library, held, site, clock):
    (arrived, let_go), first, second = held, open_library(), open_library()
    clock.wait(8)
    with ThreadPoolExecutor() as pool:
        tending = pool.submit(first.tend)
        assert arrived.wait(60)
        assert (second.tend(), second.status().state) == ([], "EXECUTING")
        assert "4417" in second.ask("What is the gate code?", sources=site.url).text
        let_go.set()
        assert [goal.status for goal in tending.result()] == ["done"]
    assert (site.paths.count("/a"), second.tend()) == (1, [])


@pytest.mark.backends("sqlite")
def test_a_goal_survives_a_kill(library, held, site, clock):
    arrived, let_go = held
    with subprocess.Popen([sys.executable, "-c", TEND, library.home]) as process:
        assert arrived.wait(60)
        process.kill()
    [goal] = library.goals()
    assert (states(goal), bool(goal.plan), library.status().state) == (WHOLE_WAY[:3], True, "ERROR")
    let_go.set()
    clock.wait(8)
    [again] = library.tend()
    assert (again.id, again.status, states(again)[3:]) == (goal.id, "done", ["ERROR", *WHOLE_WAY])
    assert ("killed" in again.transitions[3].cause, again.transitions[2].seconds) == (True, None)
    assert "9000" in library.search("gate code")[0].text


@pytest.mark.backends("sqlite")
def test_watching_follows_a_folder(library, folder, monkeypatch):
    monkeypatch.setattr("wellread.upkeep.watching.LIST_EVERY", 0.01)
    library.add(docs := folder({"a.md": "The gate code is 4417.", "b.md": "Bees."}))
    watching = library.watch(stop=(stop := threading.Event()))
    timer = threading.Timer(60, stop.set)
    timer.start()
    assert next(watching).outcome == "Documents: 2 unchanged."
    folder({"a.md": "The gate code is 9000."})
    (docs / "b.md").unlink()
    assert next(watching).outcome == "Documents: 1 updated, 1 removed."
    docs.rename(away := docs.with_name("away"))
    assert next(watching).state == "ERROR"
    (away / "c.md").write_text("Cats.")
    away.rename(docs)
    assert next(watching).outcome == "Documents: 1 added, 1 unchanged."
    timer.cancel()
    stop.set()
    assert list(watching) == []


def test_a_user_sees_only_their_own_goals_and_those_of_their_sources(library, folder):
    library.add(folder({"pool.md": GUIDE}), groups="staff")
    library.refresh()
    library.ask(QUESTION, user=User("ann", "staff"))
    assert [goal.kind for goal in library.goals(user=User("bob", "staff"))] == ["refresh"]
    assert library.goals(user=User("guest")) == []
    library.remove(folder({}))
    assert library.goals() == []


@pytest.mark.parametrize("budget", [{"max_pages": 0}, {"max_seconds": 0}, {"max_seconds": float("nan")}])
def test_a_budget_of_nothing_is_refused(library, budget):
    with pytest.raises(UsageError):
        library.tend(**budget)
