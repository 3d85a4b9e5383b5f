"""Puts together the parts that work on one question."""

import threading
from collections.abc import Generator
from dataclasses import dataclass, field

from wellread.agent import loop
from wellread.agent.budget import Budget
from wellread.agent.composing import Composer
from wellread.agent.draft import Draft
from wellread.agent.grading import Grader
from wellread.agent.intents import intent_of
from wellread.agent.judge import Judge
from wellread.agent.kinds import seeks_a_phrase
from wellread.agent.models import Lineup, Models
from wellread.agent.planners import Auto, Plain, Planner
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox, document_tools
from wellread.agent.writer import Writer
from wellread.core.events import Event
from wellread.core.sessions import History
from wellread.core.settings import Settings
from wellread.encoders import Checker, Reader
from wellread.search.browsing import Browser
from wellread.search.searcher import Searcher
from wellread.text.language import is_english


@dataclass(frozen=True, slots=True)
class Agent:
    """Threads may share it."""

    lineup: Lineup
    reader: Reader | None
    checker: Checker
    settings: Settings
    _loaded: set[str] = field(default_factory=set)

    def work_on(
        self, notes: Scratchpad, searcher: Searcher, history: History, cancel: threading.Event | None
    ) -> Generator[Event, None, None]:
        if intent_of(notes.task.question) == "question" or notes.task.strategy == "plain":
            self._prepare(notes, searcher)
        budget = Budget(notes, self.settings, cancel)
        models = Models(self.lineup, self.settings, notes, budget)
        grader = Grader(searcher, self.reader)
        planner: Planner = Plain()
        if notes.task.strategy == "auto":
            planner = Auto(grader, models, self.settings, history, Browser(searcher).subject)
        draft = Draft(notes)
        composer = Composer(draft, Judge(self.checker, searcher.embedder), models, budget, self.settings)
        tools = Toolbox(document_tools(searcher), self.settings.tool_seconds)
        yield from loop.run(notes, planner, tools, Writer(draft, grader, composer), budget)

    def _prepare(self, notes: Scratchpad, searcher: Searcher) -> None:
        """A download, or an index that has to be rebuilt, must not count against a question's time."""
        question, is_auto = notes.question, notes.task.strategy == "auto"
        if not searcher.catch_up():
            return
        if self._is_new("embedder"):
            searcher.embedder.embed_query(question)
        if is_auto and searcher.reranker.suits(question, [question]) and self._is_new("reranker"):
            searcher.reranker.score(question, [question])
        if (
            is_auto
            and self.reader
            and is_english(question)
            and seeks_a_phrase(question)
            and self._is_new("reader")
        ):
            self.reader.read(question, [question])
        if (
            self.settings.model != "none"
            and not notes.task.brief
            and self.checker.suits(question)
            and self._is_new("checker")
        ):
            self.checker.infer([(question, question)])

    def _is_new(self, model: str) -> bool:
        is_new = model not in self._loaded
        self._loaded.add(model)
        return is_new
