"""Finds the cells that a question names, so that a query can spell them as the table does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from sqlglot import exp

from wellread.sql.relations import Relation
from wellread.sql.syntax import spelt
from wellread.sql.vocabulary import is_telling, subject_terms, terms_of
from wellread.text.names import candidate_phrases
from wellread.text.terms import is_stop_word, terms, words

MOST_COLUMNS = 40
MOST_SOUGHT = 8
LONGEST_IN_PART = 5  # words; a longer cell is a remark, and has many a word by chance
_CANDIDATES = 20  # for each column
_QUOTED = re.compile(r"(?<!\w)['\"“‘]([^'\"“”‘’]{2,80})['\"”’](?!\w)")


@dataclass(frozen=True, slots=True)
class Mention:
    relation: Relation
    column: str
    value: str
    said: tuple[str, ...]
    """The stems of the question's words for it."""
    is_sure: bool = True
    """Otherwise those words are only part of it, and may be there by chance."""

    @property
    def subject(self) -> set[str]:
        """What kind of thing it is the name of."""
        own = set(terms_of(self.column)) - {"name", "titl"}
        return own or set(terms_of(self.relation.name))

    @property
    def names_a_row(self) -> bool:
        return self.relation.names_rows(self.column)

    def is_plainly_meant(self, question: str) -> bool:
        """A cell such as "Other" or "Sales" may be an ordinary word of the question."""
        return any(
            holds(stems(name), self.said) or holds(self.said, stems(name)) for name in _names(question)
        )


def lookup(question: str, relation: Relation) -> str | None:
    """A query for the values that are in the question, or that have one of its names in them."""
    dialect = relation.dialect
    path = relation.held.table.name.split(".", 1) if relation.is_live else [relation.name]
    like, table = "ILIKE" if relation.is_live else "LIKE", ".".join(spelt(each, dialect) for each in path)
    asked, *names = (
        exp.Literal.string(text).sql(dialect)
        for text in [question.replace("\\", " "), *(f"%{name}%" for name in _sought(question, relation))]
    )
    selects = []
    for at, column in enumerate(relation.columns[:MOST_COLUMNS]):
        if column.type == "text":
            cell = f"CAST({spelt(column.name, dialect)} AS TEXT)"
            within = f"{asked} {like} '%' || TRIM({cell}) || '%'"
            in_part = " OR ".join(f"{cell} {like} {name}" for name in names)
            for test in filter(None, [within, in_part]):
                found = f"SELECT DISTINCT {at} AS place, {cell} AS cell FROM {table} WHERE {test}"
                selects.append(f"SELECT * FROM ({found} LIMIT {_CANDIDATES}) AS found")
    return " UNION ALL ".join(selects) or None


def among(rows: Iterable[Sequence[object]], question: str, relation: Relation) -> Iterator[Mention]:
    """Those of the lookup's rows that match by whole words. Part of a value must fit it alone."""
    asked = stems(question)
    found = list(dict.fromkeys((relation.columns[int(str(at))].name, str(value)) for at, value in rows))
    for column, value in found:
        if _is_no_accident(value, question) and holds(asked, stems(value)):
            yield Mention(relation, column, value, stems(value))
    names = [stems(name) for name in _names(question)]
    parts = [(column, value, _shared(stems(value), asked)) for column, value in found]
    for column, value, said in parts:
        if any(map(is_telling, said)) and said != stems(value) and len(stems(value)) <= LONGEST_IN_PART:
            is_alone = sum(other == column and holds(its, said) for other, _, its in parts) == 1
            is_name = len(said) > 1 or said in names
            yield Mention(relation, column, value, said, is_sure=is_alone and is_name)


def fullest(mentions: Iterable[Mention]) -> list[Mention]:
    """ "New York Times" is no mention of York, nor Acme of "Acme Labs" where there is an Acme."""
    found = list(dict.fromkeys(mentions))

    def beats(one: Mention, other: Mention) -> bool:
        if one.said == other.said:
            return stems(one.value) == one.said != stems(other.value)
        return one.is_sure and holds(one.said, other.said)

    return [each for each in found if not any(beats(other, each) for other in found)]


def stems(text: str) -> tuple[str, ...]:
    return tuple(terms(word.lower())[0] for word in words(re.sub(r"[-_.]", " ", text)))


def holds(whole: Sequence[str], part: Sequence[str]) -> bool:
    return bool(part) and any(whole[at : at + len(part)] == part for at in range(len(whole)))


def _shared(value: tuple[str, ...], asked: tuple[str, ...]) -> tuple[str, ...]:
    """The longest run of words that both have."""
    run = SequenceMatcher(None, value, asked, autojunk=False).find_longest_match()
    return value[run.a : run.a + run.size]


def _sought(question: str, relation: Relation) -> list[str]:
    """Its names, and then such of its words as no column is called by."""
    names = _names(question)
    known = set(terms_of(" ".join([relation.name, *names, *(each.name for each in relation.columns)])))
    plain = (word.lower().removesuffix("s") for word in words(question) if subject_terms(word) - known)
    return list(dict.fromkeys([*names, *(word for word in plain if len(word) > 3)]))[:MOST_SOUGHT]


def _names(question: str) -> list[str]:
    first = question.partition(" ")[0]
    capitalised = (re.sub(r"['’]s$", "", each) for each in candidate_phrases(question) if each != first)
    found = dict.fromkeys([*_QUOTED.findall(question), *capitalised])
    return [name.replace("\\", " ") for name in found if len(name) > 2 or not name.isalpha()]


def _is_no_accident(value: str, question: str) -> bool:
    """A cell such as "A" or "No" is in many a question by chance."""
    said = words(value)
    if len(value.strip()) > 2 and not all(is_stop_word(word) or word.isdigit() for word in said):
        return True
    return len(said) == 1 and said[0][0].isupper() and said[0] != "I" and said[0] in words(question)[1:]
