"""Text and places as the terminal shows them."""

from datetime import datetime
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from markdown_it import MarkdownIt
from rich.markdown import Markdown
from rich.style import Style
from rich.text import Text

from wellread.cli.output import printable
from wellread.core.answers import Citation, Hit
from wellread.text.inline import plain

QUOTE_CHARACTERS = 240


def markdown(text: str, headings: bool = True) -> Markdown:
    """HTML and backslashes are taken literally, or `List<T>` and `\\\\server` would lose characters."""
    rendered = Markdown("", code_theme="ansi_dark")
    literal = ["escape"] if headings else ["escape", "heading", "lheading"]
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(literal)
    rendered.parsed = parser.parse(printable(text))
    return rendered


def short(uri: str) -> str:
    """A file is shown by its path, from the current folder if it lies below it."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return printable(uri)
    path = Path(url2pathname(parts.path))
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return printable(f"{shown}#{unquote(parts.fragment)}" if parts.fragment else str(shown))


def title(found: Hit | Citation) -> str:
    return printable(" › ".join(part for part in (found.title, found.heading.replace(" > ", " › ")) if part))


def place(found: Hit | Citation) -> Text:
    text = Text()
    text.append(short(found.uri), Style(color="cyan", link=printable(found.uri)))
    if found.page:
        text.append(f", page {found.page}", "dim")
    elif found.lines:
        first, last = found.lines
        text.append(f", line {first}" if first == last else f", lines {first}–{last}", "dim")
    return text


def quote(citation: Citation) -> str:
    return f"“{clipped(plain(citation.quote), QUOTE_CHARACTERS)}”"


def when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def clipped(text: str, length: int) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]} …"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
