"""Stores runs with chosen figures, as the runner would."""

import uuid

from wellread.core.answers import Answer, Claim, Step, Usage
from wellread.core.events import Finished, Started, ToolFinished
from wellread.core.users import OWNER
from wellread.store import runs


def answered(
    library,
    times=1,
    *,
    user=OWNER,
    by_agent=False,
    steps=2,
    tokens=500,
    seconds=1.0,
    claim="It is so.",
    verdict="supported",
    fault=None,
    tool="search",
):
    with library._catalog.write() as db:
        for _ in range(times):
            run = uuid.uuid4().hex
            taken = tuple(Step(n, "call_tool", tool, 5) for n in range(steps))
            claims, usage = (Claim(claim, (), verdict),), Usage(1, tokens, 10, seconds)
            for event in (
                Started(run, run, "Why?", by_agent=by_agent),
                ToolFinished(tool, (), 5, error=fault and "It broke.", fault=fault),
                Finished(Answer(run, run, "answered", claim, claims, (), 0.1, False, "big", taken, usage)),
            ):
                runs.record(db, run, user, event)
    return run
