"""Takes a question's run through the lifecycle, and keeps what is to be learnt from how it went."""

from collections.abc import Callable, Sequence
from functools import partial

from wellread.core.answers import NOT_BORNE_OUT, Answer
from wellread.core.events import (
    Decided,
    Event,
    Finished,
    ModelStarted,
    Outlined,
    Planned,
    Started,
    ToolFinished,
    ToolStarted,
    Understood,
    Wrote,
)
from wellread.core.goals import PRIORITIES, GoalKind
from wellread.core.learning import Shortfall
from wellread.core.plans import Plan, uses
from wellread.lifecycle import Course, Write
from wellread.store import gaps, skills
from wellread.store.goals import Aim


class Reflector:
    """It writes nothing itself: all goes into the transactions that store the run."""

    def __init__(self, task: Started, earlier: Sequence[Event], save: Callable[[Write], None]) -> None:
        self._task, self._events, self._save = task, [*earlier] or [task], save
        self._course = Course(task.id, save)
        kind: GoalKind = "write" if task.piece else "answer"
        if not task.by_agent:  # which is a step of another goal
            self._course.set_by_user(Aim(kind, task.question, PRIORITIES[kind], run_id=task.id))
        self._course.plan()

    def observe(self, event: Event) -> None:
        self._events.append(event)
        if self._course.state == "PLANNING" and self._is_work(event):
            self._course.execute(self._plan())
        if isinstance(event, Finished):
            self._course.reflect(event.answer.status.replace("_", " "))
            self._course.rest(" ".join(self._reflections(event.answer)))

    def fail(self, error: BaseException) -> None:
        """Whoever asked is told, and it is for them to ask again."""
        if self._course.state != "IDLE":
            self._course.fail(error, None)

    def _is_work(self, event: Event) -> bool:
        """A piece is planned once it is outlined. A question is, once there is a call to make."""
        if self._task.piece:
            return isinstance(event, Outlined | Finished)
        is_writing = isinstance(event, ModelStarted) and event.purpose in ("answer", "rework")
        return is_writing or isinstance(event, ToolStarted | Wrote | Finished)

    def _plan(self) -> list[str]:
        """In words of our own, since the goal outlasts a trace that `remove` has emptied."""
        for event in reversed(self._events):
            match event:
                case Outlined(_, headings):
                    return [f"Research, draft and revise {len(headings)} sections"]
                case Planned(Plan(steps), ()):
                    return [f"Use {each.tool}" for each in uses(steps)]
                case ToolStarted(name) if not any(isinstance(each, Planned) for each in self._events):
                    return [
                        f"Use {name}",
                        "Look further if that is not enough",
                        "Answer, and check each sentence",
                    ]
        return ["Reply without a tool"]

    def _reflections(self, answer: Answer) -> list[str]:
        said = []
        if answer.claims:
            supported = sum(claim.verdict == "supported" for claim in answer.claims)
            said.append(
                f"Claims borne out: {supported} of {len(answer.claims)}. The risk is {answer.risk:.2f}."
            )
        if shortfall := self._shortfall(answer):
            self._save(
                partial(gaps.note, run_id=answer.id, question=question_of(self._events), reason=shortfall)
            )
            said.append(f"It is a gap: {shortfall}.")
        elif answer.status == "answered":
            said += self._keep_plan()
        return said or ["There is nothing to learn from it."]

    def _shortfall(self, answer: Answer) -> Shortfall | None:
        """Small talk, a refused call and a run that was cut short show no lack in the sources."""
        if self._task.piece or not any(isinstance(each, ToolFinished) for each in self._events):
            return None
        if any(claim.verdict in NOT_BORNE_OUT for claim in answer.claims):
            return "unsupported"
        is_denied = any(each.type == "reviewed" for each in self._events)
        return "unanswered" if answer.status == "unknown" and not (answer.truncated or is_denied) else None

    def _keep_plan(self) -> list[str]:
        """Only one that was made before any tool had run, so that it holds nothing that a tool found."""
        plans = [each for each in self._events if isinstance(each, Planned) and each.plan and not each.faults]
        has_failed = any(isinstance(each, ToolFinished) and each.error for each in self._events)
        is_cut_short = any(isinstance(each, Decided) and each.about == "budget" for each in self._events)
        if self._task.plan or len(plans) != 1 or has_failed or is_cut_short or not (plan := plans[0].plan):
            return []
        if plans[0].skill is not None:
            self._save(partial(skills.note_use, skill_id=plans[0].skill))
            return [f"Skill {plans[0].skill} saved the planning call."]
        self._save(partial(skills.keep, run_id=self._task.id, plan=plan))
        return ["Its plan worked, and is kept as a skill."]


def question_of(trace: Sequence[Event]) -> str:
    """As it stands alone."""
    return [each.question for each in trace if isinstance(each, Started | Understood)][-1]
