"""The log and the metrics."""

import json
import stat
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.agent.office import step
from tests.fakes import ScriptedModel
from tests.monitoring.conftest import GATE, logged
from wellread import ModelError, User, read_only
from wellread.core.events import ModelFinished, Started, ToolFinished
from wellread.monitoring.log import MOST_WAITING, Log
from wellread.monitoring.meters import MOST_VALUES
from wellread.monitoring.records import WebhookFailed

REPLY = "The gate code is 4417 [1]."
STEP = ("step", "action", "tool_name", "latency_ms", "prompt_tokens", "completion_tokens")


def samples(library):
    families = text_string_to_metric_families(library._monitor.metrics().decode())
    return [sample for family in families for sample in family.samples]


def measured(library, name, **labels):
    its = [each for each in samples(library) if each.name == f"wellread_{name}"]
    return sum(each.value for each in its if labels.items() <= each.labels.items())


def test_each_step_is_logged_and_measured_as_the_answer_has_it(stocked, log):
    library = stocked(ScriptedModel(REPLY), log=str(log))
    library._monitor.start_metrics()
    answer = library.ask(GATE)
    started, *steps, finished = logged(library, log)
    assert [[line[name] for name in STEP] for line in steps] == [
        [getattr(each, name) for name in STEP] for each in answer.steps
    ]
    assert (started["run"], finished["status"], finished["steps"]) == (answer.id, "answered", 2)
    assert measured(library, "tokens_total", type="prompt") == answer.usage.prompt_tokens > 0
    assert measured(library, "tool_calls_total", tool="search", outcome="ok") == 1
    assert measured(library, "runs_total", status="answered") == 1
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_neither_holds_a_word_that_a_user_a_tool_or_a_model_chose(stocked, log):
    @read_only
    def look_up(name: str) -> str:
        """Look a person up."""
        raise ValueError(f"No {name}")

    chat = ScriptedModel(step("look_up", name="Zebulon"), "Zebulon is missing.", step("answer"))
    library, user = stocked(chat, log=str(log), functions=[look_up]), User("zebulon", "zebulons")
    library._monitor.start_metrics()
    library.ask("Who is Zebulon?", strategy="react", session="zebulon's chat", user=user)
    watcher = library._monitor.watch(Started("id", "zebulon", "Zebulon?"), [], user)
    watcher.observe(ToolFinished("zebulon", (), 1, error="No zebulon", fault="unknown tool"))
    watcher.observe(ModelFinished("local:/home/zebulon/small.gguf", 1, 1, 1, reply="Zebulon"))
    library._monitor.request("ZEBULON", "/v1/query", 405, 0.01, user)
    assert measured(library, "tool_calls_total", tool="look_up", outcome="failed") == 1
    assert measured(library, "tool_calls_total", tool="unknown") == 1
    assert "zebulon" not in (json.dumps(logged(library, log)) + library._monitor.metrics().decode()).lower()


def test_a_pseudonym_is_stable_in_a_library_and_differs_between_libraries(open_library, log):
    for home, name in (("one", "ann"), ("one", "ann"), ("one", "bob"), ("two", "ann")):
        library = open_library(home=home, log=str(log))
        library.ask("Hello", session="chat", user=User(name))
        lines = logged(library, log, "started")
    for field in ("user", "session"):
        first, again, *others = (line[field] for line in lines)
        assert first == again and len({first, *others}) == 3


def test_a_run_ends_once_however_it_ends(stocked, log):
    library = stocked(ScriptedModel(ModelError("It is down."), REPLY), log=str(log))
    with pytest.raises(ModelError):
        library.ask(GATE)
    for last in ("tool_finished", "finished"):
        events = library.stream(GATE)
        next(event for event in events if event.type == last)
        events.close()
    stopped = library.runs()[1].id
    library.resume(stopped)
    ends = [(line["status"], line["error"]) for line in logged(library, log, "finished")]
    assert ends == [("failed", "ModelError"), ("stopped", None), ("answered", None), ("answered", None)]
    assert [line["step"] for line in logged(library, log, "step") if line["run"] == stopped] == [1, 2]


def test_a_log_that_cannot_be_written_is_mentioned_once_and_fails_no_answer(stocked, tmp_path, caplog):
    library = stocked(log=str(tmp_path / "no such folder" / "log"))
    assert all("4417" in library.ask(GATE).text for _ in range(2))
    library.close()
    assert ["check the setting log" in message for message in caplog.messages] == [True]


def test_a_log_that_is_stuck_holds_nobody_up_and_says_what_it_dropped(log, monkeypatch):
    is_stuck, may_go_on, append = threading.Event(), threading.Event(), Log._append

    def slowly(self, text):
        is_stuck.set()
        may_go_on.wait()
        append(self, text)

    monkeypatch.setattr(Log, "_append", slowly)
    stuck = Log(str(log), bytes)
    stuck.add(WebhookFailed(500))
    is_stuck.wait()
    for _ in range(MOST_WAITING + 7):
        stuck.add(WebhookFailed(500))
    may_go_on.set()
    assert [line["lines"] for line in logged(stuck, log, "dropped")] == [7]


def test_a_dash_logs_to_stderr_and_nothing_is_logged_unasked(open_library, capsys):
    for log, expected in ((None, []), ("-", ["request"])):
        with open_library(log=log) as library:
            library._monitor.request("GET", "/healthz", 200, 0.001, None)
        assert [json.loads(line)["event"] for line in capsys.readouterr().err.splitlines()] == expected


@pytest.mark.parametrize("is_logging", [True, False])
def test_a_fault_has_its_frames_and_causes_but_no_message(open_library, log, caplog, is_logging):
    library = open_library(log=str(log) if is_logging else None)
    with pytest.raises(RuntimeError) as caught:
        raise RuntimeError("zebulon") from ExceptionGroup("zebulon", [KeyError("zebulon")])
    library._monitor.fault(caught.value)
    [line] = logged(library, log) if is_logging else map(json.loads, caplog.messages)
    assert line["error"] == "RuntimeError" and line["frames"][0].startswith(f"{__name__}:test_a_fault")
    assert line["causes"][0]["causes"][0]["error"] == "KeyError" and "zebulon" not in str(line)


def test_a_goal_is_reported_without_its_subject(stocked, log, clock):
    library = stocked(log=str(log))
    library._monitor.start_metrics()
    clock.wait(days=30)
    [goal] = library.tend()
    library._monitor.goal(goal)
    line = logged(library, log, "goal")[-1]
    assert list(line["seconds"]) == ["PLANNING", "EXECUTING", "REFLECTING"] and "file:" not in str(line)
    assert measured(library, "goals_total", kind="refresh", outcome="done") >= 1


def test_labels_are_bounded_and_each_library_has_its_own_metrics(open_library):
    library, other = open_library(), open_library(home="other")
    for each in (library, other):
        each._monitor.start_metrics()
    for n in range(MOST_VALUES + 5):
        library._monitor.request("GET", f"/{n}", 200, 0.2, None)
    assert measured(library, "http_requests_total", route="other") == 5
    assert measured(library, "http_request_seconds_sum", route="/0") == 0.2
    assert measured(other, "http_requests_total") == 0
