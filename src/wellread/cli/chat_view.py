"""What a chat shows around its answers."""

import re
import shlex
import sys
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from importlib import import_module

from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.cli.progress import Display
from wellread.core.events import Event, Finished, Started, Understood
from wellread.core.sessions import Session

RECAP_TURNS = 3
LISTED_SESSIONS = 20
PROMPT = "> "
_ID_CHARACTERS = 8
_LINE_CHARACTERS = 300
_COMMANDS = {
    "/new [NAME]": "Start a new session",
    "/sessions": "List the saved sessions",
    "/sessions ID": "Take one up again",
    "/trace [ANSWER_ID]": "Show how the last answer came about",
    "/help": "Show this",
    "/quit": "Leave, as Ctrl-D does. Ctrl-C stops only the answer.",
}


class Prompt:
    """Piped lines are echoed, so that the output reads as the conversation."""

    def __init__(self, is_typed: bool) -> None:
        self._is_typed = is_typed
        if hasattr(sys.stdin, "reconfigure"):
            sys.stdin.reconfigure(errors="replace")
        if is_typed:
            with suppress(ImportError):  # Windows has none, and its console edits lines itself
                import_module("readline")

    def read(self) -> str | None:
        """None at the end of the input."""
        if not self._is_typed:
            piped = sys.stdin.readline()
            if line := piped.lstrip("\ufeff").strip():
                _asked(line)
            return line if piped else None
        try:
            print()
            return input(PROMPT).strip()
        except KeyboardInterrupt:
            output.console(stderr=True).print("\nCtrl-D leaves.", style="dim")
            return ""
        except EOFError:
            print()
            return None


def greet() -> None:
    output.notice("Ask a question. /help lists the commands, and Ctrl-D leaves.", "dim")


def farewell(session: Session) -> None:
    output.notice(f"To carry on: wellread chat --session {shlex.quote(_short(session.id))}", "dim")


def stopped() -> None:
    output.console(stderr=True).print("\nStopped.", style="yellow")


def commands() -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    for command, meaning in _COMMANDS.items():
        table.add_row(Text(command, "cyan"), meaning)
    output.console().print(table)


def sessions(saved: Sequence[Session], current: str) -> None:
    console = output.console()
    if not saved:
        console.print("No session has been saved yet.")
        return
    table = Table("Session", "Last asked", "Turns", "First question", box=None, pad_edge=False)
    table.columns[0].overflow, table.columns[1].no_wrap, table.columns[2].justify = "fold", True, "right"
    for session in saved[:LISTED_SESSIONS]:
        name = Text(output.printable(_short(session.id)) + " *" * (session.id == current), "cyan")
        when = formatting.when(session.last_asked_at)
        table.add_row(name, when, str(len(session.answers)), formatting.clipped(session.question, 60))
    console.print(table)
    if len(saved) > LISTED_SESSIONS:
        console.print(f"and {len(saved) - LISTED_SESSIONS:,} older", style="dim")


def recap(session: Session, last_traces: Sequence[Sequence[Event]]) -> None:
    output.notice(f"Session {_short(session.id)}, {counted(len(session.answers), 'turn')} so far.", "dim")
    for event in (event for trace in last_traces for event in trace):
        match event:
            case Started():
                _asked(event.question)
            case Finished(answer):
                output.console().print(formatting.markdown(answer.text, headings=False), style="dim")


def telling(events: Generator[Event, None, None], display: Display) -> Generator[Event, None, None]:
    """Says how a follow-up was understood, so that a wrong guess can be seen and put right."""
    typed = ""
    with closing(events):
        for event in events:
            match event:
                case Started():
                    typed = event.question
                case Understood(question) if question != typed:
                    display.clear()
                    output.notice(f"↳ {formatting.clipped(question, _LINE_CHARACTERS)}", "dim")
            yield event


def is_made_up(session_id: str, starting: str = "") -> bool:
    """Such an id may be shortened. A name that someone chose may not."""
    return session_id.startswith(starting) and bool(re.fullmatch("[0-9a-f]{32}", session_id))


def _short(session_id: str) -> str:
    return session_id[:_ID_CHARACTERS] if is_made_up(session_id) else session_id


def _asked(question: str) -> None:
    output.console().print(f"\n{PROMPT}{output.printable(question)}", style="bold", soft_wrap=True)
