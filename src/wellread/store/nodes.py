"""Passages as nodes of the graph: what each mentions, defines and links to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from sqlalchemy import Connection, bindparam, select

from wellread.core.documents import Link
from wellread.core.users import OWNER, User
from wellread.store.access import may_see
from wellread.store.batches import batches, streamed
from wellread.store.passages import WITH_VERSION
from wellread.store.schema import documents, links, passages, versions
from wellread.text import concepts
from wellread.text.places import section_uri, spellings

_NODES = select(
    passages.c.id,
    passages.c.document_id,
    documents.c.uri,
    versions.c.title,
    passages.c.headings,
    passages.c.anchor,
    passages.c.text,
    passages.c.context_line,
    passages.c.phrases,
).select_from(WITH_VERSION)
_BY_ID = _NODES.where(passages.c.id.in_(bindparam("ids")))
_LINKS = select(links).where(links.c.passage_id.in_(bindparam("ids")))


@dataclass(frozen=True)
class Node:
    id: int
    document_id: int
    uri: str
    title: str
    headings: Sequence[str]
    anchor: str | None
    text: str
    context_line: str | None
    phrases: Sequence[str]

    @property
    def section_uri(self) -> str:
        return section_uri(self.uri, self.anchor)

    @cached_property
    def mentions(self) -> dict[str, str]:
        """Names by their keys. A passage is taken to mention the title of its document."""
        return concepts.mentioned([*self.phrases, concepts.bare_title(self.title)])

    @cached_property
    def document_names(self) -> list[str]:
        return concepts.document_names(self.title, self.text)

    @cached_property
    def section_names(self) -> list[str]:
        return concepts.section_names(self.headings, self.anchor, self.text)

    @cached_property
    def outer_names(self) -> list[str]:
        """Those of the section that its own is inside."""
        return concepts.section_names(self.headings[:-1], None, "")


@dataclass(frozen=True, slots=True)
class Placed:
    """A node with what its place in the document gives it.

    The passage that opens a document or a section stands for it: it defines its names, and links end there.
    """

    node: Node
    section: int
    """The passage that opens its section."""
    defines: tuple[str, ...]
    places: tuple[str, ...]

    @property
    def aliases(self) -> list[str]:
        """Other names that lead here: short forms of what it defines, and acronyms that it spells out."""
        short = [form for name in self.defines for form in concepts.short_forms(name)]
        return short + [name for pair in concepts.acronyms(self.node.text) for name in pair]


def load(db: Connection, ids: Sequence[int]) -> dict[int, Node]:
    rows = (row for batch in batches(ids) for row in db.execute(_BY_ID, {"ids": batch}))
    return {row.id: Node(*row) for row in rows}


def links_of(db: Connection, ids: Sequence[int]) -> dict[int, list[Link]]:
    found: dict[int, list[Link]] = defaultdict(list)
    for batch in batches(ids):
        for row in db.execute(_LINKS, {"ids": batch}):
            found[row.passage_id].append(Link(row.target, row.label))
    return found


def placed(db: Connection, document_ids: Sequence[int] | None, user: User = OWNER) -> Iterator[Placed]:
    """The passages of these documents, or of all, each document's in order."""
    every = _NODES.where(may_see(user, documents.c.id)).order_by(passages.c.document_id, passages.c.id)
    some = (every.where(passages.c.document_id.in_(batch)) for batch in batches(document_ids or ()))
    for query in [streamed(every)] if document_ids is None else some:
        found = (Node(*row) for row in db.execute(query))
        for _, document in groupby(found, lambda node: node.document_id):
            yield from _place(document)


def _place(document: Iterator[Node]) -> Iterator[Placed]:
    openers: dict[tuple[str | None, ...], int] = {}
    paths: set[tuple[str, ...]] = set()
    anchors: set[str | None] = {None}
    for node in document:
        defines, places = ([], []) if openers else ([*node.document_names], spellings(node.uri))
        section = openers.setdefault((node.anchor, *node.headings), node.id)
        if section == node.id:
            defines += node.section_names
        if (outer := tuple(node.headings[:-1])) not in paths:  # a heading with only subheadings under it
            defines += node.outer_names
        paths |= {outer, tuple(node.headings)}
        if node.anchor not in anchors:
            anchors.add(node.anchor)
            places += spellings(node.section_uri)
        yield Placed(node, section, tuple(dict.fromkeys(defines)), tuple(dict.fromkeys(places)))
