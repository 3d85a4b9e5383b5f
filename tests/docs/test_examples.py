"""Runs the examples in the README and the manual. The models are stand-ins, so no answer is judged here."""

import json
import os
import shlex
import sys
from datetime import UTC, datetime
from pathlib import Path
from types import ModuleType

import httpx2
import pytest

from tests.docs.pages import PAGES, ROOT, block, blocks, code_spans
from tests.docs.terminal import parse
from tests.llm.mock_chat import ask, serving_chat
from wellread import Alert, Library
from wellread.agent.tools import kit
from wellread.convert import formats
from wellread.core.settings import Settings, load_settings
from wellread.llm import specs
from wellread.monitoring import webhook
from wellread.server.running import Server
from wellread.server.served import Served

pytestmark = pytest.mark.usefixtures("_only_loopback")

SHELL = [one for one in blocks("sh", "console") if one.page != "benchmarks.md"]
PRINTS = {
    "README.md#use": "wellread export",
    "reference.md#python": "wellread reindex",
    "search.md#the-graph": "Temporal",
    "tools.md#your-own-tools": "14",
}


def each(examples):
    return pytest.mark.parametrize("example", examples, ids=str)


def test_no_block_is_in_a_language_that_goes_untested():
    assert {each.language for each in blocks()} <= {
        "sh",
        "console",
        "python",
        "toml",
        "json",
        "text",
        "mermaid",
    }


@each([one for one in SHELL if any(words[0] in ("wellread", "export", "docker") for words in one.commands())])
def test_the_commands_of_a_block_succeed_in_turn(example, terminal):
    for words in example.commands():
        if words[:2] == ["wellread", "approve"]:
            terminal.answer_id = waiting_call()
        terminal.enter(words)


def waiting_call():
    home = Path(os.environ["WELLREAD_HOME"])
    (home / "tools.py").write_text('def ring() -> str:\n    """Ring the bell."""\n    return "rung"\n')
    (home / "wellread.toml").write_text('functions = ["tools.py:ring"]')
    with Library() as library:
        return library.ask("Ring the bell.", plan={"steps": [{"tool": "ring"}]}).id


def test_the_commands_of_the_benchmarks_are_well_formed():
    """They need data that is not in the repository."""
    lines = [words for one in blocks("sh") if one.page == "benchmarks.md" for words in one.commands()]
    for program, *arguments in lines:
        if program == "wellread":
            parse(arguments)
        elif program == "python" and arguments[0].endswith(".py"):
            assert (ROOT / arguments[0]).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_flags_that_prose_names_exist(page):
    for span in code_spans(page):
        if span.startswith("wellread "):
            parse(shlex.split(span)[1:], whole=False)


@pytest.mark.parametrize("line", ["serch x", "search x --explane", "search x --mode loud", "token create"])
def test_a_wrong_line_is_refused_without_being_run(line):
    with pytest.raises(Exception, match=r"(?i)no command|no such option|not one of|missing"):
        parse(line.split())


@each([one for one in blocks("python") if one.page != "architecture.md"])
def test_a_python_example_runs(example, terminal, capsys):
    exec(example.text, {})
    assert PRINTS.get(str(example), "") in capsys.readouterr().out


@each(blocks("toml"))
def test_a_file_of_settings_loads(example, folder):
    home = folder({"wellread.toml": example.text}, "home")
    assert load_settings() != Settings(home=home)


# JSON says nothing of what it is for, so each section that has some names its use.


def evaluate(example, terminal):
    for line in example.text.splitlines():
        Path("items.jsonl").write_text(line, "utf-8")
        flags = ["--answers"] if example.section == "your-own-questions" else []
        assert json.loads(terminal.wellread("eval", "items.jsonl", "--json", *flags))["questions"] == 1


def add_rows(example, terminal):
    Path("rows.jsonl").write_text(example.text, "utf-8")
    terminal.wellread("add", "rows.jsonl")
    row = json.loads(example.text)
    hit = json.loads(terminal.wellread("search", row["text"], "--json"))["hits"][0]
    assert (hit["record_id"], hit["title"], hit["text"]) == (row["_id"], row["title"], row["text"])


def check(example, terminal):
    judged = json.loads(terminal.wellread("check", "--batch", "-", typed=example.text))
    assert judged["supported"] and judged["citations"][0]["uri"] == "evidence:1"


