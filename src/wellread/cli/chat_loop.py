"""Reads a line, answers it, and reads the next."""

import os
import re
import sys
import uuid
from collections.abc import Sequence

from wellread.cli import answer_view, chat_view, interrupts, output, tools_view, trace_view
from wellread.cli.progress import Display
from wellread.core.answers import Answer, Strategy
from wellread.core.errors import NotFound, UsageError
from wellread.core.events import Started
from wellread.core.sessions import Session
from wellread.library import Library

SHORTEST_PREFIX = 4  # of a session's id; anything shorter is taken for a name
_COMMAND = re.compile(r"(/\w*\??)(?:\s+(\S+))?")  # "/tmp is full. Why?" is a question


class Chat:
    def __init__(
        self,
        library: Library,
        display: Display,
        sources: Sequence[str],
        strategy: Strategy,
        tools: Sequence[str],
    ) -> None:
        self._library = library
        self._display = display
        self._sources = sources
        self._strategy = strategy
        self._tools = tools
        self._waiting: Answer | None = None
        self._session = uuid.uuid4().hex
        self._is_typed = sys.stdin.isatty()

    def run(self, session: str | None) -> bool:
        """False if a piped line failed. Someone who is typing has seen the error, and moved on."""
        prompt = chat_view.Prompt(self._is_typed)
        if self._is_typed:
            chat_view.greet()
        if session and (saved := self._find(session)):
            self._take_up(saved)
        elif session:
            self._session = session
            output.notice(f"Starting a new session, {session}.", "dim")
        whole = True
        while (line := prompt.read()) not in (None, "/quit", "/exit"):
            whole &= not line or self._attempt(line)
        if self._waiting:
            tools_view.how_to_approve(self._waiting)
        if self._is_typed and (saved := self._find(self._session)):
            chat_view.farewell(saved)
        return whole or self._is_typed

    def _attempt(self, line: str) -> bool:
        try:
            try:
                self._handle(line)
            finally:
                self._display.clear()
        except BrokenPipeError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            if interrupts.caused(error) and self._is_typed:
                chat_view.stopped()
            elif interrupts.caused(error) or os.environ.get("WELLREAD_DEBUG"):
                raise
            else:
                output.error(output.explained(error))
            return False
        return True

    def _handle(self, line: str) -> None:
        match command.groups() if (command := _COMMAND.fullmatch(line)) else None:
            case None:
                self._reply(line)
            case ("/help" | "/?" | "/", _):
                chat_view.commands()
            case ("/new", name):
                if name and self._find(name):
                    raise UsageError(f"There is already a session {name}; /sessions {name} takes it up.")
                self._session = name or uuid.uuid4().hex
                output.notice("Starting a new session.", "dim")
            case ("/sessions", None):
                chat_view.sessions(self._library.sessions(), self._session)
            case ("/sessions", str(name)):
                if not (saved := self._find(name)):
                    raise NotFound(f"There is no session {name}; /sessions lists them.")
                self._take_up(saved)
            case ("/trace", answer_id):
                trace_view.show(self._library.trace(answer_id or self._last_asked()))
            case _:
                raise UsageError(f"There is no command {line.split()[0]}; /help lists them.")

    def _reply(self, line: str) -> None:
        """Only the very next thing said can approve a call, and only if it is a plain yes."""
        waiting, self._waiting = self._waiting, None
        if waiting and (word := line.lower().rstrip(".!")) in ("y", "yes", "n", "no"):
            answer = (self._library.approve if word[0] == "y" else self._library.deny)(waiting.id)
            answer_view.show(answer, self._display)
        else:
            if waiting:
                tools_view.how_to_approve(waiting)
            events = self._library.stream(
                line, sources=self._sources, strategy=self._strategy, session=self._session, tools=self._tools
            )
            answer = answer_view.follow(chat_view.telling(events, self._display), self._display)
        if answer.pending:
            self._waiting = answer
            output.notice("Run it? Answer yes or no.")

    def _last_asked(self) -> str:
        """A turn that was stopped is not among its session's answers, but has a trace."""
        latest = self._library.trace()[0]
        if isinstance(latest, Started) and latest.session == self._session:
            return latest.id
        if saved := self._find(self._session):
            return saved.answers[-1]
        raise NotFound("This session has no answer to trace yet; ask a question first.")

    def _find(self, name: str) -> Session | None:
        saved = self._library.sessions()
        found = [session for session in saved if session.id == name]
        if not found and len(name) >= SHORTEST_PREFIX:
            found = [session for session in saved if chat_view.is_made_up(session.id, starting=name)]
        if len(found) > 1:
            raise UsageError(f"Several sessions begin with {name}; give more of the id.")
        return found[0] if found else None

    def _take_up(self, session: Session) -> None:
        self._session = session.id
        chat_view.recap(
            session, [self._library.trace(run) for run in session.answers[-chat_view.RECAP_TURNS :]]
        )
