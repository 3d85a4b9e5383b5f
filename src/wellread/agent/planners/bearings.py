"""How far the tables bear on a request: wholly, once something has been looked up elsewhere, or not at all."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wellread.agent.planners.bridges import Bridge, bridges
from wellread.text.terms import terms

if TYPE_CHECKING:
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
        if inner.is_self_contained and not inner.strangers:
            if len(outer.unexplained) > (1 if outer.named else 0) and (inner.is_reckoned or inner.mentions):
                return Crossing(bridge, starts_in_tables=True, is_certain=bool(outer.strangers))
        elif strange and outer.named and not _is_plural(bridge.kind):
            return Crossing(bridge, starts_in_tables=False, is_certain=is_another or bool(inner.strangers))
    return None


def _is_plural(kind: str) -> bool:
    return kind.endswith("s") and not kind.endswith("ss")
