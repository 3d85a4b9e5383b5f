"""The tools that query tables."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from wellread.agent.tools.tool import Findings, Tool, Words, built_in
from wellread.core.answers import Evidence

if TYPE_CHECKING:
    from wellread.sql.tables import Tables


def table_tools(tables: "Tables") -> list[Tool]:
    def find_tables(question: Words) -> Findings:
        """Pick the tables that a question is about, and give their columns."""
        pick = tables.pick(question)
        pick = pick if pick.relations else tables.widened(pick)
        said, first = tables.describe(pick), pick.relations[0].held
        heading = ", ".join(each.name for each in pick.relations)
        evidence = Evidence("tool", first.uri, first.title, said, said, datetime.now(UTC), heading)
        return Findings((evidence,), origins=tuple({each.held.version for each in pick.relations}))

    def sql(query: Words) -> Findings:
        """Run one SELECT on the user's tables."""
        found = tables.run(query)
        return Findings((found.evidence,), values=found.values, is_cut=found.is_cut, origins=found.versions)

    origins = tuple({each.held.version for each in tables.all})
    return [replace(each, origins=origins) for each in built_in("tables", find_tables, sql)]
