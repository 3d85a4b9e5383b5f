"""Picks the tables that a question is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from wellread.core.documents import Column
from wellread.sql.mentions import Mention
from wellread.sql.relations import Relation, Relations, bare, is_reference
from wellread.sql.vocabulary import (
    DENYING,
    OF_DATES,
    RECKONING,
    VAGUE,
    are_akin,
    is_everyday_name,
    is_telling,
    subject_terms,
    terms_of,
    without_orders,
)
from wellread.text.language import is_english
from wellread.text.names import named_in

# How much of a word each kind of match explains. Tuned on five of Spider's databases.
TABLE_NAME = 1.3
CELL = 0.95
PART_OF_A_NAME = 0.4  # and the rest in proportion to how much of the name the question has
KEY_TO_ANOTHER = 0.6  # `customer_id` in a table of orders says less about customers than their own table
SYNONYM = 0.7
PART_OF_A_CELL = 0.3
A_DATE = 0.6  # a year or a month, in a table that has dates
TITLE = 0.35
WORTH_A_TABLE = 0.35
MOST_TABLES = 4

Fit = dict[str, float]
"""For each of a question's terms, how well a table explains it."""


@dataclass(frozen=True, slots=True)
class Pick:
    question: str
    relations: tuple[Relation, ...]
    """Best first, and then those that join them."""
    mentions: tuple[Mention, ...]
    unexplained: frozenset[str]
    named: frozenset[str]
    """The question's terms that are in the names of those tables or their columns."""

    @property
    def is_self_contained(self) -> bool:
        return bool(self.relations) and not self.unexplained

    @property
    def is_foreign(self) -> bool:
        return not is_english(self.question)

    @property
    def is_reckoned(self) -> bool:
        return bool(RECKONING.search(self.question))

    def is_called(self, column: Column, words: str, besides: str = "") -> bool:
        """Whether these words of the question have any of the column's name, other than `besides`."""
        asked = set(terms_of(without_orders(words))) - _name_terms(besides)
        asked -= {term for each in self.mentions if each.names_a_row for term in each.said}
        return any(_matches(column.name, asked, words))

    @property
    def names_a_row(self) -> bool:
        return any(each.names_a_row for each in self.mentions)

    @property
    def asks_for_rows(self) -> bool:
        """As "Which orders…" does, where there is a table of orders."""
        found = re.match(r"\W*(?:which|how many|list|show|count|find)\b((?: \S+){1,4})", self.question, re.I)
        asked = set(terms_of(found[1] if found else ""))
        return any(asked & _name_terms(each.name) for each in self.relations)

    @property
    def strangers(self) -> list[str]:
        """The names in the question that the tables do not have."""
        names = (name for name in named_in(self.question) if not (is_everyday_name(name) or self.is_foreign))
        return [name for name in names if (own := set(terms_of(name))) and own <= self.unexplained]

    @property
    def share(self) -> float:
        """Of the question's terms, those that the tables explain."""
        return bool(self.relations) * (1 - len(self.unexplained) / max(1, len(subject_terms(self.question))))


def fit(question: str, relation: Relation, mentions: Sequence[Mention] = ()) -> Fit:
    question = without_orders(question)
    asked, found = set(terms_of(question)), Fit()
    weighted = [(relation.name, TABLE_NAME), *((each.name, _weight(each)) for each in relation.columns)]
    weighted += [
        (relation.held.title, TITLE),
        *((c.name.partition("(")[2], A_DATE) for c in relation.columns),
    ]
    for name, weight in weighted:
        for term, share in _matches(name, asked, question):
            found[term] = max(found.get(term, 0.0), weight * share)
    for term in asked & _of_time(relation, asked):
        found[term] = max(found.get(term, 0.0), A_DATE)
    for mention in (each for each in mentions if each.relation is relation):
        for term in asked.intersection([*mention.said, *terms_of(" ".join(mention.said))]):
            found[term] = max(found.get(term, 0.0), CELL if mention.is_sure else PART_OF_A_CELL)
    return found


def pick(question: str, relations: Relations, mentions: Sequence[Mention]) -> Pick:
    """The table that explains most of the question, and then any that explains what that one does not."""
    fits = {each: fit(question, each, mentions) for each in relations.all}
    chosen: list[Relation] = []
    explained = Fit()
    while fits and len(chosen) < MOST_TABLES:
        best = max(fits, key=lambda each: _gain(fits[each], explained) - _distance(each, chosen, relations))
        if _gain(fits[best], explained) - _distance(best, chosen, relations) < WORTH_A_TABLE:
            break
        way = relations.path(chosen, [best]) or []
        for each in [best, *(join.end for join in way[:-1])]:
            chosen.append(each)
            explained |= {term: max(explained.get(term, 0.0), its) for term, its in fits.pop(each).items()}
    if "name" in subject_terms(question) - explained.keys() or DENYING.search(question):
        chosen += _referred_to(question, chosen, relations)
    kept = tuple(each for each in mentions if each.relation in chosen and each.is_sure)
    named = frozenset(term for each in chosen for term in fit(question, each) if is_telling(term)) - OF_DATES
    return Pick(
        question, tuple(chosen), kept, frozenset(subject_terms(question) - explained.keys() - VAGUE), named
    )


def _referred_to(question: str, chosen: Sequence[Relation], relations: Relations) -> list[Relation]:
    """A `student_id` says who is a member, but neither their name nor who is not one."""
    asked = subject_terms(question) - {"id"}
    keys = (join for join in relations.joins if join.start in chosen and join.end not in chosen)
    return [join.end for join in keys if asked & _name_terms(join.start_column)][:1]


def _matches(name: str, asked: set[str], question: str) -> Iterator[tuple[str, float]]:
    own = _name_terms(name)
    # As "high schoolers" has `highschooler`.
    if len(own) == 1 and len(bare(name)) > 6 and bare(name) in bare(question):
        yield from ((term, 1.0) for term in asked if len(term) > 2 and term in bare(name))
    akin = {term: {each for each in own if are_akin(term, each)} for term in asked}
    share = len(set().union(*akin.values())) / max(1, len(own))
    for term in (term for term in asked if akin[term]):
        yield term, (PART_OF_A_NAME + (1 - PART_OF_A_NAME) * share) * (1 if term in own else SYNONYM)


@lru_cache(maxsize=2**14)
def _name_terms(name: str) -> frozenset[str]:
    return frozenset(terms_of(name.partition("(")[0] or name))


def _of_time(relation: Relation, asked: set[str]) -> set[str]:
    years = {term for term in asked if re.fullmatch(r"(19|20)\d\d", term)}
    if any(each.type in ("date", "datetime") for each in relation.columns):
        return years | OF_DATES
    return years if any("year" in _name_terms(each.name) for each in relation.columns) else set()


def _weight(column: Column) -> float:
    return KEY_TO_ANOTHER if is_reference(column.note or "") else 1.0


def _gain(its: Fit, explained: Fit) -> float:
    """Nearly every table has a name and an id, so those are no reason to add one."""
    telling = (term for term in its if not (explained and term in ("id", "name")))
    return sum(max(0.0, its[term] - explained.get(term, 0.0)) for term in telling)


def _distance(relation: Relation, chosen: Sequence[Relation], relations: Relations) -> float:
    """Each join is a chance to go wrong, and a table that no key leads to is seldom meant."""
    if not chosen:
        return 0.0
    if relation.engine != chosen[0].engine:
        return float("inf")
    way = relations.path(chosen, [relation])
    return 1.0 if way is None else 0.1 * (len(way) - 1)
