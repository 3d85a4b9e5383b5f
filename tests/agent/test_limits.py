"""Whatever tools, models and planners do, a run ends within its budget, in an answer or a clear error."""

import itertools
import threading
import time
from datetime import UTC, datetime

import pytest

from tests.agent.pool import QUESTION, RIGHT
from tests.fakes import ScriptedModel
from wellread import ModelError, Started, WellreadError, Wrote
from wellread.agent.actions import CallTool, Respond
from wellread.agent.tools import Findings, kit
from wellread.agent.tools.tool import built_in
from wellread.core.answers import Evidence
from wellread.core.errors import PromptTooLong
from wellread.core.events import Decided, ToolFinished
from wellread.llm import Completed
from wellread.search.searcher import Searcher

QUOTE = "The pool holds 8 connections by default."
SEARCH = CallTool("search", {"query": QUESTION})


@pytest.fixture
def planning(monkeypatch):
    """Makes `plain` follow these moves, with these further tools."""

    def plan(moves, *tools):
        from wellread.agent import agent

        own, more = kit.document_tools, built_in("documents", *tools)
        monkeypatch.setattr(kit, "document_tools", lambda searcher: [*own(searcher), *more])
        monkeypatch.setattr(agent.Plain, "moves", lambda *_: (move for move in moves))

    return plan


@pytest.fixture
def stuck():
    """Something to wait on until the test is over."""
    over = threading.Event()
    yield over.wait
    over.set()


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]


@pytest.mark.parametrize("cap", [1, 4])
def test_a_repeated_search_runs_once_and_its_findings_are_used(asking, planning, cap):
    planning(itertools.repeat(SEARCH))
    answer = asking(ScriptedModel(RIGHT), max_steps=cap).ask(QUESTION, strategy="plain")
    assert [step.action for step in answer.steps] == ["call_tool", "answer"]
    assert (answer.text, answer.truncated) == (f"{RIGHT} [1]", True)


def test_a_planner_that_never_stops_is_stopped_at_the_step_limit(asking, planning):
    def clock(tick: int) -> Findings:
        text = "The time is 12:00."
        return Findings((Evidence("web", "tool:clock", "Clock", text, text, datetime.now(UTC)),))

    planning((CallTool("clock", {"tick": tick}) for tick in itertools.count()), clock)
    answer = asking(max_steps=5).ask("What is the time?", strategy="plain")
    assert (answer.text, answer.truncated, len(answer.steps)) == ("The time is 12:00. [1]", True, 5)
    assert (answer.citations[0].kind, answer.citations[0].pin) == ("web", None)


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (CallTool("guess", {}), "no tool 'guess'"),
        (CallTool("search", {}), "query"),
        (CallTool("search", {"query": "pool", "k": 10**6}), "k: "),
        (CallTool("search", {"query": "pool", "mode": "psychic"}), "mode: "),
        (CallTool("search", {"query": "pool", "user": "admin"}), "user: "),
        (CallTool("crash", {}), "ZeroDivisionError"),
        (CallTool("leave", {}), "SystemExit"),
        (CallTool("babble", {}), "not evidence"),
        (CallTool("half_babble", {}), "not evidence"),
    ],
)
def test_a_bad_call_is_a_recorded_step_that_the_run_recovers_from(asking, planning, call, said):
    def crash() -> Findings:
        raise ZeroDivisionError

    def leave() -> Findings:
        raise SystemExit(3)

    def babble() -> Findings:
        return "\x00rubbish"

    def half_babble() -> Findings:
        return Findings((None, 7))

    planning([call, SEARCH, Respond()], crash, leave, babble, half_babble)
    events = list(asking(ScriptedModel(RIGHT)).stream(QUESTION, strategy="plain"))
    assert said in of_kind(ToolFinished, events)[0].error
    assert events[-1].answer.text == f"{RIGHT} [1]"


@pytest.mark.parametrize("limit", ["tool_seconds", "max_seconds"])
def test_a_search_that_hangs_is_left_behind(asking, monkeypatch, stuck, limit):
    library = asking(**{limit: 0.05})
    monkeypatch.setattr(Searcher, "search", lambda *_: stuck())
    if limit == "tool_seconds":
        with pytest.raises(WellreadError, match="raise tool_seconds"):
            library.ask(QUESTION)
    else:
        answer = library.ask(QUESTION)
        assert (answer.status, answer.truncated) == ("unknown", True)
        assert "had to stop" in answer.text


