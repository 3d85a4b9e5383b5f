"""The usual planner: cheap steps first, and a model's only when those have not been enough."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wellread import calculation
from wellread.agent import remembering
from wellread.agent.actions import AskClarification, CallTool, Respond
from wellread.agent.clarifying import rivals
from wellread.agent.kinds import difficulty_of, kind_of
from wellread.agent.outcomes import Outcome
from wellread.agent.parts import sides_of
from wellread.agent.planners import signs
from wellread.agent.planners.advised import BY_RATINGS
from wellread.agent.planners.bearings import Crossing
from wellread.agent.planners.errands import Errands
from wellread.agent.planners.moves import Moves
from wellread.agent.planners.placing import CONFIDENT
from wellread.agent.planners.react import React
from wellread.agent.planners.research import Research
from wellread.agent.planners.routing import Route, Router
from wellread.agent.scratchpad import Scratchpad
from wellread.core.events import Decided
from wellread.memory import Memories
from wellread.search.lessons import better_model


@dataclass(frozen=True, slots=True)
class Auto:
    errands: Errands
    research: Research
    react: React
    may_ask_back: bool
    memories: Memories

    def moves(self, notes: Scratchpad) -> Moves[None]:
        routes = yield from Router(self.errands).routes(notes.question)
        places, first = {each.place for each in routes}, routes[0]
        reason = f"it has {len(routes)} parts" if routes[1:] else first.reason
        yield Decided("route", first.place if len(places) == 1 else "several", reason)
        if not routes[1:] and (choices := self._rivals(first)):
            if not (meant := remembering.choice_among(choices, self.memories)):
                yield Decided("evidence", "ask back", f"it fits {len(choices)} things equally well")
                yield AskClarification(choices)
                return
            yield Decided("evidence", f"ask “{choices[meant]}”", f"the user has told of {meant}")
            routes = [(yield from Router(self.errands).route(choices[meant]))]
        difficulty = yield from self._choose_model(notes.question, routes)
        if starts_there := bool(difficulty) and self.errands.models.is_strong:
            yield Decided("strategy", "react", f"there is a strong model, and {difficulty}")
            yield from self.react.take_over(
                notes, [self.errands.graded(r.dossier) for r in routes if r.dossier]
            )
        outcomes = []
        for route in routes:
            outcome = yield from self._follow(notes, route)
            outcomes.append((yield from self._converted(route.request, outcome)))
        if not starts_there and self._has_more_to_try(routes, outcomes):
            yield Decided("strategy", "react", "the evidence is not enough")
            yield from self.react.take_over(notes, outcomes)
        yield Respond(tuple(outcomes))

    def _rivals(self, route: Route) -> dict[str, str]:
        may_ask = self.may_ask_back and route.place == "documents" and not sides_of(route.request)
        may_ask &= not remembering.recalled(self.errands.notes).answers
        return rivals(route.dossier) if may_ask and route.dossier else {}

    def _choose_model(self, question: str, routes: Sequence[Route]) -> Moves[str | None]:
        """Returns what makes the question hard, if anything does."""
        models, kind, first = self.errands.models, kind_of(question), routes[0]
        difficulty = difficulty_of(question, len(routes), bool(first.dossier and first.dossier.follows_hops))
        difficulty = "it needs several tools" if first.place == "several" else difficulty
        advised = better_model(self.errands.advice(question, "model")) if models.can_escalate else None
        if advised:
            yield from (models.escalate if advised == "strong" else models.keep)(BY_RATINGS)
        elif kind == "factual" and not difficulty:
            yield from models.keep("the question is factual and easy")
        else:
            yield from models.escalate(f"the question is {kind}" + f", and {difficulty}" * bool(difficulty))
        return difficulty

    def _has_more_to_try(self, routes: Sequence[Route], outcomes: Sequence[Outcome]) -> bool:
        """A small model that could only search again finds nothing new, and takes long over it."""
        models = self.errands.models
        if self.errands.settings.model == "none" and not self.errands.settings.strong_model:
            return False
        if any(_needs_a_model(*each) for each in zip(routes, outcomes, strict=True)):
            return True
        return not all(each.is_found for each in outcomes) and (models.can_escalate or not models.is_small)

    def _follow(self, notes: Scratchpad, route: Route) -> Moves[Outcome]:
        if route.call:
            return (yield from self.errands.run(route.call))
        if route.crossing:
            return (yield from self._cross(notes, route, route.crossing))
        if route.place == "tables":
            return (yield from self._from_tables(notes, route))
        if route.place in ("calculation", "own tools"):
            found = self.errands.graded(route.dossier) if route.dossier else None
            trouble = (
                "I could not work that out." if route.place == "calculation" else "No tool gave an answer."
            )
            return found if found and found.is_found else Outcome(route.request, trouble=trouble)
        return (yield from self._from_text(notes, route))

    def _from_tables(self, notes: Scratchpad, route: Route) -> Moves[Outcome]:
        """Without a query, a row that search has found may still answer. It cannot count or rank."""
        errands = self.errands
        outcome = yield from errands.query(route.request)
        if outcome.is_found or not errands.tables:
            return outcome
        if outcome.result or errands.tables.pick(route.request).is_reckoned:
            prose = errands.in_prose(route.request, route.searched)
            return as_text if prose and (as_text := errands.graded(prose)).is_found else outcome
        yield Decided("evidence", "search the text", str(outcome.trouble))
        return as_text if (as_text := (yield from self._from_text(notes, route))).is_found else outcome

    def _from_text(self, notes: Scratchpad, route: Route) -> Moves[Outcome]:
        """The documents and the web, each in reserve for the other."""
        errands, on_the_web = self.errands, None
        if route.place == "web" and (on_the_web := (yield from errands.web(route.request))).is_found:
            return on_the_web
        if route.dossier and route.searched:
            found = errands.graded(
                (yield from self.research.improve(notes, route.dossier, [*route.searched]))
            )
        elif errands.tools.has("search"):
            found = yield from errands.search(route.request)
        else:
            found = Outcome(route.request, trouble="None of the tools that it may use can answer it.")
        if not (found.is_found or on_the_web) and errands.tools.has("web_search"):
            yield Decided("evidence", "search the web", "the documents are not enough")
            on_the_web = yield from errands.web(route.request)
        return max(filter(None, [found, on_the_web]), key=_strength)

    def _cross(self, notes: Scratchpad, route: Route, crossing: Crossing) -> Moves[Outcome]:
        """Find what the description stands for, and ask the question of that."""
        errands, bridge = self.errands, crossing.bridge
        if crossing.starts_in_tables:
            ground = yield from errands.query(bridge.inner)
        else:
            ground = yield from self._find_row(bridge.inner)
        if not (ground.is_found and len(ground.values) == 1):
            if crossing.is_certain:
                return Outcome(route.request, trouble=f"I could not find which is {bridge.description}.")
            return (yield from self._from_tables(notes, route))
        question = bridge.outer(ground.values[0])
        yield Decided("evidence", f"ask “{question}”", f"“{bridge.description}” is about {ground.values[0]}")
        if crossing.starts_in_tables:
            further = yield from Router(errands).route(question)
            outcome = yield from self._from_text(notes, further)
        else:
            outcome = yield from errands.query(question)
        return replace(outcome, grounds=(ground,))

    def _find_row(self, question: str) -> Moves[Outcome]:
        errands, found = self.errands, [Outcome(question, trouble="Nothing that was found names a row.")]
        for tool in filter(errands.tools.has, ("search", "web_search")):
            if _strength(found[-1]) < (True, CONFIDENT):
                found += filter(
                    None, [errands.row_in((yield from errands.run(CallTool(tool, {"query": question}))))]
                )
        return max(found, key=_strength)

    def _converted(self, request: str, outcome: Outcome) -> Moves[Outcome]:
        """Where a figure is asked for in one unit, and was found in another."""
        unit = signs.wanted_unit(request)
        if not (unit and outcome.dossier and outcome.is_found and self.errands.tools.has("convert_units")):
            return outcome
        if not (quantity := calculation.quantity_to_convert([*outcome.values, outcome.gist], unit)):
            return outcome
        converted = yield from self.errands.run(CallTool("convert_units", {"quantity": quantity, "to": unit}))
        return (
            replace(converted, grounds=(replace(outcome, values=(quantity,)),))
            if converted.is_found
            else outcome
        )


def _needs_a_model(route: Route, outcome: Outcome) -> bool:
    """To make a call that no rule has made. Whatever text was found is then only part of the answer."""
    if route.place not in ("calculation", "own tools", "several") or route.call:
        return False
    return not (outcome.is_found and outcome.grounds) and not (route.crossing and outcome.is_found)


def _strength(outcome: Outcome) -> tuple[bool, float]:
    return outcome.is_found, outcome.dossier.confidence if outcome.dossier else 0.0
