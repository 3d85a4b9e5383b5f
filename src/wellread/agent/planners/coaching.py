"""What a small model needs when it chooses the steps.

It asks the whole question of every tool, and forgets to carry a name from one step to the next. So it is told
what the cheap checks know, its calls are mended, and those with a name or figure of its own are refused.
"""

from collections.abc import Sequence
from dataclasses import replace

from wellread.agent.actions import CallTool
from wellread.agent.outcomes import Outcome
from wellread.agent.planners import signs
from wellread.agent.planners.bearings import Crossing, crossing
from wellread.agent.planners.errands import TABLES, Errands
from wellread.agent.planners.moves import Moves
from wellread.core.events import Decided
from wellread.text.names import named_in
from wellread.text.terms import terms

REFUSED, MENDED = "refused", "mended"
_ASKING = {TABLES: "question", "search": "query", "web_search": "query"}


def advice(errands: Errands) -> str:
    if not (found := _crossing(errands)):
        return ""
    where = "the tables" if found.starts_in_tables else "a search"
    return f"\nFirst ask {where}: {found.bridge.inner}"


def run_proposed(call: CallTool, earlier: Sequence[Outcome], errands: Errands) -> Moves[Outcome]:
    """A call that a model has proposed, after those that had these outcomes."""
    found, ground = _crossing(errands), None
    if found and call.name in _ASKING:
        is_inner = (call.name == TABLES) == found.starts_in_tables
        ground = (
            None if is_inner else next(filter(None, (_row(each, found, errands) for each in earlier)), None)
        )
        asked = str(call.arguments.get(_ASKING[call.name], ""))
        if ground and ground.values[0] not in asked:
            call = CallTool(call.name, {_ASKING[call.name]: found.bridge.outer(ground.values[0])})
            yield Decided("step", MENDED, f"it left out {ground.values[0]}")
    if objection := objection_to(call, errands):
        yield Decided("step", REFUSED, objection)
        return Outcome(call.name, trouble=objection)
    outcome = yield from errands.run(call)
    if ground:
        return replace(outcome, grounds=(ground,))
    return (found and _row(outcome, found, errands)) or outcome


def objection_to(call: CallTool, errands: Errands) -> str | None:
    """No model may make up a URL, in which it could carry text away."""
    notes, written = errands.notes, " ".join(map(str, call.arguments.values()))
    found = (
        f"{item.uri}\n{item.in_context}\n{item.markdown}" for each in notes.results for item in each.evidence
    )
    seen = "\n".join([notes.task.question, notes.question, *found])
    made_up: list[str] = []
    if call.name == "fetch" and str(call.arguments.get("url")) not in seen:
        made_up = [str(call.arguments.get("url"))]
    elif call.name in ("calculate", "convert_units") and errands.models.is_small:
        figures = signs.figures_in(written) - signs.figures_in(seen) - signs.EVERYDAY_FIGURES
        made_up = [f"{each:g}" for each in sorted(figures)]
    elif call.name in _ASKING and errands.models.is_small:
        known = set(terms(seen))
        made_up = [
            name
            for name in named_in(written)
            if name.istitle() and name.isalpha() and known.isdisjoint(terms(name))
        ]
    return f"{' '.join(made_up)} is not in the question or in anything found." if made_up else None


def is_across(outcomes: Sequence[Outcome], errands: Errands) -> bool | None:
    """Whether both ends of the question have been answered. None unless it is known to have two."""
    return any(each.is_found and each.grounds for each in outcomes) if _crossing(errands) else None


def _crossing(errands: Errands) -> Crossing | None:
    return (
        crossing(errands.notes.question, errands.tables)
        if errands.tables and errands.models.is_small
        else None
    )


def _row(outcome: Outcome, found: Crossing, errands: Errands) -> Outcome | None:
    """The outcome, if it names the one row that the question describes."""
    if found.starts_in_tables:
        is_a_row = outcome.result and outcome.result.kind == "rows" and len(outcome.values) == 1
        return outcome if is_a_row and outcome.is_found else None
    return errands.row_in(outcome)
