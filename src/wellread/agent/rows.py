"""Looks a question up in the tables of a page, as a person would: down the first column.

The models pass over a row such as `| Groq | ❌ |`, which has few words and is like all its neighbours.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from wellread.agent.dossier import Section
from wellread.agent.excerpts import Excerpt, cells_of, headings_over, joined
from wellread.agent.kinds import seeks_a_method
from wellread.text.terms import key_terms, terms, words
from wellread.text.tokens import rough_tokens

MOST_ROWS = 15
SHORT_PROSE = 120  # tokens, up to which all that is said beside a table goes with its rows

_ALTERNATIVES = re.compile(r"(?<=`)(?:,| /| or|, or) (?=`)")
_WRAPPING = re.compile(r"^[*`'\"]+|(?:\(\))?[*`'\"]*$")
_WORDS = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+)*")
_TINY = re.compile(r"\d{1,2}|\w")
_CODE = re.compile(r".*(?:\d{3}|[^\W\d]\d|\d[^\W\d]|[_%]|[a-z][A-Z]).*|--.*")
_HAS_A_TABLE = re.compile(r" \| |\bTable \d")
_FOOTNOTE = re.compile(r"\\?[*†‡](?!\*)")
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
    excerpts: tuple[Excerpt, ...]
    """The rows, and the sentences beside their table that may qualify or overrule them."""
    lacking: int
    """How many of the question's terms the rows and the headings over them do not have."""
    is_whole: bool
    """The question asks nothing that the rows do not tell."""
    is_narrow: bool
    """It also says which table it means."""
    is_by_code: bool
    """A row's name is no ordinary word, as E04 and `%U` are not."""


def look_up(question: str, sections: Sequence[Section]) -> list[Lookup]:
    """Those that fit the question best, in the order of their sections.

    A row that tells only part of what is asked may mislead, so it counts only if its name is a code.
    """
    found = [
        each
        for section in sections
        for each in _in_section(question, section)
        if (each.is_whole and each.is_narrow)
        or (section is sections[0] and (each.is_whole or each.is_by_code))
    ]
    fewest = min((each.lacking for each in found), default=0)
    return [each for each in found if each.lacking == fewest]


def narrowed(sections: Sequence[Section], lookups: Sequence[Lookup]) -> list[Section]:
    """Where rows tell all that is asked, no other section is kept but those that stand above theirs."""
    if not (whole := [each for each in lookups if each.is_whole]):
        return list(sections)
    kept = [excerpt for each in whole for excerpt in each.excerpts]
    above = list(takewhile(lambda section: section is not whole[0].section, sections))
    tables = (each.cut_to(kept) for each in sections[len(above) :])
    return [*above, *(each for each in tables if each.graded)]


def unfound_codes(question: str, section: Section) -> list[str]:
    """What may name a row in a part of a long section that has not been read."""
    read = " ".join([section.evidence.context, *(each.text for each in section.excerpts)])
    if not (section.evidence.is_part and _HAS_A_TABLE.search(read)):
        return []
    seen = set(words(read))
    return [each for each in words(question) if _CODE.fullmatch(each) and each not in seen]


def _in_section(question: str, section: Section) -> Iterator[Lookup]:
    asked, said = set(key_terms(question)) - _ASKING, set(terms(question))
    for header, its in groupby(section.excerpts, lambda each: each.header):
        if not header:
            continue
        table = list(its)
        around, column = set(terms(headings_over(table))), set(terms(cells_of(header)[0]))
        names = {row: name for row in table if (name := _name_in(question, said, row, around, column))}
        named = _fullest(names)
        is_narrow = bool((asked & around) - column)
        is_for_all = is_narrow and asked <= around and _asks_which(question, column)
        if not 0 < len(rows := list(named) or (table if is_for_all else [])) <= MOST_ROWS:
            continue
        is_by_code = any(map(_CODE.fullmatch, named.values()))
        is_meant = is_narrow or is_by_code or any("`" in cells_of(row.text)[0] for row in named)
        lacking = len(asked - around - set(terms(joined(rows))))
        is_whole = is_meant and not (lacking or seeks_a_method(question))
        remarks = _remarks(section, table, list(named.values())) if is_whole else ()
        yield Lookup(section, (*rows, *remarks), lacking, is_whole, is_narrow, is_by_code)


def _remarks(section: Section, table: Sequence[Excerpt], names: Sequence[str]) -> tuple[Excerpt, ...]:
    """Of much prose: the sentence that introduces the table, footnotes, and paragraphs that name a row."""
    prose = [each for each in section.excerpts if each.kind == "sentence"]
    if rough_tokens(joined(prose)) <= SHORT_PROSE and not section.evidence.is_part:
        return tuple(prose)
    wanted = [each for each, after in pairwise(section.excerpts) if after is table[0]]
    for paragraph in section.paragraphs:
        if _FOOTNOTE.match(paragraph.text) or any(_has(paragraph.text, name) for name in names):
            wanted += paragraph.excerpts
    return tuple(each for each in prose if each in wanted)


def _name_in(question: str, said: set[str], row: Excerpt, around: set[str], column: set[str]) -> str | None:
    """The row's name, if the question has it. One that the headings have too only names the table."""
    for written in _ALTERNATIVES.split(cells_of(row.text)[0]):
        name = _WRAPPING.sub("", written)
        if _TINY.fullmatch(name):
            is_said = _stands_beside(question, name, column)
        elif _WORDS.fullmatch(name):
            is_said = (own := set(key_terms(name))) <= said and not own <= around
        else:
            is_said = _has(question, name) or _has(question, _last_part(name))
        if is_said:
            return name
    return None


def _fullest(named: dict[Excerpt, str]) -> dict[Excerpt, str]:
    """A question about sick leave does not ask for the row "Leave" too."""
    said = {row: set(key_terms(name)) for row, name in named.items()}
    is_part = {row: any(its < other for other in said.values()) for row, its in said.items()}
    return {row: name for row, name in named.items() if not (is_part[row] and _WORDS.fullmatch(name))}


def _stands_beside(question: str, name: str, column: set[str]) -> bool:
    """A small number or a letter names a row only with its column, as in "zone 2" and "2 years"."""
    pairs = (pair for pair in pairwise(words(question)) if name in pair and name not in ("a", "I"))
    return any(column.intersection(key_terms(" ".join(pair))) for pair in pairs)


def _last_part(name: str) -> str:
    """`Profile.max_size` may be asked for as `max_size`, but `os.name` not as "name"."""
    last = name.rpartition(".")[2]
    return last if last.isidentifier() and _CODE.fullmatch(last) else name


def _has(text: str, name: str) -> bool:
    return len(name) > 1 and bool(re.search(rf"(?<![\w.%-]){re.escape(name)}(?![\w-]|\.\w)", text))


def _asks_which(question: str, column: set[str]) -> bool:
    """As "Which providers…" does of a table of providers."""
    which = re.match(r"\W*(?:which|what) (\w+)", question, re.IGNORECASE)
    return bool(which and column.intersection(key_terms(which[1])))
