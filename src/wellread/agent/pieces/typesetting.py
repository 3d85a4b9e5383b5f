"""Writes a piece out as Markdown that needs nothing beside it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from wellread.agent.draft import Draft
from wellread.agent.judge.texts import SOURCES
from wellread.agent.pieces.lines import Line
from wellread.core.answers import Citation
from wellread.core.events import Wrote
from wellread.text import writing
from wellread.text.blocks import without_bullet

LONGEST_PARAGRAPH = 5  # sentences

_ACTIVE = re.compile(r"(`+).+?\1|(?P<active>[\[\]]|<(?=[\w/!?])|\\(?=[\[\]<]))")


def typeset(title: str, sections: Mapping[str, Sequence[Line]], draft: Draft) -> Iterator[Wrote]:
    yield draft.say(writing.heading(1, _inert(title)))
    for heading, lines in sections.items():
        yield draft.say(writing.heading(2, _inert(heading)))
        yield from _section(lines, draft)
    yield draft.say(SOURCES)
    yield draft.say("\n".join(_sources(draft.finish("answered").answer.citations)))


def _section(lines: Sequence[Line], draft: Draft) -> Iterator[Wrote]:
    laid_out = _with_whole_quotes(_laid_out(lines))
    for before, line in zip([None, *laid_out], laid_out, strict=False):
        gap = line.gap
        if line.is_quoted and not line.is_code and gap != " ":
            goes_on = before and before.is_quoted and not before.is_code
            yield draft.say(">", "\n>\n" if gap == "\n\n" and goes_on else gap)
            gap = " "
        yield draft.claim(line.text, line.cited, "supported", line.risk, gap)


def _with_whole_quotes(lines: Iterator[Line]) -> list[Line]:
    """Sentences that are quoted as they stand together in their source need only one mark."""
    joined: list[Line] = []
    for line in lines:
        if line.is_quoted and line.gap == " " and line.cited[0].follows((last := joined[-1]).cited[-1]):
            joined[-1] = replace(last, text=f"{last.text} {line.text}", cited=last.cited + line.cited)
        else:
            joined.append(line)
    return joined


def _laid_out(lines: Sequence[Line]) -> Iterator[Line]:
    """Each as it is to be written, with the gap before it."""
    sentences, is_in_list = 0, False
    for before, line in zip([None, *lines], lines, strict=False):
        if line.is_code:
            yield line
            continue
        is_fresh = before is None or before.is_code or before.is_quoted != line.is_quoted
        if line.is_item:
            gap = "\n" if is_in_list and not is_fresh else "\n\n"
        else:
            gap = "\n\n" if is_fresh or "\n\n" in line.gap or sentences >= LONGEST_PARAGRAPH else " "
        sentences = sentences + 1 if gap == " " else 1
        is_in_list = line.is_item or (is_in_list and gap == " ")
        # With some items left out, the numbers of the rest would be wrong.
        text = "- " * line.is_item + writing.prose(_inert(without_bullet(line.text)))
        yield replace(line, text=text, gap=gap)


def _sources(citations: Sequence[Citation]) -> Iterator[str]:
    places: dict[tuple[str, str, int | None], list[Citation]] = {}
    for each in citations:
        places.setdefault((each.uri, each.heading, each.page), []).append(each)
    for (uri, heading, page), its in places.items():
        name = " › ".join(filter(None, [its[0].title, *heading.split(" > ")])) + (
            f", page {page}" if page else ""
        )
        address = quote(uri, safe="/:?#@!$&'()*+,;=%[]~")
        yield f"- {''.join(f'[{each.n}]' for each in its)} {_inert(' '.join(name.split()))}: <{address}>"


def _inert(text: str) -> str:
    """Nobody's words may turn into a link, a tag or a citation's mark."""
    return _ACTIVE.sub(lambda found: f"\\{found[0]}" if found["active"] else found[0], text)
