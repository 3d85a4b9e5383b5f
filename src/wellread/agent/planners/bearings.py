"""Tells a question that the tables can answer from one of which they can answer only one end."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wellread.agent.planners.bridges import Bridge, bridges
from wellread.text.terms import terms

if TYPE_CHECKING:
    from wellread.sql.picking import Pick
    from wellread.sql.tables import Tables


@dataclass(frozen=True, slots=True)
class Crossing:
    """A question of which the tables can answer one end."""

    bridge: Bridge
    starts_in_tables: bool
    is_certain: bool
    """The tables alone would give a wrong answer, and not merely miss a word."""


def crossing(question: str, tables: "Tables") -> Crossing | None:
    for bridge in bridges(question):
        inner, outer = tables.pick(bridge.description), tables.pick(bridge.outer(""))
        strange = inner.unexplained - set(terms(bridge.kind))
        # "The company that Acme bought" names one company and asks for another.
        is_another = any(set(terms(bridge.kind)) & each.subject for each in inner.mentions)
        is_aside = (
            bridge.is_told_first or not inner.strangers
        ) and outer.share < 0.5  # the tables are by the way
        if (
            inner.is_self_contained
            and not bridge.is_told_first
            and (inner.is_reckoned or inner.mentions)
            and not is_another
        ):
            if len(outer.unexplained) > (1 if outer.named else 0) and _is_a_row(bridge.kind, inner):
                return Crossing(bridge, starts_in_tables=True, is_certain=bool(outer.strangers))
        elif strange and outer.named and not (is_aside or _is_plural(bridge.kind)):
            return Crossing(bridge, starts_in_tables=False, is_certain=is_another or bool(inner.strangers))
    return None


def _is_a_row(kind: str, inner: "Pick") -> bool:
    """ "The highest price" is a figure, which nothing else can be asked about."""
    figures = (c.name for each in inner.relations for c in each.columns if c.type in ("integer", "real"))
    if any(terms(kind)[-1:] == terms(each.name)[-1:] for each in inner.relations):
        return not _is_plural(kind)
    return not _is_plural(kind) and not any(set(terms(kind)[-1:]) & set(terms(name)) for name in figures)


def _is_plural(kind: str) -> bool:
    return kind.endswith("s") and not kind.endswith("ss")
