"""The model writes a whole plan, and a better one if that is not valid or a step of it fails."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import get_args

from wellread.agent import prompts
from wellread.agent.actions import Respond
from wellread.agent.budget import Budget
from wellread.agent.outcomes import Outcome
from wellread.agent.planners import coaching, menu
from wellread.agent.planners.concluding import conclude, leaves, unanswered
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.moves import Moves
from wellread.agent.plans.following import Following
from wellread.agent.plans.reading import read_plan
from wellread.agent.plans.skills import from_skills
from wellread.agent.plans.validating import faults_of
from wellread.agent.scratchpad import Scratchpad
from wellread.core.errors import UsageError
from wellread.core.events import Planned
from wellread.core.learning import Skill
from wellread.core.plans import Plan, Test
from wellread.llm import Message, Misfit, Schema, parse_reply

PLAN_TOKENS, STRONG_PLAN_TOKENS = 300, 1500
MOST_PLANS = 3
MOST_SMALL_STEPS = 4


@dataclass(frozen=True, slots=True)
class Planning:
    errands: Errands
    budget: Budget
    skills: Callable[[], Sequence[Skill]] = tuple

    def moves(self, notes: Scratchpad) -> Moves[None]:
        if plan := notes.task.plan:
            yield notes.record(Planned(plan))
            yield from (following := Following(self.errands, is_users=True)).follow(plan.steps)
            yield Respond(
                leaves(following.outcomes), truncated=bool(following.failures and self.budget.spent())
            )
        pad, tried, outcomes = self._briefing(notes), list[Planned](), list[Outcome]()
        while plan := (yield from self._valid_plan(notes, pad, tried)):
            yield from (following := Following(self.errands, is_users=False)).follow(plan.steps)
            outcomes = following.outcomes
            is_done = not following.failures or coaching.is_across(outcomes, self.errands)
            concluded = conclude(outcomes, self.errands) if is_done else ()
            if concluded and (tried[-1].skill is None or all(each.is_found for each in concluded)):
                yield Respond(concluded)
            found = [f"Found: {each.gist[:300]}" for each in outcomes if each.is_found]
            pad.append(_again([*(following.failures or ["It answers only part of the question."]), *found]))
        yield Respond(
            conclude(outcomes, self.errands) or unanswered(self.errands), truncated=bool(self.budget.spent())
        )

    def draft(self, notes: Scratchpad) -> Moves[Plan | None]:
        """The plan that `moves` would begin with."""
        return (yield from self._valid_plan(notes, self._briefing(notes), []))

    def check(self, plan: Plan) -> None:
        if faults := self._faults(plan):
            raise UsageError(f"The plan cannot run. {' '.join(faults)}")

    def _valid_plan(self, notes: Scratchpad, pad: list[Message], tried: list[Planned]) -> Moves[Plan | None]:
        """It adds to `pad` and `tried`."""
        if not tried and (planned := self._from_skill(notes)) and planned.plan:
            tried.append(planned)
            yield notes.record(planned)
            pad.append(Message("assistant", json.dumps({"steps": asdict(planned.plan)["steps"]})))
            return planned.plan
        models, schema = self.errands.models, self._schema(notes.question)
        yield from models.escalate("it is to write a plan")
        while len(tried) < MOST_PLANS:
            tokens = PLAN_TOKENS if models.is_small else STRONG_PLAN_TOKENS
            if (reply := (yield from models.insist("plan", pad, tokens, schema))) is None:
                break
            try:
                plan = replace(read_plan(parse_reply(reply, {"type": "object"})), question=notes.question)
                planned = Planned(plan, tuple(self._faults(plan)))
            except (Misfit, UsageError) as error:
                planned = Planned(None, (str(error),))
            if planned in tried:
                break
            tried.append(planned)
            yield notes.record(planned)
            pad.append(Message("assistant", reply))
            if not planned.faults:
                return planned.plan
            pad.append(_again(planned.faults))
        return None

    def _from_skill(self, notes: Scratchpad) -> Planned | None:
        """A run that is resumed begins as it began before."""
        if first := next((each for each in notes.earlier if isinstance(each, Planned)), None):
            return first if first.skill is not None else None
        found = from_skills(notes.question, self.skills())
        return Planned(found[1], skill=found[0].id) if found and not self._faults(found[1]) else None

    def _faults(self, plan: Plan) -> list[str]:
        """A user may also call the tools that a model leaves to errands."""
        offered = {each.name: each.parameters for each in menu.offers(self.errands, plan.question)}
        return faults_of(
            plan, offered | {name: tool.parameters for name, tool in self.errands.tools.all.items()}
        )

    def _briefing(self, notes: Scratchpad) -> list[Message]:
        offered = menu.offers(self.errands, notes.question)
        return [*menu.briefing("plan", offered, self.errands), menu.asking(self.errands)]

    def _schema(self, question: str) -> Schema:
        """One level deep, which every service can enforce. Users may nest further."""
        offered, text = menu.offers(self.errands, question), {"type": "string"}
        call: Schema = {"$ref": "#/$defs/call"}
        calls = {"type": "array", "items": call}
        test = {"type": "string", "enum": list(get_args(Test))}
        kinds = [
            call,
            menu.shape(parallel=calls),
            menu.shape(for_each=text, do=calls),
            menu.shape(when=text, test=test, value=text, then=calls, otherwise=calls),
        ]
        steps = {"type": "array", "items": {"anyOf": kinds}, "minItems": 1}
        steps |= {"maxItems": MOST_SMALL_STEPS} if self.errands.models.is_small else {}
        steps |= {"minItems": 2} if coaching.advice(self.errands) else {}
        defined = {"call": menu.any_call(offered, takes_slots=True, name=text), **menu.definitions(offered)}
        return menu.shape(steps=steps) | {"$defs": defined}


def _again(faults: Sequence[str]) -> Message:
    return Message("user", prompts.read("plan-again").format(faults=" ".join(faults)))
