"""A query that is just a title or an identifier wants the place that defines it."""

from wellread.search.query import Query
from wellread.store import nodes
from wellread.store.catalog import Catalog
from wellread.store.postings import Postings
from wellread.text import concepts
from wellread.text.names import identifiers

MOST_READ = 60


def defining(query: Query, postings: Postings, catalog: Catalog) -> list[int]:
    """The passages with the best claim to define the query, which is often just one."""
    if not (name := query.name):
        return []
    key = concepts.key(name)
    found = postings.along("defines", key, MOST_READ)
    if " " not in name and (concepts.is_distinctive(name) or "()" in query.text):
        found += postings.along("aliases", key, MOST_READ)
    if not found:
        return []
    with catalog.read() as db:
        claims = {passage: _claim(node, name) for passage, node in nodes.load(db, found).items()}
    return [passage for passage, claim in claims.items() if claim == max(claims.values()) and any(claim[:3])]


def _claim(node: nodes.Node, name: str) -> tuple[bool, ...]:
    """The full name as spelt beats a short form, or another case. A page or a signature beats a heading."""
    # Many pages have a heading "Usage", and none of them defines the word.
    is_code = bool(identifiers(name)) or any("`" in heading for heading in node.headings[-2:])
    own = node.section_names if is_code or (node.anchor or "").startswith("module-") else []
    names = [*own, *node.document_names, *(node.outer_names if is_code else [])]
    short = [form for each in names for form in concepts.short_forms(each)]
    short += [acronym for _, acronym in concepts.acronyms(node.text)]
    return (
        name in names,
        name in short,
        name.casefold() in map(str.casefold, names + short),
        not node.headings or ("`" in node.headings[-1] and name in own),
    )
