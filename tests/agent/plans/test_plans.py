import threading

import pytest

from tests.agent.office import ACME, REVENUE, WHICH, called, kinds, of_kind, plan, use
from wellread import ModelError, UsageError, read_only
from wellread.core.events import Planned

FIND = use("web_search", "bought", query=WHICH)
ASK = use("tables", "revenue", question="What was the Q4 revenue of {bought}?")
NORWEGIAN = use("sql", "firms", query="SELECT Company FROM companies WHERE Country = 'Norway'")


def follow(library, *steps, question="Follow it."):
    return library.ask(question, plan={"steps": list(steps)})


def test_a_later_step_uses_what_an_earlier_one_found(working):
    library = working(plan(FIND, ASK), REVENUE)
    answer = library.ask(ACME, strategy="plan")
    assert kinds(answer) == ["web", "rows"] and "4200" in answer.text
    assert "Question: What was the Q4 revenue of Zenith Labs?" in library.chat.prompts[1]


def test_a_plan_that_is_not_valid_is_not_run_and_is_written_again(working, web):
    library = working(plan(ASK, FIND), plan(FIND, ASK), REVENUE)
    events = list(library.stream(ACME, strategy="plan"))
    assert [each.faults for each in of_kind(Planned, events)] == [("No earlier step is named 'bought'.",), ()]
    assert "No earlier step" in library.chat.prompts[1] and "4200" in events[-1].answer.text


def test_a_plan_is_revised_when_a_step_fails(working):
    library = working(plan(use("search", "bought", query=WHICH), ASK), plan(FIND, ASK), REVENUE)
    assert "4200" in library.ask(ACME, strategy="plan").text
    assert f"search failed on “{WHICH}”" in library.chat.prompts[1]


def test_a_dry_run_calls_no_tool_stores_nothing_and_can_be_followed(working, web):
    library = working(plan(FIND, ASK), REVENUE)
    drafted = library.plan(ACME)
    assert (web.queries, library.sessions(), drafted.question) == ([], [], ACME)
    assert "4200" in library.ask("", plan=drafted).text


def test_a_model_that_writes_no_valid_plan_is_a_clear_error_or_an_honest_answer(working):
    library = working("I would search the web.")
    with pytest.raises(ModelError, match="no valid plan"):
        library.plan(ACME)
    assert library.ask(ACME, strategy="plan").status == "unknown"


def test_steps_are_taken_for_each_row_and_their_results_gathered(working):
    each = use("sql", "revenue", query='SELECT "Q4 Revenue" FROM companies WHERE Company = {item}')
    total = use("calculate", expression="sum({revenue})")
    answer = follow(working(), NORWEGIAN, {"for_each": "firms", "do": [each]}, total)
    assert called(answer) == ["sql", "sql", "sql", "calculate"] and answer.claims[-1].text.replace(
        ",", ""
    ).endswith("= 4900")
    assert len(answer.claims) == 4


@pytest.mark.parametrize(
    ("test", "value", "holds"),
    [
        ("above", 4000, True),
        ("below", "4000", False),
        ("contains", "42", True),
        ("found", "", True),
        ("not_found", "", False),
    ],
)
def test_a_condition_chooses_the_steps(working, test, value, holds):
    branches = {
        "then": [use("calculate", expression="1 + 1")],
        "otherwise": [use("calculate", expression="2 + 2")],
    }
    answer = follow(
        working(), use("sql", "it", query=REVENUE), {"when": "it", "test": test, "value": value, **branches}
    )
    assert ("1 + 1" in answer.text, "2 + 2" in answer.text) == (holds, not holds)


def test_parallel_steps_really_run_together(working):
    both = threading.Barrier(2)

    @read_only
    def meet(side: str) -> str:
        both.wait(20)
        return f"{side} arrived"

    answer = follow(
        working(functions=[meet]), {"parallel": [use("meet", side="left"), use("meet", side="right")]}
    )
    assert "left arrived" in answer.text and "right arrived" in answer.text


def test_a_plan_stops_at_the_step_limit(working):
    answer = follow(
        working(max_steps=2), {"parallel": [use("calculate", expression=f"{n} + 1") for n in range(5)]}
    )
    assert answer.truncated and called(answer) == ["calculate"] * 2


@pytest.mark.parametrize(
    "step",
    [
        use("sql", query="SELECT COUNT(*) FROM companies WHERE Company = '{odd}'"),
        use("sql", query="SELECT COUNT(*) FROM companies WHERE Company = {odd}"),
        use("python", code="print(len('{odd}') - len({odd}))"),
    ],
)
def test_a_value_stays_a_value_in_sql_and_in_python(working, step):
    @read_only
    def odd() -> str:
        return "x' OR ''='"

    answer = follow(working(functions=[odd]), use("odd", "odd"), step)
    assert answer.claims[-1].text.rstrip(".").endswith("is 0")


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([], "0 calls"),
        ([use("teleport")], "no tool 'teleport'"),
        ([use("calculate", formula="1")], "expression is missing"),
        ([FIND, use("calculate", expression="{later}")], "No earlier step is named 'later'"),
        ([{"parallel": [FIND, ASK]}], "No earlier step is named 'bought'"),
        ([NORWEGIAN, {"for_each": "firms", "do": [FIND]}], "never use {item}"),
        ([FIND, {"when": "bought", "test": "above", "value": "x"}], "needs a number"),
        ([FIND, {"when": "bought", "test": "equals"}], "Step 2 has the test 'equals'"),
        ([{"tool": "search", "args": {}}], "Step 1 has a field 'args'"),
        ([FIND, {"for_each": "bought", "do": ["search"]}], "Step 2.1 is no step"),
    ],
)
def test_a_users_plan_is_checked_before_any_of_it_runs(working, web, steps, fault):
    with pytest.raises(UsageError) as refused:
        follow(working(), *steps)
    assert fault in str(refused.value) and web.queries == []


@pytest.mark.parametrize(
    "then",
    [use("python", code="sum({q})"), {"for_each": "q", "do": [use("calculate", expression="{item} + 1")]}],
)
def test_nothing_is_worked_out_from_only_some_of_the_rows(working, then):
    answer = follow(working(sql_rows=2), use("sql", "q", query='SELECT "Q4 Revenue" FROM companies'), then)
    assert called(answer) == ["sql"] and "raise sql_rows" in answer.text


def test_a_step_that_went_wrong_is_not_taken_for_one_that_found_nothing(working):
    test = {"when": "q", "test": "not_found", "then": [use("calculate", expression="1 + 1")]}
    answer = follow(working(), use("sql", "q", query="SELECT nonsense FROM companies"), test)
    assert called(answer) == ["sql"] and "no column nonsense" in answer.text


def test_an_error_that_lists_a_tables_columns_goes_with_its_source(working, folder):
    library = working()
    assert "Country" in follow(library, use("sql", query="SELECT nonsense FROM companies")).text
    library.remove(folder({}))
    assert library.sessions() == []