def follow_plan(example, terminal):
    Path("companies.csv").write_text("Company,Country,Staff\nFjord,Norway,10\nAlp,Austria,20\n")
    Path("revenue.csv").write_text("Company,Q4 revenue\nFjord,120\nAlp,80\n")
    Path("plan.json").write_text(example.text, "utf-8")
    terminal.wellread("add", "companies.csv", "revenue.csv")
    answer = json.loads(terminal.wellread("ask", "--plan", "plan.json", "--json"))
    assert {"sql", "search", "calculate"} <= {step["tool_name"] for step in answer["steps"]}


def connect_assistant(example, terminal):
    server = json.loads(example.text)["mcpServers"]["wellread"]
    if "command" in server:
        parse(server["args"])
        return
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    assert "list_sources" in post(server["url"], server["headers"] | accept, json.dumps(listing))


def post_alert(example, _):
    shown = json.loads(example.text)
    facts = shown["alert"] | {"at": datetime.fromisoformat(shown["alert"]["at"]).astimezone(UTC)}
    alert = Alert(**facts, is_sent=False, text=shown["text"].removeprefix("wellread: "))
    assert json.loads(webhook._body(alert)) == shown


USES = {
    "deployment.md#alerts": post_alert,
    "evaluation.md#your-own-questions": evaluate,
    "evaluation.md#measuring-the-judge-and-follow-ups": evaluate,
    "formats.md#json-lines": add_rows,
    "serving.md#coding-assistants": connect_assistant,
    "tools.md#plans": follow_plan,
    "writing.md#checking-a-text": check,
}


@each(blocks("json"))
def test_json_is_taken_by_what_it_is_for(example, terminal):
    USES[str(example)](example, terminal)


def post(url, headers, body):
    """To the same path of the test's own server, with a real token."""
    with Served() as library:
        token, server = library.create_token("ada"), Server(library, "127.0.0.1", 0)
        headers = {"Content-Type": "application/json"} | {
            name: value.replace("$TOKEN", "TOKEN").replace("TOKEN", token) for name, value in headers.items()
        }
        with server.running(), httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as http:
            return http.post(httpx2.URL(url).path, headers=headers, content=body).raise_for_status().text


def test_the_request_to_the_api_is_answered(terminal):
    [[_, url, *options]] = block("serving.md#the-api", "sh").commands()
    given = list(zip(options[::2], options[1::2], strict=True))
    headers = dict(value.split(": ") for flag, value in given if flag == "-H")
    assert json.loads(post(url, headers, dict(given)["-d"]))["status"] == "answered"


# The steps that docs/architecture.md gives in prose are taken here by patching.


def new_module(monkeypatch, section, name):
    module = ModuleType(name)
    monkeypatch.setitem(sys.modules, name, module)
    exec(block(f"architecture.md#{section}", "python").text, vars(module))
    return module


def test_each_example_of_the_architecture_has_a_test_below():
    sections = [each.section for each in blocks("python") if each.page == "architecture.md"]
    assert sections == ["adding-a-converter", "adding-a-tool", "adding-a-model"]


def test_the_new_converter_reads_subtitles(monkeypatch, terminal):
    new_module(monkeypatch, "adding-a-converter", "wellread.convert.subtitles")
    [kind] = [span for page in PAGES for span in code_spans(page) if span.startswith("Kind(")]
    monkeypatch.setitem(formats.BY_SUFFIX, ".srt", eval(kind, vars(formats)))
    Path("talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nGood morning.\n")
    terminal.wellread("add", "talk.srt")
    shown = json.loads(terminal.wellread("show", "talk.srt", "--json"))
    assert (shown["title"], shown["markdown"].strip()) == ("talk", "Good morning.")


def test_the_new_tool_can_be_called(monkeypatch, terminal):
    counting = new_module(monkeypatch, "adding-a-tool", "wellread.agent.tools.counting")
    others = kit.calculation_tools
    monkeypatch.setitem(kit.GROUPS, "counting", ("count_words",))
    monkeypatch.setattr(kit, "calculation_tools", lambda of: [*others(of), *counting.counting_tools()])
    plan = {"steps": [{"tool": "count_words", "arguments": {"text": "one two three"}}]}
    with Library() as library:
        assert "3 words" in library.ask("How many words?", plan=plan).text


def test_the_new_model_talks_to_its_server(monkeypatch):
    gateway = new_module(monkeypatch, "adding-a-model", "wellread.llm.served.gateway")
    monkeypatch.setattr(specs, "_APIS", (*specs._APIS, "gateway"))
    monkeypatch.setattr("wellread.llm.open_served", gateway.GatewayModel)
    with serving_chat(monkeypatch) as server:
        monkeypatch.setenv("GATEWAY_URL", f"http://{server.host}")
        assert ask("gateway:m")[0] == "Because."
