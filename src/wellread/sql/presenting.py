"""A query's rows as evidence: the query and its rows to quote, and what they say in few words."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from sqlglot import exp

from wellread.core.answers import Evidence
from wellread.sql.engines import Rows
from wellread.sql.relations import Relation
from wellread.text import writing

LONGEST_CELL = 300
NO_ROWS = "No rows match."
_AGGREGATES: dict[type, str] = {exp.Sum: "total", exp.Avg: "average", exp.Min: "lowest", exp.Max: "highest"}


def as_evidence(rows: Rows, query: exp.Query, used: Sequence[Relation]) -> Evidence:
    cells = [[cell(value) for value in row] for row in rows.shown]
    listed = writing.table([rows.columns, *cells]) if cells else NO_ROWS
    more = "" if rows.total == len(cells) else f"\n\n{len(cells):,} shown, more exist"
    more += more and (f": {rows.total:,} rows in all." if rows.total else ".")
    is_each_plain = isinstance(query, exp.Select) and not query.is_star
    labels = [_label(each, used) for each in query.selects] if is_each_plain else list(rows.columns)
    if not cells:
        said = NO_ROWS
    elif len(cells) == 1 and len(labels) <= 3 and not more:
        said = _sentence(
            query, [f"{label} is {value or 'empty'}" for label, value in zip(labels, cells[0], strict=True)]
        )
    else:
        said = writing.table([labels, *cells]) + more
    held = used[0].held
    return Evidence(
        "rows",
        held.uri,
        held.title,
        f"{writing.fence(rows.query, 'sql')}\n\n{listed}{more}",
        said,
        datetime.now(UTC) if used[0].is_live else held.fetched_at,
        heading=", ".join(each.name for each in used if each.name != held.title or used[1:]),
    )


def values(rows: Rows, query: exp.Query) -> tuple[str, ...]:
    """The first column that does more than repeat what the query was given, or all of one row's figures."""
    if len(rows.shown) == 1 and all(isinstance(each, int | float | Decimal) for each in rows.shown[0]):
        return tuple(map(cell, rows.shown[0]))
    given = {each.name for each in query.find_all(exp.Literal) if each.is_string}
    columns = [tuple(map(cell, column)) for column in zip(*rows.shown, strict=True)]
    filled = [column for column in columns if any(column)]
    return next((each for each in filled if not set(each) <= given), next(iter(filled), ()))


def cell(value: object) -> str:
    if isinstance(value, float):
        value = Decimal(f"{value:.14g}")  # without the dust that binary sums leave
    if isinstance(value, Decimal):
        return format(value.normalize(), "f") if abs(value.adjusted()) < 20 else str(value)
    text = "" if value is None else "(binary)" if isinstance(value, bytes) else " ".join(str(value).split())
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"


def _sentence(query: exp.Query, facts: Sequence[str]) -> str:
    """It says what the rows were chosen by, since that is where a query most often goes wrong."""
    where = query.args.get("where")
    said = " and ".join(facts)
    if where and not where.find(exp.Select):
        condition = where.this.transform(lambda n: exp.var(n.name) if isinstance(n, exp.Column) else n)
        return f"Where {condition.sql('sqlite')}, {said}."
    return f"{said[0].upper()}{said[1:]}." if said.startswith("the ") else f"{said}."


def _label(selected: exp.Expr, used: Sequence[Relation]) -> str:
    """By what it is, and not by what a model has called it."""
    node = selected.unalias()
    if isinstance(node, exp.Column):
        units = (
            c.note for each in used if (c := each.column(node.name)) and (c.note or "").startswith("in ")
        )
        return node.name + next((f" ({str(note).partition(':')[0]})" for note in units), "")
    if isinstance(node, exp.Count):
        return "the count"
    if (word := _AGGREGATES.get(type(node))) and isinstance(node.this, exp.Column):
        return f"the {word} {_label(node.this, used)}"
    plain = node.transform(lambda n: exp.var(n.name) if isinstance(n, exp.Column) else n).sql("sqlite")
    return plain if len(plain) <= 60 else selected.alias or "the result"
