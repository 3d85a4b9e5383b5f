"""The model picks each step in the light of those before, and writes down why one failed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.agent import prompts
from wellread.agent.actions import CallTool, Respond
from wellread.agent.budget import Budget
from wellread.agent.outcomes import Outcome
from wellread.agent.planners import coaching, menu
from wellread.agent.planners.concluding import conclude, is_answered, unanswered
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.menu import Offer
from wellread.agent.planners.moves import Moves
from wellread.agent.scratchpad import Scratchpad
from wellread.core.events import Decided
from wellread.llm import Message, Misfit, Schema, parse_reply

STEP_TOKENS, STRONG_STEP_TOKENS = 200, 1000
REFLECTION_TOKENS = 30
THOUGHT_CHARACTERS = 60
RESULT_CHARACTERS, STRONG_RESULT_CHARACTERS = 400, 2500
MOST_FAILURES = 3
INVALID = "not valid"

_ANSWER = Offer(
    "answer", "Stop, once the results answer the question or nothing more can be found.", menu.shape()
)


@dataclass(frozen=True, slots=True)
class React:
    errands: Errands
    budget: Budget

    def moves(self, notes: Scratchpad) -> Moves[None]:
        yield from self.errands.models.escalate("it is to choose the steps")
        yield from self.take_over(notes, [])
        yield Respond(unanswered(self.errands), truncated=bool(self.budget.spent()))

    def take_over(self, notes: Scratchpad, earlier: Sequence[Outcome]) -> Moves[None]:
        """It answers if its steps come to something. If not, it returns, and the caller goes on."""
        outcomes = yield from self._steps(notes, earlier)
        if spent := self.budget.spent():
            yield Decided("budget", "answer from what is found", spent)
        if len(outcomes) > len(earlier) and (concluded := conclude(outcomes, self.errands)):
            yield Respond(concluded, truncated=bool(spent))

    def _steps(self, notes: Scratchpad, earlier: Sequence[Outcome]) -> Moves[list[Outcome]]:
        errands, outcomes, made = self.errands, list(earlier), list[CallTool]()
        offered = menu.offers(errands, notes.question)
        known = "".join(f"\nAlready found: {self._told(each)}" for each in earlier if each.is_found)
        pad = [
            *menu.briefing("step", [*offered, _ANSWER], errands),
            menu.asking(errands, known),
        ]
        failures, last_failed = 0, None
        while offered and failures < MOST_FAILURES and not coaching.is_across(outcomes, errands):
            schema = self._schema(offered, outcomes, last_failed)
            tokens = STEP_TOKENS if errands.models.is_small else STRONG_STEP_TOKENS
            if (reply := (yield from errands.models.insist("step", pad, tokens, schema))) is None:
                break
            call = yield from _read(reply, schema)
            if call and call.name == _ANSWER.name:
                break
            outcome = yield from self._take(call, made, outcomes)
            outcomes += [outcome] if call else []
            pad.append(Message("assistant", reply))
            last_failed = call.name if call and not outcome.is_found else None
            if outcome.is_found:
                pad.append(Message("user", f"Result: {self._told(outcome)}"))
            elif (failures := failures + 1) < MOST_FAILURES:
                pad += yield from self._reflect(pad, outcome)
        return outcomes

    def _take(
        self, call: CallTool | None, made: list[CallTool], earlier: Sequence[Outcome]
    ) -> Moves[Outcome]:
        if call is None:
            return Outcome("", trouble="That was not a valid step.")
        if call in made:
            return Outcome("", trouble="That call has been made already.")
        made.append(call)
        return (yield from coaching.run_proposed(call, earlier, self.errands))

    def _reflect(self, pad: Sequence[Message], failed: Outcome) -> Moves[list[Message]]:
        asked = Message("user", prompts.read("reflect").format(trouble=self._told(failed)))
        reply = yield from self.errands.models.consult("reflect", [*pad, asked], REFLECTION_TOKENS)
        if not (reflection := " ".join((reply or "").split())):
            return [Message("user", f"Failed: {self._told(failed)}")]
        yield Decided("reflection", reflection, str(failed.trouble))
        return [asked, Message("assistant", reflection), Message("user", "Next step.")]

    def _schema(
        self, offered: Sequence[Offer], outcomes: Sequence[Outcome], last_failed: str | None
    ) -> Schema:
        """A small model gives up or answers too soon, and repeats what has failed, unless it cannot."""
        choices = [*offered, _ANSWER]
        if self.errands.models.is_small:
            choices = [each for each in offered if each.name != last_failed]
            choices += [_ANSWER] if is_answered(outcomes, self.errands) or not choices else []
        thought = {"type": "string"} | (
            {"maxLength": THOUGHT_CHARACTERS} if self.errands.models.is_small else {}
        )
        return menu.shape(thought=thought, call=menu.any_call(choices)) | {"$defs": menu.definitions(choices)}

    def _told(self, outcome: Outcome) -> str:
        """A strong model can make something of weak evidence, and of more than one sentence."""
        if self.errands.models.is_small:
            return outcome.gist[:RESULT_CHARACTERS]
        sections = outcome.dossier.sections if outcome.dossier else ()
        found = [
            {"from": each.evidence.label, "at": each.evidence.uri, "text": each.best.text}
            for each in sections
        ]
        return (outcome.gist + f"\n{json.dumps(found, ensure_ascii=False)}" * bool(found))[
            :STRONG_RESULT_CHARACTERS
        ]


def _read(reply: str, schema: Schema) -> Moves[CallTool | None]:
    try:
        step = parse_reply(reply, schema)
    except Misfit as misfit:
        yield Decided("step", INVALID, str(misfit))
        return None
    yield Decided("step", step["call"]["tool"], step["thought"])
    return CallTool(step["call"]["tool"], step["call"]["arguments"])
