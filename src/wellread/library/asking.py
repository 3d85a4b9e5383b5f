"""Questions, and the runs that answer them."""

import threading
import uuid
from collections.abc import Generator, Iterable, Mapping
from dataclasses import asdict, replace

from wellread.agent.judge import texts
from wellread.agent.plans.reading import read_plan
from wellread.core.answers import Answer, Evidence, Judgement, SearchMode, Strategy
from wellread.core.arguments import Location, one_of, query_text, strings
from wellread.core.errors import NotFound, UsageError
from wellread.core.events import Event, Started
from wellread.core.pieces import FEWEST_WORDS, MOST_WORDS, USUAL_WORDS, Piece, PieceKind
from wellread.core.plans import Plan
from wellread.core.sessions import Session
from wellread.core.tools import ToolInfo
from wellread.core.users import OWNER, User
from wellread.library.holding import Holding
from wellread.llm import check_model_spec
from wellread.runner import last_answer
from wellread.store import runs, sessions
from wellread.store.filters import Filters


class Asking(Holding):
    def ask(
        self,
        question: str,
        *,
        sources: Location | Iterable[Location] = (),
        strategy: Strategy = "auto",
        brief: bool = False,
        session: str | None = None,
        tools: str | Iterable[str] = (),
        plan: Plan | Mapping[str, object] | None = None,
        user: User = OWNER,
    ) -> Answer:
        """Answer with citations, from `sources` alone if any are named. Absent ones are added first.

        `tools` names those that it may use, or with a minus sign those that it may not. A `plan` is followed
        in place of a strategy's.
        """
        task = self._task(question, sources, strategy, brief, session, tools, plan, user)
        return self._shown(last_answer(self._runner.start(task, user, None)), user)

    def stream(
        self,
        question: str,
        *,
        sources: Location | Iterable[Location] = (),
        strategy: Strategy = "auto",
        brief: bool = False,
        session: str | None = None,
        tools: str | Iterable[str] = (),
        plan: Plan | Mapping[str, object] | None = None,
        user: User = OWNER,
        cancel: threading.Event | None = None,
    ) -> Generator[Event, None, None]:
        """As `ask`, in events: `Started`, then the text in `Wrote` events among others, then `Finished`.

        Closing the generator abandons the run. Setting `cancel`, from any thread, ends it with what it has.
        """
        task = self._task(question, sources, strategy, brief, session, tools, plan, user)
        return self._streamed(self._runner.start(task, user, cancel), user)

    def plan(
        self,
        question: str,
        *,
        sources: Location | Iterable[Location] = (),
        session: str | None = None,
        tools: str | Iterable[str] = (),
        user: User = OWNER,
    ) -> Plan:
        """The plan that the strategy `plan` would begin with. No tool is called, and no answer is stored."""
        task = self._task(question, sources, "plan", False, session, tools, None, user)
        return self._shown(self._runner.plan(task, user), user)

    def write(
        self,
        topic: str,
        *,
        kind: PieceKind = "blog",
        words: int | None = None,
        audience: str = "",
        tone: str = "",
        sources: Location | Iterable[Location] = (),
        user: User = OWNER,
    ) -> Answer:
        """A piece in Markdown, each sentence checked. After an interruption, the same call carries on."""
        return last_answer(self._stream_piece(topic, kind, words, audience, tone, sources, user))

    def _stream_piece(
        self,
        topic: str,
        kind: PieceKind,
        words: int | None,
        audience: str,
        tone: str,
        sources: Location | Iterable[Location],
        user: User,
        cancel: threading.Event | None = None,
    ) -> Generator[Event, None, None]:
        one_of("kind of piece", kind, PieceKind)
        if not query_text(topic):
            raise UsageError("The topic is empty; say what to write about.")
        if words is not None and not FEWEST_WORDS <= words <= MOST_WORDS:
            raise UsageError(f"words is {words}; make it from {FEWEST_WORDS} to {MOST_WORDS:,}.")
        piece = Piece(kind, words or USUAL_WORDS[kind], query_text(audience), query_text(tone))
        task = self._task(topic, sources, "auto", False, None, (), None, user)
        return self._streamed(self._runner.write(replace(task, piece=piece), user, cancel), user)

    def resume(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """Finish a run that was cut short, without repeating its calls, or return a finished one."""
        return self._shown(self._runner.resume(query_text(answer_id), user), user)

    def tools(self, *, user: User = OWNER) -> list[ToolInfo]:
        """Those that a question can use. Listing them starts any MCP servers."""
        toolbox = self._agent.tools(Started("", "", ""), self._searcher(user, Filters()))
        return [tool.info for tool in toolbox.all.values()]

    def approvals(self, *, user: User = OWNER) -> list[Answer]:
        """The answers that wait for approval, oldest first: the user's own, or for an admin everyone's."""
        return self._shown(self._runner.waiting(user), user)

    def approve(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """Make the call that an answer waits on, and go on with its run. The start of an id will do."""
        return self._shown(self._runner.review(query_text(answer_id), True, user), user)

    def deny(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """End a run that waits for approval, without making its call."""
        return self._shown(self._runner.review(query_text(answer_id), False, user), user)

    def trace(self, answer_id: str | None = None, *, user: User = OWNER) -> list[Event]:
        """The events of a run, finished or not. The start of an id will do; without one, the latest."""
        with self._catalog.read() as db:
            events = runs.trace(db, runs.find(db, query_text(answer_id or ""), user), user)
        return self._shown(events, user)

    def sessions(self, *, user: User = OWNER) -> list[Session]:
        """The user's own, the latest first."""
        with self._catalog.read() as db:
            own = sessions.overview(db, user)
        return self._shown(own, user)

    def check(
        self,
        text: str,
        *,
        evidence: Iterable[str] | None = None,
        question: str | None = None,
        user: User = OWNER,
    ) -> Judgement:
        """Judge each sentence of a text by `evidence`, or without that by what a search for it finds."""
        question, masker = query_text(question or ""), self._privacy.masker(user)
        judge = self._judge.for_reader(masker.kinds_in) if masker else self._judge
        if evidence is not None:
            return self._shown(texts.check_against(judge, text, question, evidence), user)
        if not self.status(user=user).passages:
            raise NotFound("The library has nothing to check against; add a source, or give evidence.")

        def search(query: str, k: int, mode: SearchMode) -> list[Evidence]:
            found = self._searcher(user, Filters()).search(query, k, mode)
            return masker.for_the_agent(found) if masker else found

        return self._shown(texts.check_by_search(judge, text, question, search), user)

    def _streamed(self, events: Generator[Event, None, None], user: User) -> Generator[Event, None, None]:
        masker = self._privacy.masker(user)
        return masker.streamed(events) if masker else events

    def _task(
        self,
        question: str,
        sources: Location | Iterable[Location],
        strategy: Strategy,
        brief: bool,
        session: str | None,
        tools: str | Iterable[str],
        plan: Plan | Mapping[str, object] | None,
        user: User,
    ) -> Started:
        own = None if plan is None else read_plan(asdict(plan) if isinstance(plan, Plan) else plan)
        if not (question := query_text(question or (own.question if own else ""))):
            raise UsageError("The question is empty; ask something.")
        one_of("strategy", strategy, Strategy)
        if own and strategy not in ("auto", "plan"):
            raise UsageError(f"The strategy {strategy} follows no plan; leave out one or the other.")
        for spec in filter(None, [self._settings.model, self._settings.strong_model]):
            check_model_spec(spec)
        limit = strings("tool", [name.strip() for each in strings("tool", tools) for name in each.split(",")])
        named = strings("source", sources)
        if named and user.admin and not user.role:  # one with a role comes by way of the server
            self.ensure(*named)
        uris = tuple(source.uri for source in self._find_sources(named, user))
        session, strategy = query_text(session or "") or uuid.uuid4().hex, "plan" if own else strategy
        return Started(uuid.uuid4().hex, session, question, strategy, brief, uris, limit, own, user)
