"""The queries that a plainly worded question can call for, as a pattern that a small model is held to.

Left free, it invents columns and conditions, and forgets to rank. Here it can write only the columns and
values that the question names, and the clauses that its words ask for. The joins follow from the columns.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wellread.core.documents import Column
from wellread.sql.cues import Cues
from wellread.sql.picking import Pick
from wellread.sql.relations import Relation, Relations
from wellread.sql.syntax import spelt

MOST_COLUMNS = 80
MOST_LISTED = 6

_ROWS = r"COUNT\(\*\)"
_FUNCTIONS = {"SUM": ["sum"], "AVG": ["average"], "MAX": ["highest", "utmost"], "MIN": ["lowest", "utmost"]}


def pattern(pick: Pick, relations: Relations) -> str | None:
    """Names that need quotes have backticks, since the query is to be a JSON string."""
    cues, names = Cues(pick), [each.name for relation in pick.relations for each in relation.columns]
    texts = [*names, *(each.value for each in pick.mentions)]
    if len(names) > MOST_COLUMNS or any(
        re.search(r'["`\\]', each) or not each.isprintable() for each in texts
    ):
        return None
    if not cues.is_plain:
        return None
    shape = _Shape(pick, cues, relations)
    return None if shape.where() == _any([]) else f"^{_any(shape.queries())}$"


@dataclass(frozen=True, slots=True)
class _Shape:
    pick: Pick
    cues: Cues
    relations: Relations

    def queries(self) -> list[str]:
        cues, shown, reckoned = self.cues, self._listed(self._labels()), self._aggregates()
        body = f" FROM {self._tables()}{self.where()}"
        grouped = f"{body} GROUP BY {self._labels()}"
        ranked = f"{self._direction()} LIMIT {cues.limit}"
        if counts := cues.figures(of_rows=True):
            return [f"SELECT {shown}{grouped} HAVING {_ROWS} (>|<|>=|<=|=) {_any(counts)}"]
        if cues.ranks and cues.ranks_by_count:
            with_count = f"(, {_ROWS})?" * (cues.things_listed > 1)
            return [f"SELECT {shown}{with_count}{grouped} ORDER BY {_ROWS}{ranked}"]
        if cues.says("sorted") and cues.counts_rows:
            return [f"SELECT {shown}{grouped} ORDER BY {_ROWS}( ASC| DESC)"]
        found = []
        if reckoned and cues.says("each"):
            found.append(f"SELECT {shown}, {self._listed(reckoned)}{grouped}{self._sorting(reckoned)}")
        if cues.ranks and not (cues.says("compared") and not cues.figures(of_rows=False)):
            found.append(f"SELECT {shown}{body} ORDER BY {self._figures()}{ranked}")
            if cues.says("sum", "average") or not self.pick.asks_for_rows:
                found.append(f"SELECT {shown}{grouped} ORDER BY (SUM|AVG)\\({self._figures()}\\){ranked}")
        if reckoned and not (cues.says("which") or re.search(r"\beach\b", self.pick.question, re.I)):
            found.append(f"SELECT {self._listed(reckoned)}{body}")
        is_reckoned = cues.counts_rows or (
            cues.says("average", "highest", "lowest") and not cues.says("compared")
        )
        is_reckoned |= cues.says("total") and not (
            self.pick.names_a_row or re.search("(?i)total", self._labels())
        )
        if not (found and (is_reckoned or cues.ranks)):
            everything = r"|\*" * bool(re.search(r"\b(?:details?|info\w*)\b", self.pick.question))
            found.append(f"SELECT ({shown}{everything}){body}{self._sorting(self._labels())}")
        return found

    def _columns(self, is_wanted: Callable[[Relation, Column], bool]) -> str:
        """In lower case too, since a model that cannot go on as it meant to picks another column."""
        found = []
        for relation in self.pick.relations:
            names = [_name(each.name, relation) for each in relation.columns if is_wanted(relation, each)]
            if names:
                table = f"({_name(relation.name, relation)}\\.)?" if self.pick.relations[1:] else ""
                found.append(table + _any([*names, *map(str.lower, names)]))
        return _any(found) if found else ""

    def _is_asked(self, relation: Relation, column: Column) -> bool:
        """ "The supplier" asks for "Supplier", and not for "Supplier Since"."""
        besides = "" if relation.names_rows(column.name) else relation.name
        return self.pick.is_called(column, self.pick.question, besides)

    def _labels(self) -> str:
        """What may be shown: the columns that are asked for, and those that rows go by."""
        named = {(each.relation, each.column) for each in self.pick.mentions}

        def is_asked(relation: Relation, column: Column) -> bool:
            return self._is_asked(relation, column) and (relation, column.name) not in named

        def is_a_figure(relation: Relation, column: Column) -> bool:
            return is_asked(relation, column) and not relation.names_rows(column.name)

        if len(named) < len(self.pick.mentions):  # each of two rows is shown by its name
            named = set()
        if self.pick.names_a_row and named and not self.pick.asks_for_rows and self._columns(is_a_figure):
            return self._columns(is_asked)
        if not self._columns(is_asked) and not (self.pick.asks_for_rows or self.cues.ranks):
            return self._columns(lambda *_: True)
        naming = self._columns(lambda its, each: is_asked(its, each) or its.names_rows(each.name))
        return naming or self._columns(lambda *_: True)

    def _figures(self) -> str:
        """What may be compared, ranked or summed. Numbers are often stored as text."""

        def may_be(relation: Relation, column: Column) -> bool:
            is_named = any(
                (each.relation, each.column) == (relation, column.name) for each in self.pick.mentions
            )
            is_a_name = column.type == "text" and relation.names_rows(column.name)
            return not (relation.is_key(column) or is_named or is_a_name)

        asked = self._columns(lambda its, each: may_be(its, each) and self._is_asked(its, each))
        return asked or self._columns(may_be) or self._labels()

    def _tables(self) -> str:
        return _any(_name(each.name, each) for each in self.pick.relations)

    def _listed(self, item: str) -> str:
        return item + f"(, {item})?" * (min(self.cues.things_listed, MOST_LISTED) - 1)

    def _aggregates(self) -> str:
        cues = self.cues
        found = [f"{name}\\({self._figures()}\\)" for name, words in _FUNCTIONS.items() if cues.says(*words)]
        if cues.counts_rows:
            is_of_values = cues.says("distinct") or (cues.counts_a_column and not cues.says("each"))
            found = [each for each in found if not each.startswith("SUM") or "total" in self.pick.question]
            found.append(f"COUNT\\(DISTINCT {self._labels()}\\)" if is_of_values else _ROWS)
        return _any(found) if found else ""

    def where(self) -> str:
        if not self.cues.denies:
            return self._conditions("=")
        denied = self._conditions("!=") if len(self._values("")) + len(self._compared("")) == 1 else ""
        return _any([*self._unmatched(self._conditions("=")), *filter(None, [denied])])

    def _conditions(self, equals: str) -> str:
        """One for each value in the question, and one if it compares without a figure."""
        cues, figure, tests = self.cues, self._figures(), [*self._values(equals), *self._compared(equals)]
        if cues.says("compared") and not any(cues.figures(of_rows=each) for each in (True, False)):
            of_all = f"\\(SELECT (AVG|MIN|MAX)\\({figure}\\) FROM {self._tables()}\\)"
            tests.append(f"{figure} (>|<) {of_all if cues.says('average', 'highest', 'lowest') else figure}")
        return " WHERE " + (" (AND|OR) " if cues.says("or") else " AND ").join(tests) if tests else ""

    def _compared(self, equals: str) -> list[str]:
        """A figure may be a year or an id, which the question need not call so."""
        anything = self._columns(lambda its, each: each.type != "text" or self._is_asked(its, each))
        is_alone = len(self.cues.figures(of_rows=False)) == 1 and self.cues.says("compared")
        column = self._figures() if is_alone else anything or self._figures()
        return [
            f"{column} ({equals}|>|<|>=|<=) {_escaped(each)}" for each in self.cues.figures(of_rows=False)
        ]

    def _values(self, equals: str) -> list[str]:
        """For each run of words, the cells that it may mean. Those of one column are alternatives."""
        meant: dict[tuple[str, ...], dict[str, str]] = {}
        for each in self.pick.mentions:
            if each.is_plainly_meant(self.pick.question) or self.pick.named.isdisjoint(each.said):
                table = f"{_name(each.relation.name, each.relation)}\\." if self.pick.relations[1:] else ""
                value = _escaped(each.value.replace("'", "''"))
                meant.setdefault(each.said, {})[table + _name(each.column, each.relation)] = f"'{value}'"
        tests, left = [], list(meant.values())
        while left:
            first = left[0]
            alike = [each for each in left if each.keys() & first.keys()]
            left = [each for each in left if each not in alike]
            shared = [column for column in first if all(column in each for each in alike)] or [*first]
            among = "NOT IN" if equals == "!=" else "IN"
            tests.append(
                _any(
                    f"{column} {among} \\({', '.join(each[column] for each in alike if column in each)}\\)"
                    if alike[1:]
                    else f"{column} {equals} {first[column]}"
                    for column in shared
                )
            )
        return tests

    def _unmatched(self, within: str) -> list[str]:
        """Rows that no row of another table refers to."""
        return [
            f" WHERE {_name(join.end.name, join.end)}\\.{_name(join.end_column, join.end)} NOT IN "
            f"\\(SELECT {_name(join.start_column, join.start)} "
            f"FROM {_name(join.start.name, join.start)}{within}\\)"
            for join in self.relations.joins
            if join.start in self.pick.relations and join.end in self.pick.relations
        ]

    def _direction(self) -> str:
        if self.cues.says("highest") == self.cues.says("lowest"):
            return "( ASC| DESC)"
        return " DESC" if self.cues.says("highest") else " ASC"

    def _sorting(self, by: str) -> str:
        return f" ORDER BY {_any([by, self._figures()])}( ASC| DESC)?" if self.cues.says("sorted") else ""


def _any(patterns: Iterable[str]) -> str:
    return f"({'|'.join(dict.fromkeys(patterns))})"


def _name(name: str, relation: Relation) -> str:
    return _escaped(spelt(name, relation.dialect).replace('"', "`"))


def _escaped(text: str) -> str:
    return re.sub(r"[.^*+?()\[\]{}|]", r"\\\g<0>", text).replace("$", "[$]")
