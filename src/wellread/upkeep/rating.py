"""Takes a user's word on an answer."""

import re

from wellread import crawl
from wellread.agent.remembering import own_words
from wellread.core.errors import NotFound, SourceError, UsageError
from wellread.core.events import Finished, Planned, Started, ToolFinished
from wellread.core.learning import POOR, Memory
from wellread.core.sessions import Turn
from wellread.core.users import User
from wellread.memory import LONGEST, Memories
from wellread.memory.telling import correction_in
from wellread.reflecting import question_of
from wellread.store import documents, feedback, gaps, runs, sessions, skills
from wellread.upkeep import pacing
from wellread.upkeep.work import Means

_ADDRESS = re.compile(r"(?:https?|file)://[^\s<>\"]*[^\s<>\".,;:!?)]")


def rate(
    means: Means, prefix: str, rating: int, comment: str, prefer: str | None, user: User
) -> Memory | None:
    """Returns the correction that the comment makes, if it makes one."""
    if isinstance(rating, bool) or rating not in range(1, 6):
        raise UsageError(f"The rating is {rating!r}; make it a whole number from 1 to 5.")
    if not prefix:
        raise UsageError("Name the answer to rate; `wellread trace` shows the id of the latest.")
    preferred = _place(means, prefer, user) if prefer else None
    if prefer and not preferred:
        raise NotFound(f"The library has nothing at {prefer}; add it, or give a URI from `wellread search`.")
    preferred = preferred or next(
        filter(None, (_place(means, each, user) for each in _ADDRESS.findall(comment))), None
    )
    with means.catalog.write() as db:
        task, *trace = runs.trace(db, run_id := runs.find(db, prefix, user), user)
        if not (isinstance(task, Started) and trace and isinstance(trace[-1], Finished)):
            raise UsageError(f"The answer {prefix} is not finished; rate it once it is.")
        question = question_of([task, *trace])
        feedback.give(db, run_id, user, rating, comment, preferred)
        if rating > POOR:
            gaps.withdraw(db, run_id, "badly rated")
        else:
            gaps.reopen(db, run_id)
            skills.forget(db, next((each.skill for each in trace if isinstance(each, Planned)), None), run_id)
            if not task.piece and any(isinstance(each, ToolFinished) for each in trace):
                gaps.note(db, run_id, question, "badly rated")
        turns = [
            *sessions.history(db, task.session, user, run_id).turns,
            Turn(run_id, task.question, question),
        ]
    pacing.set_paces(means.catalog, means.usual)
    told = correction_in(comment, own_words(turns)) if rating <= POOR and len(comment) <= LONGEST else None
    return Memories(means.catalog, means.pipeline.embedder, user).keep(told).memory if told else None


def _place(means: Means, spelling: str, user: User) -> str | None:
    """The URI of a section, a document or a folder of them, as the library spells it."""
    with means.catalog.read() as db:
        try:
            spellings = crawl.document_uris(spelling)
        except SourceError:
            return None
        return next(
            (uri for uri in spellings if documents.any_at(db, uri, user)), None
        ) or documents.of_record(db, spelling, user)
