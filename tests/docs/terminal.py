"""Types the manual's commands, in this process so that the models can be stand-ins."""

import os
import re
import shlex
from dataclasses import fields
from pathlib import Path

import typer
from typer.testing import CliRunner

from wellread.cli.app import build_app
from wellread.core.settings import Settings, load_settings
from wellread.crawl.private import PrivateHeaders

APP = build_app()
_COMMAND = typer.main.get_command(APP)
SITE = "https://docs.example.com/"
_ELSEWHERE = ("github.com/", "postgresql://", "tcp://", "0.0.0.0")
"""An argument that starts so needs another machine or a public address, so its line is only parsed."""


def parse(arguments, whole=True):
    """Raises if the command line would refuse them. Prose may leave out what a command requires."""
    command, context, name = _COMMAND, None, "wellread"
    arguments = [each for each in arguments if each not in ("--help", "--version")]
    while hasattr(command, "commands") and arguments:
        context = command.context_class(command, parent=context)
        name, *arguments = arguments
        assert name in command.commands, f"there is no command {name!r}"
        command = command.commands[name]
    if whole:
        command.make_context(name, arguments, parent=context)
    else:
        flags = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        given = arguments[: arguments.index("--")] if "--" in arguments else arguments
        assert {each.partition("=")[0] for each in given if re.match(r"--?\w", each)} <= flags


class Terminal:
    def __init__(self, monkeypatch, site, answer_id):
        self._monkeypatch, self.site, self.answer_id = monkeypatch, site, answer_id

    def wellread(self, *arguments, typed=""):
        done = CliRunner().invoke(APP, arguments, input=typed, catch_exceptions=False)
        assert done.exit_code == 0, f"wellread {shlex.join(arguments)}\n{done.output}"
        return done.stdout

    def enter(self, words):
        """Other programs' lines are passed over."""
        match words:
            case ["wellread", *arguments, ">", file]:
                Path(file).write_text(self._run(arguments), encoding="utf-8")
            case ["wellread", *arguments]:
                self._run(arguments)
            case ["docker", "compose", *rest] if "wellread" in rest:
                service, *inside = rest[rest.index("wellread") :]
                parse(inside[1:] if inside[0] == service else inside)
            case ["export", assignment]:
                self._export(*assignment.split("=", 1))

    def _run(self, arguments):
        parse(arguments)
        if any(each.startswith(_ELSEWHERE) for each in arguments):
            return ""
        if arguments[0] == "serve":
            arguments = [*arguments, "--port", "0"]
        here = [each.replace(SITE, self.site).replace("ANSWER_ID", self.answer_id) for each in arguments]
        return self.wellread(*here, typed="Which ports must be open?\n")

    def _export(self, name, value):
        if name.startswith("WELLREAD_HEADERS"):
            self._monkeypatch.setenv(name, value)
            assert PrivateHeaders(SITE).for_url(f"https://{value.split()[0]}/")
            return
        setting = name.removeprefix("WELLREAD_").lower()
        assert setting in {each.name for each in fields(Settings)}, f"there is no setting for {name}"
        load_settings(**{setting: value})
        if setting == "db":  # another home stands for the empty database
            name, value = "WELLREAD_HOME", os.environ["WELLREAD_HOME"] + "-db"
        self._monkeypatch.setenv(name, value)
