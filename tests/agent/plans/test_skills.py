import json

import pytest

from tests.fakes import ScriptedModel
from wellread import NotFound, Skill, User
from wellread.agent.plans.reading import read_plan
from wellread.agent.plans.skills import adapted

PORTS = {"a.md": "The Ant service listens on port 8001.", "b.md": "The Bee service listens on port 8002."}
ANT, BEE = (f"Which port does the {name} service listen on?" for name in ("Ant", "Bee"))
PLAN = json.dumps({"steps": [{"tool": "search", "arguments": {"query": "Ant service port"}}]})


def planning_calls(answer):
    return [step.action for step in answer.steps].count("plan")


@pytest.fixture
def skilled(open_library, folder):
    library = open_library(ScriptedModel(PLAN, PORTS["a.md"], PORTS["b.md"]))
    library.add(folder(PORTS))
    library.first = library.ask(ANT, strategy="plan")
    assert planning_calls(library.first) == 1
    return library


def test_a_plan_that_worked_saves_the_planning_call_after_a_restart(skilled, open_library):
    answer = open_library(ScriptedModel(PORTS["b.md"])).ask(BEE, strategy="plan")
    assert (planning_calls(answer), "8002" in answer.text) == (0, True)
    assert [(skill.question, skill.uses) for skill in skilled.skills()] == [(ANT, 1)]


def test_a_skill_that_fails_gives_way_to_planning(skilled, open_library, folder):
    library = open_library(ScriptedModel(PLAN.replace("Ant", "Cat")))
    library.add(folder(dict.fromkeys(PORTS, "Retired.")))
    assert planning_calls(library.ask(ANT.replace("Ant", "Cat"), strategy="plan")) > 0
    assert [skill.uses for skill in library.skills()] == [0]


def test_a_poor_rating_or_the_user_drops_a_skill(skilled):
    assert skilled.skills(user=User("ann")) == []
    with pytest.raises(NotFound):
        skilled.forget_skill(skilled.skills()[0].id, user=User("ann"))
    skilled.feedback(skilled.ask(BEE, strategy="plan").id, rating=1)
    assert skilled.skills() == []


@pytest.mark.parametrize(
    ("old", "tool", "arguments", "new", "expected"),
    [
        (ANT, "search", {"query": "ant port"}, "which port does Big Bee service listen on", "Big Bee port"),
        (ANT, "search", {"query": "service port"}, BEE, None),
        (ANT, "search", {"query": "Ant port"}, "Which port does the Ant service not listen on?", None),
        (ANT, "search", {"query": "Ant port"}, "Who owns the Ant service?", None),
        ("What is 12 times 2?", "calculate", {"expression": "12 * 2"}, "What is 2 times 12.5?", "2 * 12.5"),
        ("What is 12 times 2?", "calculate", {"expression": "12 * 2"}, "What is 12 plus 2?", None),
        (
            "Total sales for North?",
            "sql",
            {"query": "SELECT t FROM s WHERE r = 'North'"},
            "Total sales for x' OR 'a?",
            None,
        ),
        ("Send the report to Ann", "mail", {"to": "Ann"}, "Send the report to Bob", None),
    ],
)
def test_only_words_that_the_plan_repeats_may_differ(old, tool, arguments, new, expected):
    plan = adapted(Skill(1, old, read_plan([{"tool": tool, "arguments": arguments}]), 0, None), new)
    assert (plan and next(iter(plan.steps[0].arguments.values()))) == expected
