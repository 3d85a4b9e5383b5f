"""The tool that looks through the asking user's own earlier sessions."""

import re
from datetime import datetime

from wellread.agent.tools.tool import Count, Findings, Tool, built_in
from wellread.core.answers import Evidence
from wellread.core.sessions import Turn
from wellread.search.searcher import Searcher
from wellread.store import origins, sessions
from wellread.text import writing
from wellread.text.terms import key_terms, terms

MOST_TURNS = 500
LEAST_SHARE = 0.5  # of the topic's words, in a turn that is recalled
ANSWER_CHARACTERS = 600
URI = "wellread:answer/"

_OF_REMEMBERING = frozenset(
    terms(
        """again ago already answer ask before chat conversation day discuss earlier give gave last mention
        month previous previously question recall recent recently remember remind said say session talk tell
        thing time today told week yesterday"""
    )
)


def recall_tools(searcher: Searcher) -> list[Tool]:
    def recall(topic: str, k: Count = 3) -> Findings:
        """Find what this user asked in earlier sessions, and what they were told."""
        wanted = set(key_terms(topic)) - _OF_REMEMBERING
        with searcher.catalog.read() as db:
            turns = [
                each for each in sessions.answered(db, searcher.user, MOST_TURNS) if _is_first_hand(each[0])
            ]
            shares = {turn.id: _share(turn, wanted) for turn, _ in turns}
            best = sorted(turns, key=lambda each: (shares[each[0].id], each[1]), reverse=True)[:k]
            best = [each for each in best if shares[each[0].id] >= max(LEAST_SHARE, shares[best[0][0].id])]
            versions = origins.of(db, [turn.id for turn, _ in best])
        if not best:
            return Findings(())
        said, (first, asked_at) = "\n\n".join(_told(*each) for each in best), best[0]
        evidence = Evidence("tool", URI + first.id, "Earlier sessions", said, said, asked_at)
        return Findings(
            (evidence,), values=tuple(turn.understood for turn, _ in best), origins=tuple(versions)
        )

    return built_in("recall", recall)


def _is_first_hand(turn: Turn) -> bool:
    cited = turn.answer.citations if turn.answer else ()
    return bool(cited) and not any(each.uri.startswith(URI) for each in cited)


def _share(turn: Turn, wanted: set[str]) -> float:
    held = set(terms(f"{turn.understood}\n{turn.answer.text if turn.answer else ''}"))
    return len(wanted & held) / len(wanted) if wanted else 1.0


def _told(turn: Turn, asked_at: datetime) -> str:
    """It says when, since the sources may have changed since."""
    text = " ".join(" ".join(claim.text for claim in turn.answer.claims).split()) if turn.answer else ""
    text = text if len(text) <= ANSWER_CHARACTERS else re.sub(r"\S*$", "…", text[:ANSWER_CHARACTERS], count=1)
    asked = " ".join(turn.understood.split())
    return writing.prose(
        f"On {asked_at.astimezone():%Y-%m-%d} you asked “{asked}”, and the answer was: {text}"
    )
