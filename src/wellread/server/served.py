"""The library as the server sees it: what routes need beyond the public methods."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urldefrag

from wellread.agent.actions import CallTool
from wellread.core.answers import Answer
from wellread.core.arguments import Location, query_text
from wellread.core.errors import Forbidden, NotFound, SourceError, UsageError
from wellread.core.events import Event, Finished, Started, ToolFinished
from wellread.core.goals import State
from wellread.core.learning import Memory
from wellread.core.limits import Deadline
from wellread.core.progress import Observer, ignore
from wellread.core.reports import AddReport, ListedDocument, StoredDocument
from wellread.core.sessions import Turn
from wellread.core.settings import Settings
from wellread.core.users import OWNER, Erased, User
from wellread.graph.knowledge import KnowledgeGraph
from wellread.library import Library
from wellread.lifecycle import state_of
from wellread.llm import check_model_spec
from wellread.monitoring import Monitor
from wellread.runner import Events
from wellread.server.bodies import Commission
from wellread.server.hearing import heard_by, observer
from wellread.server.problems import discreet
from wellread.server.rates import Rates
from wellread.server.shapes import Exchange, Quoted
from wellread.store import (
    changes,
    erasing,
    feedback,
    listing,
    revisions,
    runs,
    sessions,
    sources,
    tokens,
    uploads,
)
from wellread.store.filters import Filters
from wellread.text.surroundings import around

LOCAL_USER = replace(OWNER, role="admin")
"""Whoever is at the machine, while the library has no tokens. With a role, a question adds no source."""

MOST_TURNS, GRAPHS_KEPT = 200, 4


class Served(Library):
    def __init__(
        self, home: Location | None = None, *, on_progress: Observer = ignore, **settings: object
    ) -> None:
        super().__init__(home, on_progress=observer(on_progress), check_embedder=True, **settings)
        for spec in filter(None, [self._settings.model, self._settings.strong_model]):
            check_model_spec(spec)
        self.rates = Rates.of(self._catalog, self._settings.requests_per_minute)
        self._graphs: dict[object, KnowledgeGraph] = {}
        self._surveying = threading.Lock()

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def monitor(self) -> Monitor:
        return self._monitor

    def needs_tokens(self) -> bool:
        with self._catalog.read() as db:
            return tokens.are_needed(db)

    def holder_of(self, token: str | None) -> User | None:
        """While none is needed, any is ignored: some clients insist on sending a key."""
        with self._catalog.read() as db:
            if token and (user := tokens.holder(db, token)):
                return user
            return None if tokens.are_needed(db) else LOCAL_USER

    def state(self, user: User) -> State:
        return state_of(self._catalog, user)

    def events_of(self, answer_id: str, user: User) -> list[Event]:
        """By its whole id. One that is another's is refused in the same words as one that never was."""
        with self._catalog.read() as db:
            if not (events := runs.trace(db, query_text(answer_id), user)):
                raise NotFound("There is no such answer.")
        return self._shown([discreet(each, user) for each in events], user)

    def answer(self, answer_id: str, user: User) -> Answer:
        if not isinstance(last := self.events_of(answer_id, user)[-1], Finished):
            raise NotFound("The answer is not finished; its trace shows how far it came.")
        return last.answer

    def quoted(self, answer_id: str, n: int, user: User) -> Quoted:
        """In the version of the document that was cited. Rows, tools and the web have no surroundings."""
        citation = next((each for each in self.answer(answer_id, user).citations if each.n == n), None)
        if citation is None:
            raise NotFound(f"The answer has no citation {n}.")
        with self._catalog.read() as db:
            document = revisions.version(db, citation.pin.version) if citation.pin else None
        if not (document and citation.pin):
            return Quoted("", citation.quote, "")
        before, after = around(document.markdown, citation.pin.start, citation.pin.end)
        quoted = Quoted(before, document.markdown[citation.pin.start : citation.pin.end], after)
        return self._shown(quoted, user)

    def exchanges(self, session: str, user: User) -> list[Exchange]:
        with self._catalog.read() as db:
            turns = sessions.turns(db, query_text(session), user, MOST_TURNS)
            ratings = feedback.given(db, [turn.id for turn in turns], user)
        if not turns:
            raise NotFound("There is no such session.")
        found = [Exchange(turn.question, turn.answer, ratings.get(turn.id)) for turn in turns if turn.answer]
        return self._shown(found, user)

    def turns_asking(self, question: str, user: User) -> Sequence[Turn]:
        """The latest first."""
        with self._catalog.read() as db:
            turns = sessions.asking(db, query_text(question), user, MOST_TURNS // 10)
        return self._shown(turns[::-1], user)

    def documents(
        self, source: str | None, limit: int, offset: int, user: User
    ) -> tuple[list[ListedDocument], int]:
        filters = Filters(tuple(each.uri for each in self._find_sources([source] if source else [], user)))
        with self._catalog.read() as db:
            listed, total = listing.page(db, user, filters, limit, offset)
        return self._shown(listed, user), total

    def document(self, uri: str, user: User) -> StoredDocument:
        with suppress(NotFound, SourceError, ValueError):
            return self.show(uri, user=user)
        raise NotFound("The library has no such document; give a URI that a search has found.")

    def start_of(self, uri: str, user: User) -> int:
        """Where the section that a URI's fragment names begins in its document."""
        with self._catalog.read() as db:
            return listing.start_of(db, *urldefrag(query_text(uri)), user)

    def on_tables(self, call: CallTool, user: User) -> ToolFinished:
        """With the agent's own tools, so that groups, roles, masks and limits hold as for a question."""
        tools = self._agent.tools(Started("", "", ""), self._searcher(user, Filters()))
        if not tools.has(call.name):
            raise Forbidden("The library has no tables that you may query; use search.")
        if not self._settings.role_of(user).sees_pii:  # their own SQL could spell a stray name past the masks
            raise Forbidden("A role that may not see personal data may not write SQL; use ask.")
        result = self._shown(tools.start(call, Deadline.after(self._settings.tool_seconds))(), user)
        if result.error:
            raise UsageError(result.error)
        return result

    def known_graph(self, user: User) -> KnowledgeGraph:
        """Kept until the library changes, for all who see the same of it."""
        with self._catalog.read() as db:
            seen = self._catalog.scopes.of(db, user, Filters()), self._settings.role_of(user).sees_pii
            key = changes.latest(db, changes.TEXT_CHANGES), seen
        with self._surveying:
            self._graphs[key] = graph = self._graphs.pop(key, None) or self.graph(user=user)
            self._graphs = dict(list(self._graphs.items())[-GRAPHS_KEPT:])
        return graph

    def piece(self, asked: Commission, user: User, cancel: threading.Event | None) -> Events:
        return self._stream_piece(**asked.model_dump(), sources=(), user=user, cancel=cancel)

    def remember(self, text: str, *, replacing: int | None = None, user: User = OWNER) -> Memory:
        """Without the notice of what it replaces, which would put a user's words on the server's console."""
        with heard_by(ignore):
            return super().remember(text, replacing=replacing, user=user)

    def erase_own(self, user: User) -> Erased:
        """They stay signed in."""
        return erasing.erase_user(self._catalog, user.name, with_tokens=False)

    def add_uploads(self, paths: Sequence[Path], groups: Sequence[str]) -> AddReport:
        """Each takes the place of an earlier one, even if that came through another replica."""
        with self._catalog.write() as db:
            earlier = uploads.every(db)
            for path in paths:
                if uri := earlier.get(uploads.place_of(path.resolve().as_uri()) or ""):
                    uploads.bring_home(db, uri, self.home)
        return self.add(paths, groups=groups)

    @property
    def keeps_uploads(self) -> bool:
        """A replica does not, since no other could replace or erase its file."""
        return not self._catalog.is_shared

    def source_uris(self, spellings: Sequence[str], user: User) -> list[str]:
        return [each.uri for each in self._find_sources(spellings, user)]

    def _find_sources(self, spellings: Sequence[str], user: User) -> list[sources.Source]:
        """The usual message gives the path as it resolves on the server, which is no caller's business."""
        with suppress(NotFound, SourceError, ValueError):
            return super()._find_sources(spellings, user)
        raise NotFound("The library has no such source; give its URI as the list of sources has it.")
