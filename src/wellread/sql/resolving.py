"""Ties each name in a query to a real table or column, adding the joins that its columns call for.

SQLite takes an unknown name in double quotes for a string, so no name may be left to the engine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from wellread.core.errors import WrongArguments
from wellread.sql.relations import Join, Relation, Relations
from wellread.sql.syntax import identifier, spelt
from wellread.sql.vocabulary import terms_of

MOST_LISTED = 40


@dataclass(frozen=True, slots=True)
class Source:
    """Something in a FROM clause: a table, or else a subquery."""

    node: exp.Expr
    relation: Relation | None
    columns: Sequence[str]

    @property
    def alias(self) -> exp.Identifier | None:
        given = self.node.args.get("alias")
        found = given.this if given else self.node.this
        return found if isinstance(found, exp.Identifier) else None

    def has(self, name: str) -> str | None:
        if self.relation:
            return column.name if (column := self.relation.column(name)) else None
        return next((each for each in self.columns if each.lower() == name.lower()), None)

    def is_called(self, name: str) -> bool:
        return self.alias is not None and self.alias.name.lower() == name.lower()


class Resolver:
    """It changes the query in place."""

    def __init__(self, query: exp.Query, relations: Relations, dialect: str) -> None:
        self.query, self.relations, self.dialect = query, relations, dialect

    def resolve(self) -> list[Relation]:
        """The tables that the query uses."""
        self.resolve_tables()
        for select in reversed(list(self.query.find_all(exp.Select))):  # a subquery names its columns first
            for column in own_columns(select):
                self._column(column, select)
            self._qualify(select)
        for column in self.query.find_all(exp.Column):
            if column.table and not column.find_ancestor(exp.Select):  # in a UNION's ORDER BY
                column.set("table", None)
        return list(dict.fromkeys(filter(None, map(self._relation, self.query.find_all(exp.Table)))))

    def resolve_tables(self) -> None:
        for table in self.query.find_all(exp.Table):
            if cte := self._cte(table):  # spelt alike, so that the engine cannot take it for something else
                table.set("this", cte.args["alias"].this.copy())
            if cte or isinstance(table.this, exp.GenerateSeries | exp.ExplodingGenerateSeries):
                continue
            written = table.name if table.db.lower() in ("", "main", "public") else f"{table.db}_{table.name}"
            if not (relation := self.relations.named(written) if table.name else None):
                names = ", ".join(each.name for each in self.relations.all[:MOST_LISTED])
                raise WrongArguments(f"There is no table {table.this.sql(self.dialect)}; there are {names}.")
            table.set("this", identifier(relation.name, self.dialect))
            table.set("db", None)
            table.set("catalog", None)

    def sources(self, select: exp.Select) -> list[Source]:
        clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
        return [self._source(clause.this) for clause in clauses if clause]

    def holder(self, column: exp.Column) -> Source | None:
        """The source that has the column, in its own query or one around it."""
        for select in _around(column):
            having = (each for each in self.sources(select) if each.has(column.name))
            if found := next(
                (each for each in having if not column.table or each.is_called(column.table)), None
            ):
                return found
        return None

    def bring_in(self, select: exp.Select, wanted: Sequence[Relation]) -> Source | None:
        """Join the nearest of these tables to the query, unless one is in it."""
        present = {each.relation: each for each in reversed(self.sources(select)) if each.relation}
        if (way := self.relations.path(reversed(present), wanted)) is None:
            return None
        if way and select.is_star:
            select.set(
                "expressions", [exp.Column(this=exp.Star(), table=each.alias) for each in present.values()]
            )
        for join in way:
            table = exp.Table(this=identifier(join.end.name, self.dialect))
            present[join.end] = self._source(table)
            select.append(
                "joins", exp.Join(this=table, on=self.condition(join, present[join.start], present[join.end]))
            )
        return present[way[-1].end] if way else next(present[each] for each in wanted if each in present)

    def condition(self, join: Join, start: Source, end: Source) -> exp.EQ:
        return exp.EQ(
            this=self.column(start, join.start_column), expression=self.column(end, join.end_column)
        )

    def column(self, source: Source, name: str) -> exp.Column:
        return exp.Column(this=identifier(name, self.dialect), table=source.alias and source.alias.copy())

    def _column(self, column: exp.Column, select: exp.Select) -> None:
        if column.is_star or (
            not column.table and (_is_an_alias(column, select) or _is_shared(column, select))
        ):
            return
        source, name = self.holder(column), column.name
        if source is None:
            source, name = self._elsewhere(column, select)
        if source is None and _may_be_a_string(column):
            column.replace(exp.Literal.string(column.name))
        elif source is None:
            raise WrongArguments(self._no_such_column(column, select))
        elif source.relation:
            is_own = any(each.node is source.node for each in self.sources(select))
            meant = self.column(source, source.has(name) or name)
            meant.meta["is_bare"] = is_own and not column.table
            column.replace(meant)

    def _elsewhere(self, column: exp.Column, select: exp.Select) -> tuple[Source | None, str]:
        """Models put a column on the wrong table, forget its join, or shorten its name."""
        sources, name = self.sources(select), column.name
        named = self.relations.named(column.table) if column.table else None
        if named and named.column(name) and (source := self.bring_in(select, [named])):
            return source, name
        if source := next((each for each in sources if each.relation and each.has(name)), None):
            return source, name
        for source in sorted(sources, key=lambda each: not each.is_called(column.table)):
            if source.relation and (meant := _short_for(name, source.relation)):
                return source, meant
        return self.bring_in(select, [each for each in self.relations.all if each.column(name)]), name

    def _qualify(self, select: exp.Select) -> None:
        """A table's name stays in front of a column only where it is needed, or was written."""
        is_alone = len(self.sources(select)) == 1
        for column in own_columns(select):
            if is_alone and column.meta.get("is_bare"):
                column.set("table", None)

    def _no_such_column(self, column: exp.Column, select: exp.Select) -> str:
        listed = (
            f"{each.relation.name if each.relation else 'The subquery'} has "
            + ", ".join(spelt(name, self.dialect) for name in each.columns[:MOST_LISTED])
            for each in self.sources(select)
        )
        return ". ".join([f"There is no column {column.name}", *listed]) + "."

    def _source(self, node: exp.Expr) -> Source:
        if isinstance(node, exp.Table) and (relation := self._relation(node)):
            return Source(node, relation, [each.name for each in relation.columns])
        defined = (self._cte(node) if isinstance(node, exp.Table) else None) or node
        inner = defined.this.unnest() if isinstance(defined.this, exp.Query) else None
        return Source(
            node, None, defined.alias_column_names or (self._outputs(inner) if inner else [node.alias])
        )

    def _outputs(self, query: exp.Expr) -> list[str]:
        if isinstance(query, exp.SetOperation):
            return self._outputs(query.this.unnest())
        if not isinstance(query, exp.Select):
            return []
        starred = [name for each in self.sources(query) for name in each.columns] if query.is_star else []
        return [*query.named_selects, *starred]

    def _relation(self, table: exp.Table) -> Relation | None:
        return None if self._cte(table) or not table.name else self.relations.named(table.name)

    def _cte(self, table: exp.Table) -> exp.CTE | None:
        """Only one that is in scope, or a query could pass off any of the server's tables as its own."""
        inner: exp.Expr = table
        while (outer := inner.parent) is not None and not table.db:
            seen: list[exp.CTE]
            if isinstance(outer, exp.With):
                sees_all = outer.recursive or self.dialect == "sqlite"  # which needs no RECURSIVE
                seen = outer.expressions[: None if sees_all else inner.index]
            else:
                seen = outer.ctes if isinstance(outer, exp.Query) and not isinstance(inner, exp.With) else []
            if found := next((each for each in seen if each.alias.lower() == table.name.lower()), None):
                return found
            inner = outer
        return None


