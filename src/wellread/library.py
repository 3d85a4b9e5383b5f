"""The public facade, and the one place where the parts are wired together."""

import threading
import uuid
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Self
from urllib.parse import quote

from wellread import crawl, doctor, postgres
from wellread.agent.agent import Agent
from wellread.agent.judge import Judge, texts
from wellread.agent.models import Lineup
from wellread.agent.plans.reading import read_plan
from wellread.agent.tools.kit import RESERVED
from wellread.agent.tools.own import OwnTools
from wellread.core.answers import Answer, Hit, Judgement, SearchMode, Strategy
from wellread.core.arguments import Location, at_least, moment, one_of, query_text, strings
from wellread.core.errors import NotFound, StorageError, UsageError
from wellread.core.events import Event, Started
from wellread.core.plans import Plan
from wellread.core.progress import Notice, Progress, ignore
from wellread.core.reports import AddReport, Check, Status, StoredDocument
from wellread.core.sessions import Session
from wellread.core.settings import load_settings
from wellread.core.sources import Render, SourceOptions
from wellread.core.tools import ToolInfo
from wellread.core.users import OWNER, User
from wellread.encoders import open_checker, open_embedder, open_reader, open_reranker
from wellread.graph.knowledge import KnowledgeGraph
from wellread.graph.survey import survey
from wellread.ingest.pipeline import Pipeline, Request
from wellread.llm import check_model_spec, forget_step_down, open_chat_model
from wellread.runner import Runner, last_answer
from wellread.search.searcher import Searcher
from wellread.store import documents, nodes, passages, removal, runs, sessions, sources, table_files, vectors
from wellread.store.catalog import Catalog
from wellread.store.filters import Filters
from wellread.store.keyword_index import KeywordIndex
from wellread.store.vector_index import VectorIndex


