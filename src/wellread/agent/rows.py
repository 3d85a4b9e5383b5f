"""Looks a question up in the tables of a page, as a person would: down the first column.

The models pass over a row such as `| Groq | ❌ |`, which has few words and is like all its neighbours.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from wellread.agent.dossier import Section
from wellread.agent.excerpts import Excerpt, cells_of, headings_over
from wellread.agent.kinds import seeks_a_method
from wellread.text.terms import key_terms, terms, words

MOST_ROWS = 15

_ALTERNATIVES = re.compile(r"(?<=`)(?:,| /| or|, or) (?=`)")
_WRAPPING = re.compile(r"^[*`'\"]+|(?:\(\))?[*`'\"]*$")
_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")
_CODE = re.compile(r".*(?:\d\d|[^\W\d]\d|\d[^\W\d]|[_%]).*|--.*|.*[a-z][A-Z].*")
_HAS_A_TABLE = re.compile(r" \| |\bTable \d")
# These only ask what a table has to say, so it need not have them.
_ASKING = frozenset(
    terms(
        """available become big call come get give go goes happen large many mean meaning much replace return
        stand support take turn use used work"""
    )
)


@dataclass(frozen=True, slots=True)
class Lookup:
    section: Section
    rows: tuple[Excerpt, ...]
    lacking: int
    """How many of the question's terms the rows and the headings over them do not have."""
    is_whole: bool
    """Their section has every term, so the question asks nothing that the table does not tell."""
    is_narrow: bool
    """The question also says which table it means."""
    is_by_code: bool
    """A row's name is no ordinary word, as E04 and `%U` are not."""


def look_up(question: str, sections: Sequence[Section]) -> list[Lookup]:
    """Those that fit the question best, in the order of their sections.

    Below the best section, a row counts only if it and its headings have the whole question.
    """
    found = [
        each
        for section in sections
        for each in _in_section(question, section)
        if section is sections[0] or (each.is_whole and each.is_narrow and not each.lacking)
    ]
    return [each for each in found if each.lacking == min(other.lacking for other in found)]


def narrowed(sections: Sequence[Section], lookups: Sequence[Lookup]) -> list[Section]:
    """Where rows tell all that is asked, nothing else is kept but the sections that stand above theirs."""
    if not (whole := [each for each in lookups if each.is_whole]):
        return list(sections)
    rows = [row for each in whole for row in each.rows]
    above = takewhile(lambda section: section is not whole[0].section, sections)
    tables = (each.of_rows(rows) for each in sections)
    return [*above, *(each for each in tables if each.graded)]


def unfound_codes(question: str, section: Section) -> list[str]:
    """What may name a row in a part of a long section that has not been read."""
    read = " ".join([section.evidence.context, *(each.text for each in section.excerpts)])
    if not (section.evidence.is_part and _HAS_A_TABLE.search(read)):
        return []
    return [each for each in words(question) if _CODE.fullmatch(each) and each not in words(read)]


def _in_section(question: str, section: Section) -> Iterator[Lookup]:
    asked = set(key_terms(question)) - _ASKING
    every_row = (each for each in section.excerpts if each.kind == "row" and each.header)
    for header, its in groupby(every_row, lambda row: row.header):
        table = list(its)
        around, column = set(terms(headings_over(table))), set(terms(cells_of(header)[0]))
        named = _fullest({row: name for row in table if (name := _name_in(question, row, around))})
        is_narrow = bool((asked & around) - column)
        is_by_code = any(map(_CODE.fullmatch, named.values()))
        is_meant = is_narrow or is_by_code or any("`" in cells_of(row.text)[0] for row in named)
        is_for_all = is_narrow and asked <= around and _asks_which(question, column)
        if 0 < len(rows := list(named) or (table if is_for_all else [])) <= MOST_ROWS:
            yield Lookup(
                section,
                tuple(rows),
                lacking=len(asked - around - set(terms(" ".join(row.text for row in rows)))),
                is_whole=is_meant and asked <= section.terms and not seeks_a_method(question),
                is_narrow=is_narrow,
                is_by_code=is_by_code,
            )


def _name_in(question: str, row: Excerpt, around: set[str]) -> str | None:
    """The row's name, if the question has it. One that the headings have too only names the table."""
    for written in _ALTERNATIVES.split(cells_of(row.text)[0]):
        name = _WRAPPING.sub("", written)
        own = set(key_terms(name))
        if _WORDS.fullmatch(name):
            is_said = len(name) > 1 and own <= set(terms(question)) and not own <= around
        else:
            is_said = any(_has(question, each) for each in {name, _last_part(name)})
        if is_said:
            return name
    return None


def _fullest(named: dict[Excerpt, str]) -> dict[Excerpt, str]:
    """A question about sick leave does not ask for the row "Leave" too."""
    said = {row: set(key_terms(name)) for row, name in named.items()}
    is_part = {row: any(its < other for other in said.values()) for row, its in said.items()}
    return {row: name for row, name in named.items() if not (is_part[row] and _WORDS.fullmatch(name))}


def _last_part(name: str) -> str:
    """`Profile.max_size` may be asked for as `max_size`, but `os.name` not as "name"."""
    last = name.rpartition(".")[2]
    return last if last.isidentifier() and _CODE.fullmatch(last) else name


def _has(question: str, name: str) -> bool:
    return len(name) > 1 and bool(re.search(rf"(?<![\w.%-]){re.escape(name)}(?![\w-]|\.\w)", question))


def _asks_which(question: str, column: set[str]) -> bool:
    """As "Which providers…" does of a table of providers."""
    which = re.match(r"\W*(?:which|what) (\w+)", question, re.IGNORECASE)
    return bool(which and column.intersection(key_terms(which[1])))
