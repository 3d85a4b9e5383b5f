"""Longer pieces of writing: researched, outlined, drafted part by part, and checked sentence by sentence."""

import threading
from collections.abc import Generator
from dataclasses import replace

from wellread.agent.budget import Budget
from wellread.agent.draft import Draft
from wellread.agent.judge import Judge
from wellread.agent.models import Lineup, Models
from wellread.agent.pieces.authoring import Author, parts_for
from wellread.agent.pieces.commission import Commission
from wellread.agent.pieces.drafting import Drafter
from wellread.agent.pieces.material import count_words
from wellread.agent.pieces.researching import Researcher
from wellread.agent.scratchpad import Scratchpad
from wellread.agent.tools import Toolbox
from wellread.core.answers import Answer
from wellread.core.errors import UsageError
from wellread.core.events import Decided, Drafted, Event, Outlined
from wellread.core.pieces import Piece
from wellread.search.searcher import Searcher

__all__ = ["prose_words", "write_piece"]


def write_piece(
    piece: Piece,
    notes: Scratchpad,
    searcher: Searcher,
    tools: Toolbox,
    judge: Judge,
    lineup: Lineup,
    cancel: threading.Event | None,
) -> Generator[Event, None, None]:
    """Each part may cost as much as one question, and the research as much as two."""
    if not tools.has("search"):
        raise UsageError("A piece is written from documents; allow `documents` in the setting tools.")
    times, settings = parts_for(piece) + 2, searcher.settings
    settings = replace(
        settings,
        max_steps=times * settings.max_steps,
        max_tokens=times * settings.max_tokens,
        max_seconds=times * settings.max_seconds,
    )
    draft, budget = Draft(notes), Budget(notes, settings, cancel)
    commission = Commission(piece, draft, Models(lineup, settings, notes, budget), budget)
    author = Author(commission, Researcher(draft, tools, budget), Drafter(commission, judge), searcher)
    yield from (event for event in author.write() if not _is_stored(event, notes))


def prose_words(answer: Answer) -> int:
    """Without its headings, code and list of sources."""
    return sum(count_words(each.text) for each in answer.claims if not each.text.startswith("```"))


def _is_stored(event: Event, notes: Scratchpad) -> bool:
    """A piece that is taken up comes to the same conclusions again."""
    is_conclusion = isinstance(event, Outlined | Drafted) or (
        isinstance(event, Decided) and event.about != "step"
    )
    return is_conclusion and event in notes.earlier
