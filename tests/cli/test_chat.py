"""Chat and trace, run in this process with stand-in models."""

import io
import json
import sys

import pytest

from tests.agent.office import plan, step, use
from tests.fakes import ScriptedModel
from wellread import Library, Wrote
from wellread.cli import app, output, trace_view
from wellread.core.events import Decided, ModelFinished, ModelStarted, Started, ToolFinished, ToolStarted

KETTLE = "# Kettle\n\nDescale the kettle with vinegar.\n\n# Toaster\n\nThe toaster has a crumb tray."


class Keyboard(io.StringIO):
    def isatty(self):
        return True

    def readline(self):
        if (line := super().readline()) == "^C\n":
            raise KeyboardInterrupt
        return line


@pytest.fixture
def run(library, folder, monkeypatch, capsys):
    library.add(folder({"kitchen.md": KETTLE}))
    monkeypatch.setenv("COLUMNS", "200")
    output.console.cache_clear()

    def run_command(*arguments, lines=(), stdin=io.StringIO):
        monkeypatch.setattr(sys, "argv", ["wellread", *arguments])
        monkeypatch.setattr(sys, "stdin", stdin("".join(f"{line}\n" for line in lines)))
        with pytest.raises(SystemExit) as leaving:
            app.run()
        return leaving.value.code, *capsys.readouterr()

    yield run_command
    output.console.cache_clear()


def test_a_session_is_taken_up_where_it_was_left(run, library):
    run(
        "chat", lines=["How do I descale the kettle?", "", "/new", "What is the toaster?", "/quit", "Unread?"]
    )
    toaster, kettle = library.sessions()
    status, shown, _ = run("chat", "--session", kettle.id[:6], lines=["And with vinegar?", "/sessions"])
    assert status == 0
    assert shown.index("> How do I descale the kettle?") < shown.index("> And with vinegar?")
    assert shown.index(f"{kettle.id[:8]} *") < shown.index(toaster.id[:8])
    assert [len(session.answers) for session in library.sessions()] == [2, 1]


def test_a_follow_up_is_shown_as_it_was_understood(run):
    _, _, told = run("chat", lines=["How do I descale the kettle?", "And with vinegar?"])
    assert told == "↳ How do I descale the kettle with vinegar?\n"


def test_a_bad_line_does_not_end_the_chat(run):
    lines = ["/nope", "/trace", "/sessions nowhere", "x" * 20_000, "How do I descale the kettle?", "/trace"]
    status, shown, told = run("chat", lines=lines)
    assert (status, len(told.splitlines())) == (1, 4)
    assert "search(" in shown


@pytest.mark.parametrize(("mishap", "said"), [(KeyboardInterrupt, "Stopped."), (ValueError, "Unexpected")])
def test_an_answer_that_is_stopped_or_fails_leaves_the_chat_running(run, monkeypatch, mishap, said):
    stream, mishaps = Library.stream, [mishap]

    def breaking(*arguments, **options):
        for event in stream(*arguments, **options):
            if isinstance(event, Wrote) and mishaps:
                raise mishaps.pop()
            yield event

    monkeypatch.setattr(Library, "stream", breaking)
    lines = ["What does the toaster have?", "/trace", "^C", "How do I descale the kettle?"]
    status, shown, told = run("chat", "--session", "my notes", lines=lines, stdin=Keyboard)
    assert status == 0
    assert said in told
    assert shown.index("failed, was stopped") < shown.index("with vinegar")
    assert told.endswith("wellread chat --session 'my notes'\n")


def test_trace_shows_the_latest_answer_or_the_one_named(run, library):
    first = library.ask("How do I descale the kettle?")
    library.ask("What does the toaster have?")
    assert "What does the toaster have?" in run("trace")[1]
    events = json.loads(run("trace", first.id[:8], "--json")[1])["events"]
    assert (events[0]["type"], events[-1]["answer"]["text"]) == ("started", first.text)
    assert run("trace", "zzz")[0] == 1


def test_a_timeline_has_reasons_costs_dropped_sentences_and_errors(run, capsys):
    trace_view.show(
        [
            Started("a", "s", "What is [bold]this\x1b[2J?"),
            ToolStarted("search", {"query": "naïve"}),
            ToolFinished("search", (), 1500, error="It timed out."),
            Decided("model", "ollama:big", "a comparison"),
            ModelStarted("ollama:big"),
            ModelFinished("ollama:big", 20, 1200, 30, ("It is red.",), cost=0.0021),
            ModelStarted("ollama:big", "revise"),
        ]
    )
    assert " ".join(capsys.readouterr().out.split()).startswith(
        "question What is [bold]this?[2J? answer a · auto session s "
        'tool 1.50 s search(query="naïve") failed: It timed out. '
        "model ollama:big — a comparison "
        "answer 0.02 s ollama:big · 1,200 tokens in, 30 out · cost 0.002100 dropped: It is red. "
        "revise ollama:big did not finish result None"
    )


@pytest.mark.parametrize(("word", "notes"), [("yes", ["milk"]), ("no", []), ("What is the toaster?", [])])
def test_chat_asks_before_a_tool_writes(run, library, open_library, folder, monkeypatch, word, notes):
    written = library.home / "notes.txt"
    tool = f'def add_note(text: str) -> None:\n    open({str(written)!r}, "a").write(text)\n'
    folder({"tools.py": tool, "wellread.toml": 'functions = ["tools.py:add_note"]'}, "home")
    open_library(ScriptedModel(step("add_note", text="milk"), step("answer")))
    status, shown, told = run("chat", lines=["Add a note saying milk", word, "yes"])
    assert status == 0 and '"text": "milk"' in shown and "Run it?" in told
    assert (written.read_text().split() if written.exists() else []) == notes


def test_a_dry_run_prints_a_plan_that_can_be_edited_and_followed(run, open_library, tmp_path):
    open_library(ScriptedModel(plan(use("calculate", expression="6 * 7"))))
    status, printed, _ = run("ask", "Work out six sevens.", "--dry-run")
    (file := tmp_path / "plan.json").write_text(printed.replace("6 * 7", "6 * 8"))
    assert status == 0 and "= 48" in run("ask", "--plan", str(file))[1]
