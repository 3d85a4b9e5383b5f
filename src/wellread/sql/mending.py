"""Mends the slips that models make in a query, where the question and the keys leave one reading."""

import re

from sqlglot import exp

from wellread.core.errors import WrongArguments
from wellread.sql.grounding import conditions, ground
from wellread.sql.mentions import Mention, holds, stems
from wellread.sql.picking import Pick
from wellread.sql.relations import Relations
from wellread.sql.resolving import Resolver, Source
from wellread.sql.syntax import identifier, parse, spelt
from wellread.sql.vocabulary import terms_of


def mend(text: str, pick: Pick, relations: Relations, *, boldly: bool) -> str:
    """`boldly` is for a small model, whose joins and columns are more often slips than meant."""
    dialect = pick.relations[0].dialect
    try:
        query = parse(_with_quotes(text, pick), dialect)
        resolver = Resolver(query, relations, dialect)
        resolver.resolve_tables()
        if boldly:
            ground(query, pick)
        _spell_values(resolver, pick, boldly)
        for select in query.find_all(exp.Select):
            _move_aggregates(select)
        if boldly:
            for select in list(query.find_all(exp.Select)):
                _match_keys(select, resolver)
                _rejoin(select, resolver)
        resolver.resolve()
        if boldly and isinstance(query, exp.Select) and _join_what_is_counted(query, resolver, pick):
            resolver.resolve()
        if boldly:
            for select in list(query.find_all(exp.Select)):
                _follow_keys(select, resolver)
                _drop_idle_joins(select, resolver, pick)
                _keep_namesakes_apart(select, resolver)
            _mind_the_blanks(query)
    except WrongArguments:
        return text  # running it says what is wrong
    return query.sql(dialect)


def _with_quotes(text: str, pick: Pick) -> str:
    """Around a name such as `Unit Price`, outside any that are there."""
    dialect = pick.relations[0].dialect
    names = {
        c.name.lower(): c.name
        for each in pick.relations
        for c in each.columns
        if re.search(r"\w\W+\w", c.name)
    }
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    pattern = rf"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|(?<!\w)({longest_first})(?!\w)"""
    return re.sub(
        pattern, lambda m: spelt(names.get(m[1].lower(), m[1]), dialect) if m[1] else m[0], text, flags=re.I
    )


def _spell_values(resolver: Resolver, pick: Pick, boldly: bool) -> None:
    """As the table has them, and in the column that has them."""
    for test in list(resolver.query.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like)):
        column, select = test.this, test.parent_select
        if isinstance(column, exp.Lower | exp.Upper | exp.Trim) or not (
            isinstance(column, exp.Column) and select
        ):
            continue
        source = resolver.holder(column)
        for given in test.expressions or [test.expression]:
            if not (isinstance(given, exp.Literal) and given.is_string):
                continue
            meant = [each for each in pick.mentions if _is_meant(given.name, each)]
            here = [each for each in meant if source and _is_in(each, source, column)]
            if not (here or (meant and (boldly or not source))):
                continue
            if not here:
                if not (holder := resolver.bring_in(select, [each.relation for each in meant])):
                    continue
                here = [each for each in meant if each.relation is holder.relation]
                column = column.replace(resolver.column(holder, here[0].column))
                source = holder
            if not isinstance(test, exp.Like) and given.name not in [each.value for each in here]:
                given.replace(exp.Literal.string(here[0].value))


def _is_meant(literal: str, mention: Mention) -> bool:
    said = stems(literal)
    return said in (mention.said, stems(mention.value)) or (holds(said, mention.said) and len(said) < 6)


def _is_in(mention: Mention, source: Source, column: exp.Column) -> bool:
    return mention.relation is source.relation and mention.column == source.has(column.name)


def _move_aggregates(select: exp.Select) -> None:
    """From WHERE, where none can stand, to HAVING."""
    where = conditions(select)
    moved = [c for c in where if any(each.parent_select is select for each in c.find_all(exp.AggFunc))]
    grouped = [each.unalias().copy() for each in select.expressions if isinstance(each.unalias(), exp.Column)]
    if moved and grouped and not any(isinstance(c.args.get("expression"), exp.AggFunc) for c in moved):
        kept = [each for each in where if not any(each is one for one in moved)]
        select.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)
        select.having(*moved, copy=False)
        if not select.args.get("group"):
            select.group_by(*grouped, copy=False)


