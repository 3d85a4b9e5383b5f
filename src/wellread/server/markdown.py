"""An answer as Markdown for somebody else's page, which has none of the web app's care."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from markdown_it import MarkdownIt

from wellread.core.answers import NOT_BORNE_OUT, Answer

_ACTIVE = r"(?P<active>(?<=!)\[|<(?=[\w/!?])|\\(?=[\\\[<]))"
_ANYWHERE = re.compile(_ACTIVE)
_OUTSIDE_CODE = re.compile(rf"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|{_ACTIVE}", re.DOTALL)
_PARSER = MarkdownIt("commonmark").enable("table")


def inert(text: str) -> str:
    """Without images, which would be fetched, or HTML. Code is left alone where it really is code."""
    sparing = _OUTSIDE_CODE.sub(lambda found: f"\\{found[0]}" if found["active"] else found[0], text)
    kinds = {each.type for block in _PARSER.parse(sparing) for each in (block, *(block.children or ()))}
    return _ANYWHERE.sub(r"\\\g<0>", text) if kinds & {"image", "html_block", "html_inline"} else sparing


def footer(answer: Answer) -> str:
    """What the answer's other fields would have told."""
    return "".join(f"\n\n{each}" for each in _notes(answer) if each)


def _notes(answer: Answer) -> Iterator[str]:
    for claim in answer.claims:
        if claim.verdict in NOT_BORNE_OUT:
            yield f"**Not borne out by the sources:** {inert(_line(claim.text))}"
    if answer.pending:
        yield "It can be approved or denied in the web app."
    yield "\n".join(_sources(answer))
    for late in answer.overdue:
        yield f"*{_address(late.uri)} was last read on {late.read_at:%Y-%m-%d}, and may have changed.*"


def _sources(answer: Answer) -> Iterator[str]:
    for each in answer.citations:
        name = " › ".join(filter(None, [each.title, each.heading])) + (
            f", page {each.page}" if each.page else ""
        )
        yield f"- [{each.n}] {inert(_line(name).replace('`', '').replace('](', '] ('))}: {_address(each.uri)}"


def _line(text: str) -> str:
    return " ".join(text.split())


def _address(uri: str) -> str:
    escaped = quote(uri, safe="/:?#@$&'()*+,;=%~")
    return f"<{escaped}>" if uri.startswith(("http://", "https://")) else f"`{escaped}`"
