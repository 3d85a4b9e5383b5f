"""Puts the last answer another way, holding it to the same quotes."""

import re
from collections.abc import Iterator

from wellread.agent import prompts
from wellread.agent.composing import Composer, Prompt
from wellread.agent.disagreeing import DEPENDS, DISAGREE
from wellread.agent.draft import Draft
from wellread.agent.excerpts import Excerpt
from wellread.core.answers import Answer, Citation, Evidence
from wellread.core.events import Event
from wellread.text.inline import plain

_SHORTER = re.compile(r"short|brief|concise|summar|condense|tl\W?dr|too long|one |fewer", re.IGNORECASE)
_AS_A_LIST = re.compile(r"list|bullet|points|steps", re.IGNORECASE)
_TWO_SIDES = re.compile(f"{DISAGREE}|{DEPENDS}")
_AGAIN = re.compile(r"repeat|again\W*$", re.IGNORECASE)


def rework(last: Answer, composer: Composer) -> Iterator[Event]:
    draft, request = composer.draft, composer.draft.notes.task.question
    quotes = {citation.n: _as_excerpt(citation) for citation in last.citations}
    draft.doubt(last.risk)
    is_list = _AS_A_LIST.search(request)
    if _AGAIN.search(request) or _TWO_SIDES.search(last.text):  # neither side may be lost
        yield draft.repeat(last, list(quotes.values()))
        return
    said = [" ".join(claim.text for claim in last.claims)]
    prompt = Prompt(request, said, list(quotes.values()), prompts.read("rework"))
    written = None if is_list else (yield from composer.within_budget(composer.generate(prompt, "rework")))
    if not (written and written.has_answered):
        yield from _by_rule(last, quotes, request, draft)


def _by_rule(last: Answer, quotes: dict[int, Excerpt], request: str, draft: Draft) -> Iterator[Event]:
    is_list, is_shorter = _AS_A_LIST.search(request), _SHORTER.search(request)
    if not (is_list or is_shorter):
        yield draft.say(
            "I could not put it that way and still check it against the sources. Here it is again:"
        )
    first = next((at for at, claim in enumerate(last.claims) if claim.citations), 0)
    for at, claim in enumerate(last.claims[first : first + 1] if is_shorter and not is_list else last.claims):
        bullet = "- " if is_list and "\n" not in claim.text and not claim.text.startswith("- ") else ""
        gap = ("\n" if is_list else " ") if at else "\n\n"
        yield draft.claim(bullet + claim.text, [quotes[n] for n in claim.citations], claim.verdict, gap=gap)


def _as_excerpt(cited: Citation) -> Excerpt:
    text = plain(cited.quote)
    place = cited.heading, cited.record_id, cited.page, cited.lines, cited.pin
    evidence = Evidence(cited.kind, cited.uri, cited.title, cited.quote, text, cited.fetched_at, *place)
    return Excerpt(evidence, "sentence", 0, len(cited.quote), text)