def _match_keys(select: exp.Select, resolver: Resolver) -> None:
    """`id IN (SELECT id FROM orders)` means the column of orders that refers to that id."""
    test = select.parent and select.parent.parent
    inner = resolver.sources(select)
    if not (
        isinstance(test, exp.In | exp.EQ)
        and isinstance(test.this, exp.Column)
        and len(select.expressions) == 1
    ):
        return
    outer, listed = resolver.holder(test.this), select.expressions[0]
    if not (outer and outer.relation and inner and isinstance(listed, exp.Column)):
        return
    joins = [
        join for join in resolver.relations.leading_from(outer.relation) if join.end is inner[0].relation
    ]
    pairs = [(join.start_column, join.end_column) for join in joins]
    written = outer.has(test.this.name), inner[0].has(listed.name)
    if pairs and len(inner) == 1 and written not in pairs and (written[0] == pairs[0][0] or not written[1]):
        test.this.replace(resolver.column(outer, pairs[0][0]))
        listed.replace(exp.Column(this=identifier(pairs[0][1], resolver.dialect)))


def _rejoin(select: exp.Select, resolver: Resolver) -> None:
    """Two tables that have no key between them are joined by way of those that do."""
    sources, clauses = resolver.sources(select), select.args.get("joins") or []
    if clauses and all(each.relation for each in sources) and not clauses[-1].side:
        *earlier, last = sources
        way = resolver.relations.path(
            [e.relation for e in earlier if e.relation], [last.relation] if last.relation else []
        )
        if way and way[1:]:
            clauses[-1].pop()
            if (start := resolver.bring_in(select, [way[-1].start])) is not None:
                select.append("joins", exp.Join(this=last.node, on=resolver.condition(way[-1], start, last)))


def _join_what_is_counted(select: exp.Select, resolver: Resolver, pick: Pick) -> bool:
    """The customer with the most orders is not found by counting in the table of customers alone."""
    sources, asked = resolver.sources(select), set(terms_of(pick.question))
    if (
        not (select.args.get("group") and select.find(exp.Count))
        or len(list(select.find_all(exp.Select))) > 1
    ):
        return False
    present = [each.relation for each in sources]
    children = (join.start for join in resolver.relations.joins if join.end in present)
    counted = [each for each in children if each in pick.relations and asked & set(terms_of(each.name))]
    return bool(counted) and not set(counted) & set(present) and bool(resolver.bring_in(select, counted))


def _follow_keys(select: exp.Select, resolver: Resolver) -> None:
    """Two tables that have a key between them are joined by it."""
    sources = resolver.sources(select)
    for at, clause in enumerate(list(select.args.get("joins") or ()), 1):
        end, on = sources[at], clause.args.get("on")
        options = [
            resolver.condition(join.turned(), start, end)
            for start in sources[:at]
            for join in (resolver.relations.leading_from(end.relation) if end.relation else ())
            if join.end is start.relation and join.end is not join.start
        ]
        if options and isinstance(on, exp.EQ) and not any(_sides(on) == _sides(each) for each in options):
            clause.set("on", options[0])


def _mind_the_blanks(query: exp.Query) -> None:
    """The cheapest thing is not one that has no price, and one NULL makes every NOT IN false."""
    for order in query.find_all(exp.Ordered) if query.args.get("limit") else ():
        if isinstance(order.this, exp.Column):
            order.set("nulls_first", False)
    for test in list(query.find_all(exp.In)):
        inner = listed.unnest() if (listed := test.args.get("query")) else None
        if isinstance(test.parent, exp.Not) and isinstance(inner, exp.Select) and not inner.is_star:
            column = inner.selects[0].unalias()
            if isinstance(column, exp.Column):
                inner.where(column.copy().is_(exp.null()).not_(), copy=False)


def _keep_namesakes_apart(select: exp.Select, resolver: Resolver) -> None:
    """Orders are counted for each customer, and two customers may have one name."""
    group = select.args.get("group")
    column = group.expressions[0] if group and len(group.expressions) == 1 else None
    if isinstance(column, exp.Column) and select.args.get("joins") and (source := resolver.holder(column)):
        relation = source.relation
        if relation and relation.key.note == "primary key" and "name" in terms_of(column.name):
            column.replace(resolver.column(source, relation.key.name))
            select.group_by(column.copy(), copy=False)


def _sides(test: exp.Expr) -> set[str]:
    return {test.this.sql().lower(), test.expression.sql().lower()}


def _drop_idle_joins(select: exp.Select, resolver: Resolver, pick: Pick) -> None:
    """A table that gives no column, and that the question does not call for, only repeats or loses rows."""
    for source in reversed(resolver.sources(select)[1:]):
        clause = source.node.parent
        uses = (each for each in select.find_all(exp.Column) if source.is_called(each.table))
        is_used = select.is_star or any(each.find_ancestor(exp.Join) is not clause for each in uses)
        if clause and source.relation and source.relation not in pick.relations and not is_used:
            clause.pop()
