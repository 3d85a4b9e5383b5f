"""Groups a document's blocks into sections, each with its heading path and its place."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from wellread.core.documents import Document
from wellread.text.blocks import Block, scan
from wellread.text.inline import plain

# Whatever displays these formats gives every heading an anchor, by GitHub's rule.
_SLUGGED_FORMATS = {"markdown", "mdx"}


@dataclass(frozen=True, slots=True)
class Section:
    """The blocks that share one heading path and one page."""

    headings: tuple[str, ...]
    anchor: str | None
    page: int | None
    blocks: tuple[Block, ...]


def sections(document: Document) -> Iterator[Section]:
    """A heading with nothing under it is given as its own text, so that it can still be found."""
    path: list[Block] = []
    body: list[Block] = []
    page: int | None = None
    bare = False  # the last heading has had nothing under it so far
    for block in _anchored(document):
        if block.kind in ("prose", "code", "table") or (block.kind == "rule" and body):
            body.append(block)
            bare = False
            continue
        kept = _still_open(path, block)
        if bare and len(kept) < len(path):
            body, bare = [_as_prose(document, path[-1])], False
        if body:
            yield _section(document, path, page, body)
        path, body = kept, []
        if block.kind == "heading":
            path.append(block)
            bare = True
        elif block.kind == "page":
            page = int(block.label)
    # A web page with only its title left was all navigation.
    if bare and not (document.format == "html" and len(path) == 1):
        body = [_as_prose(document, path[-1])]
    if body:
        yield _section(document, path, page, body)


def _as_prose(document: Document, heading: Block) -> Block:
    """Its words, without the marks around them."""
    start = document.markdown.find(heading.label, heading.start, heading.end) if heading.label else -1
    if start < 0:
        return replace(heading, kind="prose")
    return replace(heading, kind="prose", start=start, end=start + len(heading.label))


def _still_open(path: list[Block], block: Block) -> list[Block]:
    if block.kind == "heading":
        return [heading for heading in path if heading.level < block.level]
    anchors = [heading.anchor for heading in path]
    return path[: anchors.index(block.anchor)] if block.kind == "end" and block.anchor in anchors else path[:]


def _section(document: Document, path: list[Block], page: int | None, body: list[Block]) -> Section:
    headings = [text for heading in path if (text := plain(heading.label))]
    if headings and _letters(headings[0]) == _letters(document.title):
        del headings[0]
    anchors = [heading.anchor for heading in path if heading.anchor]
    anchor = f"page={page}" if page else anchors[-1] if anchors else None
    return Section(tuple(headings), anchor, page, tuple(body))


def _anchored(document: Document) -> Iterator[Block]:
    used: Counter[str] = Counter()
    for block in scan(document.markdown):
        if block.kind == "page" and document.format in _SLUGGED_FORMATS:
            block = replace(block, kind="prose")  # the author's own comment, and no mark of ours
        if block.kind == "heading" and not block.anchor and document.format in _SLUGGED_FORMATS:
            slug = re.sub(r"<[^>]+>|[^\w\- ]", "", plain(block.label).lower()).replace(" ", "-")
            block = replace(block, anchor=quote(f"{slug}-{used[slug]}" if used[slug] else slug))
            used[slug] += 1
        yield block


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
