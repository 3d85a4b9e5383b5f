import dataclasses
import re
import shutil
from pathlib import Path

import pytest
import typer

import wellread
from wellread.cli.app import build_app
from wellread.core.settings import Settings

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_every_command_flag_and_setting_is_in_the_reference():
    commands = typer.main.get_command(build_app()).commands
    flags = {
        flag for command in commands.values() for p in command.params for flag in p.opts if flag[0] == "-"
    }
    settings = [setting.name for setting in dataclasses.fields(Settings)]
    methods = [
        name for name in dir(wellread.Library) if callable(getattr(wellread.Library, name)) and name[0] != "_"
    ]
    names = [*commands, *flags, *settings, *methods]
    assert [name for name in names if not re.search(f"`{name}[` (]", REFERENCE)] == []


def test_the_reference_gives_the_real_defaults():
    table = REFERENCE.partition("## Settings")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?`) \| (.*?) \|", table, re.MULTILINE)
    stated = {
        name: value
        for names, values in rows
        for name, value in zip(re.findall(r"`(\w+)`", names), values.split(", "), strict=False)
    }
    for name, default in ((each.name, each.default) for each in dataclasses.fields(Settings)):
        if type(default) in (int, float):
            assert float(stated[name]) == default, name
        elif type(default) in (str, bool):
            assert stated[name].lower() == f"`{default}`".lower(), name


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^.*\bpytest$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text().splitlines()


@pytest.mark.models
def test_the_python_example_runs_on_these_docs(tmp_path, monkeypatch, capsys):
    shutil.copytree(
        ROOT / "docs", tmp_path / "docs", ignore=shutil.ignore_patterns("reference.md", "*.svg", "*.png")
    )
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", REFERENCE, re.DOTALL)
    exec(example, {})
    assert "wellread reindex" in capsys.readouterr().out
