"""Describes the tables that were picked to a model."""

from sqlglot import exp

from wellread.core.documents import Column
from wellread.sql.picking import Pick
from wellread.sql.relations import Relation, Relations, is_reference
from wellread.sql.syntax import spelt
from wellread.sql.vocabulary import (
    terms_of,
)

MOST_COLUMNS = 30
MOST_HINTS = 6


def describe(found: Pick, relations: Relations) -> str:
    """As SQL, which is how models have mostly seen tables."""
    lines = [_definition(each, found, relations) for each in sorted(found.relations, key=relations.all.index)]
    hints = (
        f"-- {spelt(each.relation.name, dialect)}.{spelt(each.column, dialect)} = {value.sql(dialect)}"
        for each in found.mentions[:MOST_HINTS]
        for dialect, value in [(each.relation.dialect, exp.Literal.string(" ".join(each.value.split())))]
    )
    return "\n".join([*lines, *hints])


def _definition(relation: Relation, found: Pick, relations: Relations) -> str:
    dialect, asked = relation.dialect, set(terms_of(found.question))
    keys = {
        join.start_column: f" REFERENCES {spelt(join.end.name, dialect)}({spelt(join.end_column, dialect)})"
        for join in reversed(relations.joins)
        if join.start is relation and join.end in found.relations
    }
    needed = {relation.key.name, *keys, *(each.column for each in found.mentions)}
    kept = sorted(relation.columns, key=lambda c: c.name not in needed and asked.isdisjoint(terms_of(c.name)))
    columns = (
        f"{spelt(each.name, dialect)} {each.type.upper()}{keys.get(each.name, '')}{_remark(each)}"
        for each in relation.columns
        if each in kept[:MOST_COLUMNS]
    )
    return f"CREATE TABLE {spelt(relation.name, dialect)} ({', '.join(columns)});"


def _remark(column: Column) -> str:
    said = [
        each
        for each in (column.note or "").split("; ")
        if "primary key" not in each and not is_reference(each)
    ]
    remark = "'YYYY-MM-DD'" if column.type == "date" else "; ".join(said)[:100].replace("*/", "")
    return f" /* {remark} */" if remark else ""
