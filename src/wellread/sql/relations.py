"""The tables that a question may use, each under a name of its own, and the keys that join them."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, permutations

from wellread import postgres
from wellread.core.documents import Column
from wellread.sql.vocabulary import terms_of
from wellread.store.tables import HeldTable
from wellread.text.terms import terms

_REFERENCE = re.compile(r"refers to ([^;]+)")
_UNNAMED = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|blad)? ?\d*", re.IGNORECASE)
_KEY_WORDS = frozenset(terms("id code key no number sku name"))
_LONGEST_PATH = 3


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    """What a query calls it."""
    held: HeldTable

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.held.table.columns

    @property
    def is_live(self) -> bool:
        return self.held.format == postgres.FORMAT

    @property
    def engine(self) -> str:
        """Only tables that have the same one can be joined."""
        return self.held.uri if self.is_live else ""

    @property
    def dialect(self) -> str:
        return "postgres" if self.is_live else "sqlite"

    @property
    def key(self) -> Column:
        return next((each for each in self.columns if "primary key" in (each.note or "")), self.columns[0])

    def is_key(self, column: Column) -> bool:
        return bool(
            re.match(r"(?:part of the )?primary key|refers to ", column.note or "")
        ) or "id" in _stems(column.name)

    def names_rows(self, column: str) -> bool:
        """As a company's name does, and its country does not."""
        return column in self._naming

    @cached_property
    def _naming(self) -> list[str]:
        texts = {each.name: set(terms_of(each.name)) for each in self.columns if each.type == "text"}
        named = [
            name for name, own in texts.items() if "name" in own or own <= {"titl", *terms_of(self.name)}
        ]
        return (
            named or [each.name for each in self.columns if each.type == "text" and not self.is_key(each)][:1]
        )

    def column(self, name: str) -> Column | None:
        """`unit_price` will do for "Unit Price"."""
        exact = (each for each in self.columns if each.name.lower() == name.lower())
        alike = (each for each in self.columns if bare(name) and bare(each.name) == bare(name))
        return next(exact, None) or next(alike, None)


@dataclass(frozen=True, slots=True)
class Join:
    """From a column to the one that it refers to, or the other way round."""

    start: Relation
    start_column: str
    end: Relation
    end_column: str

    def turned(self) -> "Join":
        return Join(self.end, self.end_column, self.start, self.start_column)


class Relations:
    def __init__(self, tables: Sequence[HeldTable]) -> None:
        usable = [each for each in tables if each.table.columns]
        self.all = [Relation(name, each) for name, each in zip(_names(usable), usable, strict=True)]

    def named(self, name: str) -> Relation | None:
        """`order` will do for `orders`."""
        for spelt in (str.lower, bare, _stems):
            if found := [each for each in self.all if spelt(each.name) == spelt(name)]:
                return found[0]
        return None

    @cached_property
    def joins(self) -> list[Join]:
        """A database declares its keys. Those of spreadsheets are told from their columns' names."""
        by_document = groupby(self.all, lambda each: each.held.version)
        declared = [join for _, own in by_document for join in _declared(list(own))]
        keyed = {join.start.held.version for join in declared}
        loose = [each for each in self.all if each.held.version not in keyed]
        return declared + [join for pair in permutations(loose, 2) for join in _guessed(*pair)]

    def path(self, starts: Iterable[Relation], ends: Collection[Relation]) -> list[Join] | None:
        """The fewest joins from any of the one to any of the other."""
        waiting: deque[tuple[Relation, list[Join]]] = deque((start, []) for start in starts)
        seen = {start for start, _ in waiting}
        while waiting:
            here, way = waiting.popleft()
            if here in ends:
                return way
            for join in self.leading_from(here) if len(way) < _LONGEST_PATH else ():
                if join.end not in seen:
                    seen.add(join.end)
                    waiting.append((join.end, [*way, join]))
        return None

    def leading_from(self, start: Relation) -> list[Join]:
        own = [join for join in self.joins if join.start is start]
        return own + [join.turned() for join in self.joins if join.end is start]


def is_reference(note: str) -> bool:
    """Whether a column's note says that it is a key to another table."""
    return note.startswith("refers to ")


def bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def _stems(name: str) -> tuple[str, ...]:
    return tuple(terms(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name)))


def _names(tables: Sequence[HeldTable]) -> Iterator[str]:
    """Namesakes get their document's title in front, and then a number."""
    wanted = [
        _plain(each.title if _UNNAMED.fullmatch(each.table.name) else each.table.name) for each in tables
    ]
    uses, taken = Counter(map(str.lower, wanted)), set[str]()
    for name, each in zip(wanted, tables, strict=True):
        if uses[name.lower()] > 1 and bare(each.title) != bare(name):
            name = _plain(f"{each.title} {name}")
        numbered = (f"{name}_{n}" if n > 1 else name for n in range(1, len(tables) + 1))
        yield (free := next(one for one in numbered if one.lower() not in taken))
        taken.add(free.lower())


def _plain(name: str) -> str:
    name = re.sub(r"\W+", "_", name).strip("_")
    return f"t_{name}" if re.match(r"\d|sqlite_|$", name, re.IGNORECASE) else name


def _declared(relations: Sequence[Relation]) -> Iterator[Join]:
    by_name = {each.held.table.name.lower(): each for each in relations}
    for relation in relations:
        for column in relation.columns:
            if not (reference := _REFERENCE.match(column.note or "")):
                continue
            table, _, key = reference[1].rpartition(".")
            if other := by_name.get(reference[1].lower()):
                yield Join(relation, column.name, other, other.key.name)
            elif (other := by_name.get(table.lower())) and (target := other.column(key)):
                yield Join(relation, column.name, other, target.name)


def _guessed(one: Relation, other: Relation) -> Iterator[Join]:
    """An order's "Customer ID" refers to the "Customer ID", or the "ID", of the table of customers."""
    if one.engine != other.engine:
        return
    subject = set(_stems(other.name))
    for target in (each for each in other.columns if each is other.key or _names_a_row(each, subject)):
        for column in one.columns:
            said, meant = set(_stems(column.name)), set(_stems(target.name))
            is_namesake = bare(column.name) == bare(target.name) and not said <= _KEY_WORDS - {"sku"}
            is_pointer = bool(said & subject) and _names_a_row(column, subject)
            is_same_key = (said - subject or {"name"}) == (meant - subject or {"name"})
            if column.type == target.type and (is_namesake or (is_pointer and is_same_key)):
                yield Join(one, column.name, other, target.name)


def _names_a_row(column: Column, subject: set[str]) -> bool:
    return set(_stems(column.name)) <= subject | _KEY_WORDS