def own_columns(select: exp.Select) -> list[exp.Column]:
    return [each for each in select.find_all(exp.Column, bfs=False) if each.parent_select is select]


def _around(node: exp.Expr) -> Iterator[exp.Select]:
    """The queries whose tables it can see. One in FROM or WITH cannot see those of its holder."""
    is_hidden = False
    while select := node.parent_select:
        if not is_hidden:
            yield select
        is_hidden = isinstance(
            select.find_ancestor(exp.CTE, exp.From, exp.Join, exp.Select), exp.CTE | exp.From
        ) or _is_joined(select)
        node = select


def _is_joined(select: exp.Select) -> bool:
    return (
        select.parent is not None
        and select.parent.arg_key == "this"
        and isinstance(select.parent.parent, exp.Join)
    )


def _is_shared(column: exp.Column, select: exp.Select) -> bool:
    """With USING it stands for both sides, of which either may be missing."""
    joins = select.args.get("joins") or ()
    return any(
        column.name.lower() == each.name.lower() for join in joins for each in join.args.get("using") or ()
    )


def _is_an_alias(column: exp.Column, select: exp.Select) -> bool:
    aliases = {each.alias.lower() for each in select.expressions if isinstance(each, exp.Alias)}
    return column.name.lower() in aliases and not isinstance(
        column.find_ancestor(exp.Alias, exp.Select), exp.Alias
    )


def _may_be_a_string(column: exp.Column) -> bool:
    is_compared = isinstance(column.parent, exp.EQ | exp.NEQ | exp.Like | exp.In) and column.arg_key != "this"
    return is_compared and not column.table and column.this.quoted


def _short_for(name: str, relation: Relation) -> str | None:
    """In a table of countries, `name` may be "Country Name" or "Country", and `country_id` may be `id`."""

    def rest(text: str) -> set[str]:
        return set(terms_of(text.partition("(")[0])) - set(terms_of(relation.name)) or {"name"}

    found = [each.name for each in relation.columns if rest(each.name) == rest(name)]
    if not found and name.lower() == "name":
        found = [each.name for each in relation.columns if "name" in terms_of(each.name)]
    return found[0] if len(found) == 1 else None
