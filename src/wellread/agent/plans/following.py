"""Follows a plan that has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from wellread import calculation
from wellread.agent.actions import CallTool, CallTools
from wellread.agent.outcomes import Outcome
from wellread.agent.planners.coaching import objection_to, run_proposed
from wellread.agent.planners.errands import TABLES, Errands
from wellread.agent.planners.moves import Moves
from wellread.agent.plans.filling import ITEM, figure, filled, needed
from wellread.core.errors import ToolError
from wellread.core.events import Decided
from wellread.core.plans import Conditional, ForEach, Parallel, PlanStep, Use, uses

_CUT = "The step {} found more than can be passed on; work it out in the query, or raise sql_rows."


@dataclass
class Following:
    errands: Errands
    is_users: bool
    """A user's own plan may name any page and any figure."""
    outcomes: list[Outcome] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Of the steps that no condition looks at."""
    _named: dict[str, list[Outcome]] = field(default_factory=dict)
    _tested: set[str] = field(default_factory=set)

    def follow(self, steps: Sequence[PlanStep]) -> Moves[None]:
        self._tested |= {step.when for step in steps if isinstance(step, Conditional)}
        for step in steps:
            match step:
                case Use():
                    yield from self._call([step])
                case Parallel(calls):
                    yield from self._call(calls)
                case ForEach():
                    yield from self._for_each(step)
                case Conditional():
                    yield from self._branch(step)

    def _branch(self, step: Conditional) -> Moves[None]:
        """After a step that went wrong, nothing is known either way."""
        test = f"{step.when} {step.test} {step.value}".strip()
        if (holds := _holds(step, self._named.get(step.when, []))) is None:
            self._fail(test, f"I could not tell whether {test}.")
            return
        yield Decided("step", "then" if holds else "otherwise", f"{test}: {str(holds).lower()}")
        yield from self.follow(step.then if holds else step.otherwise)

    def _fail(self, request: str, trouble: str) -> None:
        self.outcomes.append(Outcome(request, trouble=trouble, has_failed=True))
        self.failures.append(trouble)

    def _for_each(self, step: ForEach) -> Moves[None]:
        """Afterwards, the name of a step in it stands for what all its rounds found."""
        gathered: dict[str, list[Outcome]] = {each.name: [] for each in uses(step.do)}
        outer = self._named.get(ITEM, [])
        for outcome in (each for each in self._named.get(step.for_each, []) if each.is_found):
            if outcome.is_cut:
                self._fail(step.for_each, _CUT.format(step.for_each))
            for value in () if outcome.is_cut else dict.fromkeys(outcome.values):
                self._named |= {name: [] for name in gathered} | {ITEM: [replace(outcome, values=(value,))]}
                yield from self.follow(step.do)
                gathered = {name: [*its, *self._named[name]] for name, its in gathered.items()}
        self._named |= gathered | {ITEM: outer}

    def _call(self, steps: Sequence[Use]) -> Moves[None]:
        prepared = [self._prepared(step) for step in steps]
        calls = [call for call, _ in prepared if isinstance(call, CallTool) and self._may_go_ahead(call)]
        if calls[1:]:
            yield CallTools(tuple(call for at, call in enumerate(calls) if call not in calls[:at]))
        for step, (call, grounds) in zip(steps, prepared, strict=True):
            if isinstance(call, str):
                outcome = Outcome(step.tool, trouble=call, has_failed=bool(grounds))
            elif self.is_users:
                outcome = yield from self.errands.run(call)
            else:
                outcome = yield from run_proposed(call, self.outcomes, self.errands)
            self._named[step.name] = [outcome := replace(outcome, grounds=grounds or outcome.grounds)]
            self.outcomes.append(outcome)
            is_expected = step.name in self._tested and not outcome.has_failed
            if outcome.trouble and not is_expected and isinstance(call, CallTool):
                self.failures.append(f"{step.tool} failed on “{outcome.request}”: {outcome.trouble}")

    def _may_go_ahead(self, call: CallTool) -> bool:
        """Together with others. Asking the tables takes a model, which does one thing at a time."""
        is_new = call.name != TABLES and not self.errands.notes.result_of(call)
        return is_new and (self.is_users or not objection_to(call, self.errands))

    def _prepared(self, step: Use) -> tuple[CallTool | str, tuple[Outcome, ...]]:
        """The call or why it cannot be made, and what it rests on."""
        values, grounds = dict[str, list[str]](), list[Outcome]()
        for name in needed(step.tool, step.arguments, self._named):
            found = self._named.get(name, [])
            if step.tool in (TABLES, "sql"):
                found = [self.errands.row_in(each) or each for each in found]
            found = [each for each in found if each.is_found]
            values[name] = [value for each in found for value in each.values or [each.gist]]
            grounds += found
            if not found:
                return f"The step {name} found nothing to go on.", ()
            if any(each.is_cut for each in found):
                self.failures.append(_CUT.format(name))
                return self.failures[-1], tuple(grounds)
        try:
            return CallTool(step.tool, filled(step.tool, step.arguments, values)), tuple(grounds)
        except ToolError as error:
            self.failures.append(f"{step.tool} failed: {error}")
            return str(error), tuple(grounds)


def _holds(step: Conditional, outcomes: Sequence[Outcome]) -> bool | None:
    if any(each.has_failed for each in outcomes):
        return None
    found = [each for each in outcomes if each.is_found]
    if step.test in ("found", "not_found"):
        return bool(found) == (step.test == "found")
    if step.test == "contains":
        return any(
            str(step.value).casefold() in text.casefold() for e in found for text in e.values or [e.gist]
        )
    try:
        number = float(calculation.calculate(figure(found[0].values[0]).rstrip("%")).value.replace(",", ""))
    except (IndexError, ValueError, ToolError):
        return None
    return number > float(step.value) if step.test == "above" else number < float(step.value)
