"""What the index holds of each passage: its terms, and its edges in the graph."""

from functools import cache

from tantivy import Document, Schema, SchemaBuilder

from wellread.store.nodes import Placed
from wellread.text.concepts import key
from wellread.text.terms import operators, terms_in_order


@cache
def schema() -> Schema:
    builder = SchemaBuilder()
    for number in ("passage", "document"):
        builder.add_integer_field(number, indexed=True, fast=True)
    for number in ("section", "length"):
        builder.add_integer_field(number, fast=True)
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="position")
    for edge in ("mentions", "defines", "aliases", "place"):
        builder.add_text_field(edge, tokenizer_name="raw", index_option="basic")
    builder.add_text_field("watermark", stored=True, tokenizer_name="raw", index_option="basic")
    return builder.build()


def entry(passage: Placed) -> Document:
    node, found = passage.node, Document()
    found.add_integer("passage", node.id)
    found.add_integer("document", node.document_id)
    found.add_integer("section", passage.section)
    found.add_integer("length", len(node.text))
    # A value for each, so that no phrase runs from one into the next.
    rest = operators(node.text)
    for text in (node.title, *node.headings, node.text, node.context_line or ""):
        run, others = terms_in_order(text)
        found.add_text("terms", " ".join(run))
        rest += others
    found.add_text("terms", " ".join(rest))
    edges = {
        "mentions": node.mentions,
        "defines": {key(name) for name in passage.defines},
        "aliases": {key(name) for name in passage.aliases},
        "place": passage.places,
    }
    for edge, keys in edges.items():
        for spelling in keys:
            found.add_text(edge, spelling)
    return found
