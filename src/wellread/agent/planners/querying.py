"""Has a model answer a question in SQL, and write it again if it fails."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from wellread.agent import prompts
from wellread.agent.actions import CallTool
from wellread.agent.models import Models
from wellread.agent.outcomes import NOTHING_THERE, Outcome
from wellread.agent.planners.moves import Moves, result_of
from wellread.agent.planners.signs import is_about_a_period
from wellread.agent.scratchpad import Scratchpad
from wellread.llm import Message

if TYPE_CHECKING:
    from wellread.sql.picking import Pick
    from wellread.sql.tables import Tables

SQL_TOKENS, STRONG_SQL_TOKENS = 120, 600
# The chance that a query which runs is still not what was asked: SmolLM2-1.7B's on Spider, and a guess.
SMALL_RISK, STRONG_RISK = 0.4, 0.15
# A small model copies whatever it is shown, so it sees an example only for a question of that shape.
_SHAPES = (
    "",
    r"\w{2}est\b|\b(?:most|least|max\w*|min\w*|top)\b",
    r"\b(?:most|fewest|(?<!at )least|\w+est (?:number|count|amount))\b",
    r"\b(?:each|every|per|by \w+\W*$|corresponding)\b",
    r"\b(?:at (?:least|most)|(?:more|fewer|less) than|or more)\b",
    r"\b(?:no|not|never|without)\b|n't\b",
    r"\b(?:both|as well as|and also)\b",
)
_NO_MODEL = "Querying tables needs a chat model; choose one with --model."


@dataclass(frozen=True, slots=True)
class Querying:
    tables: "Tables"
    models: Models
    repairs: int

    def answer(self, notes: Scratchpad, question: str) -> Moves[Outcome]:
        found = yield from result_of(notes, CallTool("find_tables", {"question": question}))
        if found.error:
            return Outcome(question, trouble=found.error, has_failed=True)
        pick, is_small = self.tables.pick(question), self.models.is_small
        pick = pick if is_small and pick.relations else self.tables.widened(pick)
        is_a_lookup = pick.names_a_row and not (pick.is_reckoned or pick.relations[1:])
        messages, tried = self._messages(pick, with_examples=not is_a_lookup), list[str]()
        outcome = Outcome(question, trouble=_NO_MODEL, has_failed=True)
        while len(tried) <= self.repairs:
            schema = self.tables.schema_for(pick) if is_small and not tried else None
            tokens = SQL_TOKENS if is_small else STRONG_SQL_TOKENS
            reply = yield from self.models.insist("sql", messages, tokens, schema)
            if not (reply or tried) and self.models.are_present():
                outcome = replace(outcome, trouble="The model wrote no query in time.")
            if not reply or (query := self.tables.mend(reply, pick, boldly=is_small)) in tried:
                break
            tried.append(query)
            latest = yield from self._run(notes, query, pick)
            outcome = latest if latest.result or not outcome.result else outcome
            if latest.is_found:
                break
            yield from self.models.escalate("the query failed")
            if is_small:  # shown its query, it only writes that again
                messages = self._messages(
                    pick, f"-- {latest.trouble}\n" if latest.result is None else "", False
                )
            else:
                again = prompts.read("sql-again").format(fault=latest.trouble)
                messages += [Message("assistant", reply), Message("user", again)]
        return outcome

    def _run(self, notes: Scratchpad, query: str, pick: "Pick") -> Moves[Outcome]:
        result = yield from result_of(notes, CallTool("sql", {"query": query}))
        is_small = self.models.is_small
        if trouble := result.error or (is_small and self.tables.oversight(query, pick)):
            return Outcome(pick.question, trouble=trouble, has_failed=True)
        return Outcome(
            pick.question,
            result=result.evidence[0],
            values=result.values,
            trouble=None if result.values else NOTHING_THERE,
            risk=SMALL_RISK if is_small else STRONG_RISK,
            is_cut=result.is_cut,
        )

    def _messages(self, pick: "Pick", warning: str = "", with_examples: bool = True) -> list[Message]:
        dialect = "PostgreSQL" if pick.relations[0].is_live else "SQLite"
        today = f"-- Today is {datetime.now().astimezone():%Y-%m-%d}.\n" * is_about_a_period(pick.question)
        return [
            Message("system", prompts.read("sql").format(dialect=dialect)),
            *(_examples(pick.question) if with_examples and self.models.is_small else ()),
            Message("user", f"{self.tables.describe(pick)}\n{today}{warning}Question: {pick.question}"),
        ]


def _examples(question: str) -> list[Message]:
    turns = prompts.examples("sql-examples")
    pairs = zip(_SHAPES, turns[::2], turns[1::2], strict=True)
    return [turn for shape, *pair in pairs if re.search(shape, question, re.IGNORECASE) for turn in pair]
