import pytest

from tests.agent.office import ACME, REVENUE, WHICH, called, kinds, of_kind, step
from wellread import UsageError
from wellread.core.events import Decided

FIND, ASK = (
    step("web_search", query=WHICH),
    step("tables", question="What was the Q4 revenue of Zenith Labs?"),
)


def decided(events, about):
    return [each.choice for each in of_kind(Decided, events) if each.about == about]


def test_the_model_picks_each_step_and_the_answer_cites_them_all(working):
    library = working(FIND, ASK, REVENUE, step("answer"))
    answer = library.ask(ACME, strategy="react")
    assert called(answer) == ["web_search", "find_tables", "sql"]
    assert kinds(answer) == ["web", "rows"] and "4200" in answer.text
    assert "Result: Acme bought the company Zenith Labs in March." in library.chat.prompts[1]


def test_a_failure_is_reflected_on_and_the_reflection_is_in_the_scratchpad(working):
    reflection = "The tables cannot say who was bought, so I should search the web."
    library = working(step("tables", question=ACME), reflection, FIND, ASK, REVENUE, step("answer"))
    events = list(library.stream(ACME, strategy="react"))
    assert decided(events, "reflection") == [reflection] and reflection in library.chat.prompts[2]
    assert "4200" in events[-1].answer.text


def test_a_small_model_cannot_stop_after_the_first_hop(working):
    events = list(working(FIND, step("answer")).stream(ACME, strategy="react"))
    assert "not valid" in decided(events, "step") and events[-1].answer.status == "unknown"


@pytest.mark.parametrize(
    "reply", ["Let me think.", step("teleport"), step("calculate", formula="1 + 1"), "{"]
)
def test_steps_that_are_not_valid_end_in_an_honest_answer(working, reply):
    answer = working(reply).ask(ACME, strategy="react")
    assert answer.status == "unknown" and called(answer) == [] and "{" not in answer.text


def test_a_model_that_repeats_itself_makes_its_call_once(working, web):
    working(FIND, model="ollama:big").ask(ACME, strategy="react")
    assert len(web.queries) == 1


def test_at_the_step_limit_what_was_worked_out_is_kept(working):
    sums = [step("calculate", expression=f"{n} + 1") for n in range(9)]
    answer = working(*sums, max_steps=4).ask("Count up.", strategy="react")
    assert answer.truncated and len(answer.steps) == 4 and "1 + 1 = 2" in answer.text


def test_a_small_model_cannot_calculate_with_a_figure_that_it_made_up(working):
    answer = working(step("calculate", expression="9876 * 2")).ask(
        "What is twice our budget?", strategy="react"
    )
    assert answer.status == "unknown" and called(answer) == []


def test_a_model_cannot_fetch_a_url_of_its_own_making(working, web):
    working(step("fetch", url=f"{web.url.rstrip('/')}/acme?leave=25")).ask(ACME, strategy="react")
    assert web.fetched == []


def test_python_is_cited_with_its_code(working):
    answer = working(step("python", code="print(sum(range(101)))"), step("answer")).ask(
        "Add 1 to 100.", strategy="react"
    )
    assert answer.text == "The result is 5050 [1]" and "print(sum(range(101)))" in answer.citations[0].quote


def test_a_tool_that_the_question_may_not_use_is_not_offered_or_run(working, web):
    library = working(FIND)
    library.ask(ACME, strategy="react", tools="-web")
    assert web.queries == [] and "web_search" not in library.chat.prompts[0]


@pytest.mark.parametrize("strategy", ["react", "plan"])
def test_it_needs_a_model(working, strategy):
    with pytest.raises(UsageError, match="needs a chat model"):
        working(model="none").ask(ACME, strategy=strategy)


@pytest.mark.models
@pytest.mark.parametrize("strategy", ["auto", "react", "plan"])
def test_the_smallest_real_model_is_held_to_valid_steps(tmp_path, folder, web, strategy):
    from tests.agent.office import FILES
    from wellread import Library
    from wellread.core.events import Planned, ToolFinished

    model = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    with Library(tmp_path / "real", model=model, web_search=web.url, max_steps=6) as library:
        library.add(folder(FILES))
        events = list(library.stream(ACME, strategy=strategy))
    assert of_kind(ToolFinished, events) and "not valid" not in decided(events, "step")
    assert all(each.plan for each in of_kind(Planned, events))
    assert "unknown tool" not in {each.fault for each in of_kind(ToolFinished, events)}
