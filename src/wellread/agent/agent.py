"""Puts together the parts that work on one question."""

import threading
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import partial

from wellread.agent import approvals, loop
from wellread.agent.actions import Say
from wellread.agent.budget import Budget
from wellread.agent.composing import Composer
from wellread.agent.draft import Draft
from wellread.agent.grading import Grader
from wellread.agent.intents import intent_of
from wellread.agent.judge import Judge
from wellread.agent.kinds import seeks_a_phrase
from wellread.agent.models import Lineup, Models
from wellread.agent.pieces import write_piece
from wellread.agent.planners import Planner
from wellread.agent.planners.advised import Advised
from wellread.agent.planners.auto import Auto
from wellread.agent.planners.conversing import Conversing, last_answer
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.plain import Plain
from wellread.agent.planners.react import React
from wellread.agent.planners.research import Research
from wellread.agent.plans.planning import Planning
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox
from wellread.agent.tools.guarding import Guard
from wellread.agent.tools.kit import check_limit, equip
from wellread.agent.tools.own import OwnTools
from wellread.agent.writer import Writer
from wellread.core.answers import Strategy
from wellread.core.errors import ModelError, UsageError
from wellread.core.events import Event, Planned, Recalled, Reviewed, Started
from wellread.core.learning import Skill
from wellread.core.plans import Plan
from wellread.core.sessions import History
from wellread.core.settings import Settings
from wellread.encoders import Checker, Reader
from wellread.memory import Memories
from wellread.privacy import Privacy
from wellread.search.browsing import Browser
from wellread.search.searcher import Searcher
from wellread.store import skills
from wellread.text.language import is_english


@dataclass(frozen=True, slots=True)
class Agent:
    """Threads may share it."""

    lineup: Lineup
    reader: Reader | None
    checker: Checker
    own_tools: OwnTools
    settings: Settings
    privacy: Privacy
    _loaded: set[str] = field(default_factory=set)

    def work_on(
        self,
        notes: Scratchpad,
        searcher: Searcher,
        history: History,
        cancel: threading.Event | None,
        review: Reviewed | None = None,
    ) -> Generator[Event, None, None]:
        """`review` is what a person has just said of the call that the run waited on."""
        guard = self._guard(notes, searcher)
        judge = Judge(self.checker, searcher.embedder, guard.masker.kinds_in if guard.masker else None)
        if piece := notes.task.piece:
            self._prepare(notes, searcher)
            tools, _ = equip(notes.task, searcher, self.own_tools, guard)
            yield from write_piece(piece, notes, searcher, tools, judge, self.lineup, cancel)
            return
        if intent_of(notes.task.question) == "question" or notes.task.strategy == "plain":
            self._prepare(notes, searcher)
        errands, budget = self._errands(notes, searcher, cancel, guard)
        composer = Composer(draft := Draft(notes), judge, errands.models, budget, self.settings)
        writer = Writer(draft, errands.grader, composer)
        planner = self._planner(errands, budget, searcher, history)
        if (yield from approvals.settle(review, notes, errands.tools, budget)):
            yield from loop.run(notes, planner, errands.tools, writer, budget)
        else:
            yield from writer.respond(Say(approvals.NOT_APPROVED, "unknown"))

    def plan(self, notes: Scratchpad, searcher: Searcher, history: History) -> Plan:
        """No tool is called."""
        errands, budget = self._errands(notes, searcher)
        planning = Planning(errands, budget, partial(_skills, searcher))
        list(
            Conversing(planning, errands.models, history, _memories(searcher), self.settings).understand(
                notes
            )
        )
        list(planning.draft(notes))
        match [each for each in notes.events if isinstance(each, Planned)]:
            case [*_, Planned(Plan() as plan, ())]:
                return plan
            case [*_, Planned(_, faults)]:
                raise ModelError(f"The model wrote no valid plan. {' '.join(faults)} Reword the question.")
        raise ModelError(f"The model wrote no plan: {budget.spent() or 'it gave no usable reply'}.")

    def check(self, task: Started, searcher: Searcher) -> None:
        """Whatever is wrong with how a question is to be answered, before anything is stored or run."""
        check_limit([*task.tools, *self.settings.tools], self.own_tools)
        if self.settings.web_search or self.settings.web_allow:
            from wellread.web import check_web_settings

            check_web_settings(self.settings)
        if task.strategy == "auto":
            return
        errands, budget = self._errands(Scratchpad(task), searcher)
        if task.plan:
            Planning(errands, budget).check(task.plan)
        elif task.strategy != "plain" and not errands.models.are_present():
            raise UsageError(f"The strategy {task.strategy} needs a chat model; choose one with --model.")

    def tools(self, task: Started, searcher: Searcher) -> Toolbox:
        return equip(task, searcher, self.own_tools, self._guard(Scratchpad(task), searcher))[0]

    def _guard(self, notes: Scratchpad, searcher: Searcher) -> Guard:
        def seen() -> object:
            recalled = [each for each in notes.events if isinstance(each, Recalled)]
            found = [item.in_context for each in notes.results for item in each.evidence]
            return notes.task.question, notes.question, recalled, found

        return Guard(self.privacy, self.settings, self.privacy.masker(searcher.user), seen)

    def _errands(
        self,
        notes: Scratchpad,
        searcher: Searcher,
        cancel: threading.Event | None = None,
        guard: Guard | None = None,
    ) -> tuple[Errands, Budget]:
        tools, tables = equip(notes.task, searcher, self.own_tools, guard or self._guard(notes, searcher))
        budget = Budget(notes, self.settings, cancel)
        models = Models(self.lineup, self.settings, notes, budget)
        grader, knowing = Grader(searcher, self.reader), (searcher.unknown_names, searcher.advice)
        return Errands(notes, tools, tables, grader, models, self.settings, *knowing), budget

    def _planner(self, errands: Errands, budget: Budget, searcher: Searcher, history: History) -> Planner:
        task, last = errands.notes.task, last_answer(history, "question")
        if task.strategy == "plain":
            return Plain()
        react, memories = React(errands, budget), _memories(searcher)
        research = Research(errands.grader, errands.models, self.settings, Browser(searcher).subject)
        planners: dict[Strategy, Planner] = {
            "auto": Auto(errands, research, react, not (last and last.status == "clarify"), memories),
            "react": react,
            "plan": Planning(errands, budget, partial(_skills, searcher)),
        }
        planner = Advised(errands, planners) if task.strategy == "auto" else planners[task.strategy]
        return planner if task.plan else Conversing(planner, errands.models, history, memories, self.settings)

    def _prepare(self, notes: Scratchpad, searcher: Searcher) -> None:
        """A download, or an index that has to be rebuilt, must not count against a question's time."""
        question, is_auto = notes.question, notes.task.strategy != "plain"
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


def _memories(searcher: Searcher) -> Memories:
    return Memories(searcher.catalog, searcher.embedder, searcher.user)


def _skills(searcher: Searcher) -> list[Skill]:
    with searcher.catalog.read() as db:
        return skills.of(db, searcher.user)