class Library:
    """Everything that has been read, and the means to search it and ask about it.

    Further keyword arguments are settings. Models load when first needed. Several threads may share one
    `Library`, and several processes one home. A library that was embedded with another embedder opens only
    with `check_embedder=False`, which is the way to `reindex` it.
    """

    def __init__(
        self,
        home: Location | None = None,
        *,
        on_progress: Callable[[Progress | Notice], None] | None = None,
        check_embedder: bool = True,
        **settings: object,
    ) -> None:
        self._settings = load_settings(home=home, **settings)
        self._observer = on_progress or ignore
        self._embedder = open_embedder(self._settings, self._observer)
        self._reranker = open_reranker(self._settings, self._observer)
        self._lineup = Lineup(lambda spec: open_chat_model(spec, self._settings, self._observer))
        checker = open_checker(self._settings, self._observer)
        self._judge = Judge(checker, self._embedder)
        reader, own_tools = (
            open_reader(self._settings, self._observer),
            OwnTools(self._settings, RESERVED, self._observer),
        )
        self._agent = Agent(self._lineup, reader, checker, own_tools, self._settings)
        self._has_searched = False
        self._catalog = Catalog(self._settings.home)
        self._keywords = KeywordIndex(self._catalog)
        self._vectors = VectorIndex(self._catalog, self._embedder.name)
        self._runner = Runner(self._agent, self._catalog, self._searcher, self._observer)
        self._pipeline = Pipeline(
            self._catalog,
            self._keywords,
            self._vectors,
            self._embedder,
            self._settings,
            self._observer,
            lambda: self._lineup.get(self._settings.model),
        )
        if check_embedder and (mismatch := self._embedder_mismatch()):
            self.close()
            raise StorageError(mismatch)

    @property
    def home(self) -> Path:
        return self._settings.home

    def add(
        self,
        *locations: Location | Iterable[Location],
        groups: str | Iterable[str] | None = None,
        include: str | Iterable[str] = (),
        exclude: str | Iterable[str] = (),
        max_pages: int | None = None,
        max_depth: int | None = None,
        topic: str | None = None,
        render: Render = "auto",
    ) -> AddReport:
        """Read files, folders, sites, git repositories or databases, or bring them up to date.

        What fails is listed in the report, and stops nothing else; if no source at all can be read,
        that is a `SourceError`. Without `groups`, a source keeps those that it has.
        """
        spellings = [spelling for location in locations for spelling in strings("source", location)]
        if not spellings:
            raise UsageError("There is nothing to add; name a file, a folder or a URL.")
        at_least("max_pages", max_pages, 1)
        at_least("max_depth", max_depth, 0)
        one_of("render mode", render, Render)
        patterns = strings("pattern", include), strings("pattern", exclude)
        options = SourceOptions(*patterns, max_pages, max_depth, topic and query_text(topic), render)
        names = None if groups is None else strings("group", groups)
        self._refuse_other_embedder()
        return self._pipeline.add([Request(spelling, options, names) for spelling in spellings])

    def ensure(self, *locations: Location) -> AddReport:
        """Add the sources that are absent and finish those that were interrupted. Leave the others alone."""
        self._refuse_other_embedder()
        return self._pipeline.ensure(strings("source", locations))

    def remove(self, location: Location) -> int:
        """Erase a source, with the versions of its documents and the answers that quote them.

        Returns how many documents went. One that another source also holds stays.
        """
        [source] = self._find_sources(strings("source", location), OWNER)
        with self._catalog.write() as db:
            removed, staying = removal.purge_source(db, source.id)
            vectors.drop_unused(db)
        postgres.keep_url(source.uri, None, self.home)
        self._catalog.scrub()
        self._keywords.rebuild()  # only a rebuild takes their words out of its dictionary
        self._vectors.rebuild()
        table_files.catch_up(self._catalog)
        if staying:
            self._observer(
                Notice(f"{staying:,} of its documents stay, held by other sources and under their groups.")
            )
        return removed

    def reindex(self) -> AddReport:
        """Rebuild the indexes from the stored text, for the present embedder and passage size."""
        return self._pipeline.reindex()

    def search(
        self,
        query: str,
        *,
        k: int = 5,
        mode: SearchMode = "auto",
        sources: Location | Iterable[Location] = (),
        paths: str | Iterable[str] = (),
        types: str | Iterable[str] = (),
        since: date | str | None = None,
        until: date | str | None = None,
        user: User = OWNER,
    ) -> list[Hit]:
        """The best passages that pass the filters. `auto` is `hybrid` with reranking and graph hops."""
        at_least("k", k, 1)
        one_of("search mode", mode, SearchMode)
        filters = Filters(
            tuple(source.uri for source in self._find_sources(strings("source", sources), user)),
            tuple(map(query_text, strings("path", paths))),
            tuple(map(query_text, strings("type", types))),
            moment("since", since),
            moment("until", until, end=True),
        )
        found = self._searcher(user, filters).search(query_text(query), k, mode)
        if mode != "keyword" and not self._has_searched:
            self._has_searched = True
            if self._vectors.catch_up() < self._keywords.catch_up():
                self._observer(Notice("Some passages have no vector yet; `wellread add` finishes them."))
        return [item.as_hit() for item in found]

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
        return last_answer(self._runner.start(task, user, None))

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
        return self._runner.start(task, user, cancel)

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
        return self._runner.plan(
            self._task(question, sources, "plan", False, session, tools, None, user), user
        )

    def resume(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """Finish a run that was cut short, without repeating its calls, or return a finished one."""
        return self._runner.resume(query_text(answer_id), user)

    def tools(self, *, user: User = OWNER) -> list[ToolInfo]:
        """Those that a question can use. Listing them starts any MCP servers."""
        toolbox = self._agent.tools(Started("", "", ""), self._searcher(user, Filters()))
        return [tool.info for tool in toolbox.all.values()]

    def approvals(self, *, user: User = OWNER) -> list[Answer]:
        """The answers that wait for approval, oldest first: the user's own, or for an admin everyone's."""
        return self._runner.waiting(user)

    def approve(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """Make the call that an answer waits on, and go on with its run. The start of an id will do."""
        return self._runner.review(query_text(answer_id), True, user)

    def deny(self, answer_id: str, *, user: User = OWNER) -> Answer:
        """End a run that waits for approval, without making its call."""
        return self._runner.review(query_text(answer_id), False, user)

    def trace(self, answer_id: str | None = None, *, user: User = OWNER) -> list[Event]:
        """The events of a run, finished or not. The start of an id will do; without one, the latest."""
        with self._catalog.read() as db:
            return runs.trace(db, runs.find(db, query_text(answer_id or ""), user), user)

    def sessions(self, *, user: User = OWNER) -> list[Session]:
        """The user's own, the latest first."""
        with self._catalog.read() as db:
            return sessions.overview(db, user)

    def check(
        self,
        text: str,
        *,
        evidence: Iterable[str] | None = None,
        question: str | None = None,
        user: User = OWNER,
    ) -> Judgement:
        """Judge each sentence of a text by `evidence`, or without that by what a search for it finds."""
        question = query_text(question or "")
        if evidence is not None:
            return texts.check_against(self._judge, text, question, evidence)
        if not self.status(user=user).passages:
            raise NotFound("The library has nothing to check against; add a source, or give evidence.")
        return texts.check_by_search(self._judge, text, question, self._searcher(user, Filters()).search)

    def show(self, location: Location, *, user: User = OWNER) -> StoredDocument:
        """A document as it was read, by its URI or path."""
        [spelling] = strings("document", location)
        path, mark, fragment = spelling.partition("#")
        uris = (
            query_text(spelling),
            crawl.source_uri(spelling),
            crawl.source_uri(path or ".") + mark + quote(fragment, "=%"),
        )
        with self._catalog.read() as db:
            found = next(filter(None, (documents.show(db, uri, user) for uri in uris)), None)
        if found is None:
            raise NotFound(
                f"The library has no document {spelling}; `wellread search` gives documents' URIs."
            )
        return found

    def graph(self, *, user: User = OWNER) -> KnowledgeGraph:
        """The knowledge graph as it now stands, to explore or export. Making it reads the whole library."""
        with self._catalog.read() as db:
            placed = list(nodes.placed(db, None, user))
            links = nodes.links_of(db, [passage.node.id for passage in placed])
        return KnowledgeGraph(survey(placed, links))

    def status(self, *, user: User = OWNER) -> Status:
        with self._catalog.read() as db:
            embedder = vectors.embedder_in_use(db) or self._embedder.name
            return Status(
                sources=sources.overview(db, user),
                documents=documents.count(db, user),
                passages=passages.count(db, user),
                unembedded=vectors.count_unembedded(db, embedder, user),
                state="IDLE",
            )

    def doctor(self, *, retry_models: bool = False) -> list[Check]:
        """Check the library and the installation. `retry_models` forgets any step down to a lesser model."""
        if retry_models:
            forget_step_down(self._settings)
        return [
            *doctor.check_library(self._catalog, self._keywords, self.status(), self._embedder_mismatch()),
            *doctor.check_installation(self._settings),
        ]

    def close(self) -> None:
        self._agent.own_tools.close()
        self._lineup.close()
        self._catalog.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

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
        if named and user.admin:
            self.ensure(*named)
        uris = tuple(source.uri for source in self._find_sources(named, user))
        session, strategy = query_text(session or "") or uuid.uuid4().hex, "plan" if own else strategy
        return Started(uuid.uuid4().hex, session, question, strategy, brief, uris, limit, own, user)

    def _searcher(self, user: User, filters: Filters) -> Searcher:
        self._refuse_other_embedder()
        indexes = self._catalog, self._keywords, self._vectors
        return Searcher(*indexes, self._embedder, self._reranker, self._settings, user, filters)

    def _find_sources(self, spellings: Sequence[str], user: User) -> list[sources.Source]:
        found = []
        with self._catalog.read() as db:
            for spelling in spellings:
                if not (source := sources.find(db, uri := crawl.source_uri(spelling), user)):
                    raise NotFound(f"{uri} is not a source of this library; `wellread status` lists them.")
                found.append(source)
        return found

    def _embedder_mismatch(self) -> str | None:
        with self._catalog.read() as db:
            used = vectors.embedder_in_use(db)
        if used in (None, self._embedder.name):
            return None
        return (
            f"This library was embedded with {used}, but the embedder setting is {self._embedder.name}; "
            "set it back, or run `wellread reindex` to switch."
        )

    def _refuse_other_embedder(self) -> None:
        if mismatch := self._embedder_mismatch():
            raise StorageError(mismatch)
