import json

import pytest

from tests.agent.office import use
from tests.cli.running import as_json, wellread

pytestmark = pytest.mark.models

TOOLS = """
from pathlib import Path

def add_note(text: str) -> str:
    "Add a note."
    with Path(__file__).with_name("notes.txt").open("a") as notes:
        notes.write(text)
    return "saved"
"""


@pytest.fixture
def home(folder, monkeypatch):
    monkeypatch.setenv("WELLREAD_MODEL", "none")
    steps = [use("calculate", "sum", expression="6 * 7"), use("add_note", text="It is {sum}.")]
    plan = json.dumps({"question": "Note the sum.", "steps": steps}).encode("utf-16")
    return folder(
        {"tools.py": TOOLS, "wellread.toml": 'functions = ["tools.py:add_note"]', "plan.json": plan}, "home"
    )


def test_a_plan_from_a_file_waits_and_another_process_approves_it(home):
    asked = wellread("ask", "--plan", home / "plan.json")
    [waiting] = as_json("approve")["approvals"]
    assert asked.returncode == 0 and f"wellread approve {waiting['id'][:12]}" in asked.stderr
    assert '"text": "It is 42."' in asked.stdout and not (home / "notes.txt").exists()
    assert "saved" in wellread("approve", waiting["id"][:12]).stdout
    assert wellread("approve", waiting["id"]).returncode == 2
    assert (home / "notes.txt").read_text() == "It is 42."
    assert "owner approved add_note" in wellread("trace").stdout


def test_tools_are_listed_and_can_be_limited(home):
    assert {each["name"]: each["writes"] for each in as_json("tools")["tools"]}["add_note"] is True
    refused = wellread("ask", "--plan", home / "plan.json", "--tools", "calculation")
    assert refused.returncode == 2 and "no tool 'add_note'" in refused.stderr


@pytest.mark.parametrize("flags", [["--plan", "wellread.toml"], ["--plan", "absent"], ["Why?", "--dry-run"]])
def test_a_plan_that_cannot_be_had_is_wrong_usage(home, flags):
    assert wellread("ask", *flags, cwd=home).returncode == 2
