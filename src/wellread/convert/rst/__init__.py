"""reStructuredText as Sphinx projects write it.

It is rewritten as the HTML that Sphinx would build, and the HTML converter does the rest. docutils is not
used: it drops the text of every directive and role that it does not know, which is most of Sphinx's.
"""

from collections.abc import Iterator

from wellread.convert.dating import parse_date
from wellread.convert.decoding import decode
from wellread.convert.html.page import read_page
from wellread.convert.rst.body import Body
from wellread.convert.rst.directives import write_directive
from wellread.core.documents import Document
from wellread.core.settings import Settings
from wellread.core.sources import Resource

_TAB_WIDTH = 8


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    text = decode(resource.content, resource.charset).replace("\f", " ").expandtabs(_TAB_WIDTH)
    lines = [line.rstrip() for line in text.split("\n")]
    body = Body(lines, write_directive, settings.max_nesting)
    page = read_page(f"<main>{body.html(lines)}</main>", resource.uri, settings)
    unread = ", ".join(dict.fromkeys(body.unread))
    yield Document(
        uri=resource.uri,
        title=page.title or resource.name,
        markdown=page.markdown,
        format="rst",
        dated=parse_date(body.date),
        notes=(f"text that it includes from elsewhere was not read: {unread}",) if unread else (),
    )
