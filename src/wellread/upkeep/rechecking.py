"""Checks earlier answers again, once the documents that they quote have changed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

from wellread.agent.actions import CallTool
from wellread.agent.excerpts import Excerpt, excerpts
from wellread.core.answers import Answer, Citation, Claim, Verdict
from wellread.core.changes import StaleClaim
from wellread.core.events import Event, Started, ToolFinished, ToolStarted
from wellread.core.limits import Deadline
from wellread.core.users import OWNER, User
from wellread.reflecting import question_of
from wellread.runner import last_answer
from wellread.search.searcher import Searcher
from wellread.store import revisions, runs, stale
from wellread.store.filters import Filters
from wellread.upkeep.counterparts import Counterpart, Editions, Elsewhere
from wellread.upkeep.holding import undone
from wellread.upkeep.work import Means

PASSAGES_SEARCHED = 5


def recheck(means: Means, user: User, deadline: Deadline | None = None) -> tuple[int, int]:
    """Returns how many it checked, and how many of those no longer hold."""
    with means.catalog.read() as db:
        waiting, checked_to = stale.to_check(db, user), revisions.latest(db)
    editions, checked, failed = Editions(means.catalog), 0, 0
    for run_id in waiting:
        if deadline and not deadline.seconds_left:
            break
        with means.catalog.read() as db:
            trace = runs.trace(db, run_id, OWNER)
        if not (trace and isinstance(task := trace[0], Started)):
            continue
        check = _Check(means, task, trace, means.searcher(task.user or OWNER, Filters()), editions)
        claims = list(check.stale_claims(last_answer(trace)))
        with means.catalog.write() as db:
            stale.record(db, run_id, claims, check.quoted, checked_to)
        checked, failed = checked + 1, failed + bool(claims)
    return checked, failed


@dataclass(frozen=True, slots=True)
class _Check:
    """Of one answer, by what its asker may see."""

    means: Means
    task: Started
    trace: Sequence[Event]
    searcher: Searcher
    editions: Editions
    quoted: set[int] = field(default_factory=set)

    def stale_claims(self, answer: Answer) -> Iterator[StaleClaim]:
        cited, elsewhere = {each.n: each for each in answer.citations}, cache(self._search)
        rerun = cache(partial(self._rerun, cited))
        for claim in (each for each in answer.claims if each.citations):
            its = [cited[n] for n in claim.citations if n in cited]
            rows = [(each, rerun(each.n)) for each in its if each.kind == "rows"]
            if changed := next(((old, new) for old, new in rows if new != old.quote), None):
                verdict: Verdict = "contradicted" if changed[1] else "unsupported"
                yield StaleClaim(claim.text, verdict, changed[0].uri, changed[0].quote, changed[1])
            else:
                yield from self._of_passages(claim, its, elsewhere)

    def _of_passages(
        self, claim: Claim, cited: Sequence[Citation], elsewhere: Elsewhere
    ) -> Iterator[StaleClaim]:
        pairs = [
            pair for each in cited if each.pin for pair in self.editions.counterparts(each.pin, elsewhere)
        ]
        self.quoted.update(e.new.evidence.pin.version for e in pairs if e.new and e.new.evidence.pin)
        others = [each.quote for each in cited if not each.pin]
        if found := undone(claim, pairs, others, question_of(self.trace), self.means.judge, elsewhere):
            verdict, lost = found
            yield StaleClaim(claim.text, verdict, lost[0].old.evidence.uri, *_side_by_side(lost))

    def _search(self, text: str) -> list[Excerpt]:
        found = self.searcher.search(text[:500], PASSAGES_SEARCHED, "hybrid")
        return [excerpt for item in found for excerpt in excerpts(item)]

    def _rerun(self, cited: dict[int, Citation], n: int) -> str:
        """What the query behind a citation gives now. Nothing, if it no longer runs."""
        calls = [each for each in self.trace if isinstance(each, ToolStarted | ToolFinished)]
        for call, result in pairwise(calls):
            is_its = isinstance(result, ToolFinished) and any(
                e.markdown == cited[n].quote for e in result.evidence
            )
            if is_its and isinstance(call, ToolStarted) and call.tool_name == "sql":
                searcher = self.means.searcher(self.searcher.user, Filters(self.task.sources))
                tools = self.means.runner.agent.tools(self.task, searcher)
                if not tools.has("sql"):
                    return ""
                again = tools.start(CallTool("sql", call.arguments), Deadline(math.inf))()
                self.quoted.update(again.origins)
                return again.evidence[0].markdown if again.evidence else ""
        return cited[n].quote


def _side_by_side(lost: Sequence[Counterpart]) -> tuple[str, str]:
    new = dict.fromkeys(each.new.text for each in lost if each.new)
    return "\n".join(each.old.text for each in lost), "\n".join(new)