class Endless(ScriptedModel):
    """Ignores its token limit and its deadline."""

    def stream(self, messages, max_tokens, **_):
        yield from self.replies[:-1]
        yield from itertools.repeat(self.replies[-1])


@pytest.mark.parametrize("strategy", ["auto", "plain"])
@pytest.mark.parametrize("piece", ["la ", "\n", "`", "Blah blah. ", "\x00\udc80", "{"])
def test_a_model_that_never_stops_is_stopped_and_none_of_it_is_supported(asking, strategy, piece):
    answer = asking(Endless(piece), answer_tokens=16).ask(QUESTION, strategy=strategy)
    assert all(QUOTE in claim.text for claim in answer.claims if claim.verdict == "supported")


def test_out_of_time_in_the_model_it_answers_in_quotes(asking, monkeypatch):
    class Slow(ScriptedModel):
        def stream(self, messages, max_tokens, **_):
            later = time.monotonic() + 1000
            monkeypatch.setattr("wellread.core.limits.time", type("Clock", (), {"monotonic": lambda: later}))
            yield RIGHT

    events = list(asking(Slow()).stream(QUESTION))
    assert (events[-1].answer.text.startswith(QUOTE), events[-1].answer.truncated) == (True, True)
    assert "max_seconds" in of_kind(Decided, events)[-1].reason


def test_out_of_tokens_it_answers_in_quotes_without_calling_the_model(asking):
    model = ScriptedModel(RIGHT)
    answer = asking(model, max_tokens=20).ask(QUESTION)
    assert (answer.text.startswith(QUOTE), answer.truncated, model.prompts) == (True, True, [])


def test_cancelling_ends_the_run_with_what_it_has(asking):
    model, cancel = ScriptedModel(RIGHT), threading.Event()
    for event in asking(model).stream(QUESTION, cancel=cancel):
        if isinstance(event, ToolFinished):
            cancel.set()
    assert (event.answer.text.startswith(QUOTE), event.answer.truncated, model.prompts) == (True, True, [])


def test_a_model_that_fails_in_mid_answer_takes_nothing_back(asking):
    class Failing(ScriptedModel):
        def stream(self, messages, max_tokens, **_):
            yield f"{RIGHT} Idle ones"
            raise ModelError("It fell over.")

    events = list(asking(Failing()).stream(QUESTION))
    assert [event.text for event in of_kind(Wrote, events)] == [f"{RIGHT} [1]"]
    assert events[-1].answer.truncated


def test_a_stream_that_just_ends_is_a_clear_error_and_leaves_a_trace(asking):
    class Mute(ScriptedModel):
        def stream(self, messages, max_tokens, **_):
            yield from ()

    library = asking(Mute())
    with pytest.raises(ModelError, match="stopped in mid-answer"):
        library.ask(QUESTION)
    trace = library.trace()
    assert isinstance(trace[0], Started)
    assert "mid-answer" in trace[-1].error


def test_a_prompt_that_is_too_long_loses_its_lowest_passages_and_the_trace_says_so(asking):
    class Narrow(ScriptedModel):
        def stream(self, messages, max_tokens, **_):
            if "flour" in messages[-1].content:
                raise PromptTooLong("The prompt is too long.")
            self.prompts.append(messages[-1].content)
            yield from (RIGHT, Completed(1, 1, False))

    model = Narrow()
    events = list(asking(model).stream(QUESTION, strategy="plain"))
    assert QUESTION in model.prompts[0]
    assert events[-1].answer.text == f"{RIGHT} [1]"
    assert "prompt" in [decision.about for decision in of_kind(Decided, events)]


def test_a_prompt_that_cannot_be_made_to_fit_is_an_error(asking):
    with pytest.raises(ModelError, match="too long"):
        asking(ScriptedModel(PromptTooLong("The prompt is too long."))).ask(QUESTION)


def test_out_of_tokens_a_reworking_goes_by_rule(asking):
    session = asking(ScriptedModel(f"{RIGHT} Idle ones close after a minute.")).ask(QUESTION).session
    answer = asking(ScriptedModel(RIGHT), max_tokens=5).ask("shorter", session=session)
    assert (answer.text, answer.truncated) == (f"{RIGHT} [1]", True)


def test_a_model_that_fails_on_the_second_part_leaves_that_to_quotes(asking):
    model = ScriptedModel(RIGHT, ModelError("It fell over."))
    answer = asking(model).ask(f"{QUESTION} How do I change the pool size?")
    assert (answer.text.startswith(RIGHT), "resize" in answer.text, answer.truncated) == (True, True, True)
