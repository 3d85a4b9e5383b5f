"""The tables that one user may query, for one question."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlglot import exp

from wellread.core.answers import Evidence
from wellread.core.errors import ToolError, WrongArguments
from wellread.core.settings import Settings
from wellread.sql import describing, engines, mentions, picking, presenting, shaping
from wellread.sql.cues import Cues
from wellread.sql.mending import mend
from wellread.sql.mentions import Mention
from wellread.sql.picking import Pick
from wellread.sql.relations import Relation, Relations
from wellread.sql.resolving import Resolver
from wellread.sql.syntax import in_reply, parse
from wellread.store import table_files
from wellread.store.catalog import Catalog
from wellread.store.tables import HeldTable

LOOKUP_SECONDS = 2.0
MOST_LOOKED_IN = 20
MOST_LIVE_LOOKED_IN = 3
ROOMY = 12  # tables, for a model that is not distracted by those that it does not need


@dataclass(frozen=True, slots=True)
class Queried:
    evidence: Evidence
    values: tuple[str, ...]
    versions: tuple[int, ...]
    is_cut: bool


class Tables:
    def __init__(self, held: Sequence[HeldTable], catalog: Catalog, settings: Settings) -> None:
        self._relations = Relations(held)
        self._catalog, self._settings = catalog, settings
        self._picks: dict[str, Pick] = {}

    @property
    def all(self) -> Sequence[Relation]:
        return self._relations.all

    def skim(self, question: str) -> Pick:
        """By the names of tables and columns alone, which reads no row."""
        return picking.pick(question, self._relations, ())

    def pick(self, question: str) -> Pick:
        if question not in self._picks:
            self._picks[question] = picking.pick(question, self._relations, self.mentions(question))
        return self._picks[question]

    def mentions(self, text: str) -> list[Mention]:
        """In the order in which the text has them."""
        said = mentions.stems(text)
        return sorted(
            mentions.fullest(self._mentions(text)),
            key=lambda each: said.index(each.said[0]) if each.said[0] in said else 0,
        )

    def widened(self, pick: Pick, most: int = ROOMY) -> Pick:
        """With the tables next to those picked, and then any others that they could be joined to."""
        beside = [join.end for each in pick.relations for join in self._relations.leading_from(each)]
        first = (pick.relations or self.all)[0]
        others = sorted(self.all, key=lambda each: each.held.version != first.held.version)
        wanted = dict.fromkeys([*pick.relations, *beside, *(o for o in others if o.engine == first.engine)])
        return replace(pick, relations=tuple(wanted)[: max(most, len(pick.relations))])

    def describe(self, pick: Pick) -> str:
        return describing.describe(pick, self._relations)

    def schema_for(self, pick: Pick) -> dict[str, str] | None:
        """Of a reply that is the query as a JSON string."""
        return (
            {"type": "string", "pattern": found}
            if (found := shaping.pattern(pick, self._relations))
            else None
        )

    def mend(self, reply: str, pick: Pick, *, boldly: bool) -> str:
        return mend(in_reply(reply), pick, self._relations, boldly=boldly)

    def oversight(self, query: str, pick: Pick) -> str | None:
        """A query that leaves out a name in the question runs, and answers some other question."""
        written = mentions.stems(query)
        for name in pick.strangers:
            if not mentions.holds(written, mentions.stems(name)) and not re.search(r"'[^']+'", query):
                return f"The tables do not mention {name}."
        hidden = [
            each for each in Cues(pick).hidden_conditions if pick.unexplained & set(mentions.stems(each))
        ]
        if hidden and not (pick.is_foreign or re.search(r"\b(?:WHERE|HAVING|JOIN|GROUP BY)\b", query)):
            return f"The query leaves out “{hidden[0]}”."
        for mention in pick.mentions:
            if mention.is_plainly_meant(pick.question) and not mentions.holds(written, mention.said):
                return f"The query leaves out {mention.value.strip()}."
        return None

    def run(self, text: str) -> Queried:
        query, used = self._checked(text)
        rows = self._rows(query, used, self._settings.sql_rows, self._settings.sql_seconds)
        versions = tuple({each.held.version for each in used})
        return Queried(
            presenting.as_evidence(rows, query, used),
            presenting.values(rows, query),
            versions,
            rows.total != len(rows.shown),
        )

    def _checked(self, text: str) -> tuple[exp.Query, list[Relation]]:
        """It is read in the dialect of the tables that it turns out to use."""
        faults = []
        for dialect in dict.fromkeys(each.dialect for each in self.all):
            try:
                query = parse(text, dialect)
                used = Resolver(query, self._relations, dialect).resolve()
            except WrongArguments as fault:
                faults.append(fault)
                continue
            if not used:
                raise WrongArguments("The query reads no table; select from one.")
            if used[0].dialect == dialect:
                return query, used
        raise faults[0]

    def _rows(self, query: exp.Expr, used: Sequence[Relation], most: int, seconds: float) -> engines.Rows:
        if not all(table_files.path(self._catalog, each.held.digest).exists() for each in used):
            table_files.catch_up(self._catalog)
        return engines.run(query, used, self._catalog, most, seconds)

    def _mentions(self, question: str) -> Iterator[Mention]:
        """The likeliest tables first, and a database elsewhere only where its names fit the question."""
        fits = {each: sum(picking.fit(question, each).values()) for each in self.all}
        ranked = sorted(fits, key=lambda each: -fits[each])
        fitting = [each for each in ranked if each.is_live and fits[each]][:MOST_LIVE_LOOKED_IN]
        beside = (join.end for join in self._relations.joins if join.start in fitting)
        live = [*dict.fromkeys([*fitting, *beside])][: 2 * MOST_LIVE_LOOKED_IN]
        deadline = time.monotonic() + LOOKUP_SECONDS
        for relation in [each for each in ranked if each in live or not each.is_live][:MOST_LOOKED_IN]:
            if (left := deadline - time.monotonic()) > 0.01 and (text := mentions.lookup(question, relation)):
                with suppress(ToolError):  # they are only hints
                    rows = self._rows(exp.var(text), [relation], 1000, left)  # ours, so not parsed
                    yield from mentions.among(rows.shown, question, relation)
