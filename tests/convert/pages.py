"""Converting a few lines of markup, and reading the result back with a CommonMark parser."""

from markdown_it import MarkdownIt

from wellread.convert import html
from wellread.core.settings import Settings
from wellread.core.sources import Resource

SITE = "http://docs.test/guide"


def document(markup, *, name="page.html", charset=None, **settings):
    content = markup if isinstance(markup, bytes) else markup.encode()
    (converted,) = html.convert(
        Resource(f"{SITE}/{name}", name, content, charset=charset), Settings(**settings)
    )
    return converted


def markdown(markup, **settings):
    return document(markup, **settings).markdown.strip()


def fences(text):
    return [(token.info, token.content) for token in MarkdownIt().parse(text) if token.type == "fence"]


def rows(text):
    found = []
    for token in MarkdownIt().enable("table").parse(text):
        if token.type == "tr_open":
            found.append([])
        elif token.type == "inline" and token.level > 3:
            found[-1].append(token.content)
    return found
