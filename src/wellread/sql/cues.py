"""What the words of a question ask to have done with rows. They are English."""

import re
from dataclasses import dataclass

from wellread.sql.picking import Pick
from wellread.sql.vocabulary import DENYING, terms_of

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "ten": 10}
_IN_WORDS = "|".join(_NUMBERS)
_FIGURE = re.compile(
    rf"(?:(?<![\w.])(?P<digits>\d(?:[\d,]*\d)?(?:\.\d+)?)|(?:than|least|most) (?P<word>{_IN_WORDS}))(?!\w)"
    r"(?=(?: or \w+)?(?P<of>(?: \w+){0,2}))"
)
_HOW_MANY_SHOWN = re.compile(
    rf"\b(?:top|bottom|which|the(?= \w+ (?:\w+st\b|\w+s with))) (\d\d?|{_IN_WORDS})\b(?![.,]\d)",
    re.IGNORECASE,
)
_CUES = {
    "intricate": r"share|percent\w*|ratio|proportion|difference|times|worth|combined|median|contain\w*"
    r"|letters?"
    r"|substring|(?:start|begin|end)\w* with|both|also|either|null|empty|missing|million|thousand|\dk"
    r"|month\w*"
    r"|today|ago|(?:this|last|next) (?:week|year|quarter)|Jan(?:uary)?|Feb\w*|March|April|(?-i:May)|June|July"
    r"|Aug(?:ust)?|Sept\w*|Oct\w*|Nov(?:ember)?|Dec(?:ember)?|\d+[-/]\d+[-/]\d+|growth|grew|increase|change"
    r"|(?:second|third) \w+est|together",
    "count": r"how many|numbers? of|count|headcount|frequency",
    "sum": r"total|sum|how much|how many|altogether|add up|by \w+\W*$",
    "average": r"average|avg|mean",
    "highest": r"(?<!at )most|max|maximum|highest|largest|greatest|biggest|longest|heaviest|tallest|latest",
    "lowest": r"(?<!at )least|fewest|min|minimum|lowest|smallest|shortest|lightest|cheapest|earliest",
    "utmost": r"(?!(?:requ|inter|t|r|w|gu)est\b)\w+est|top|bottom",
    "commonest": r"(?:most|least) (?:common|frequent|popular|often|different)\w*|\w+st (?:number|count) of",
    "each": r"each|every|per|by \w+\W*$|corresponding|and (?:the |their )?(?:how many|numbers? of)",
    "sorted": r"\w+cending|\w+creasing|sort\w*|order(?:ed)? by|in (?:\w+ )?order|ranked|^rank|alphabetic\w*"
    r"|\w+st first",
    "compared": r"than|above|below|over|under|at (?:least|most)|or (?:more|less|fewer)|exceed\w*",
    "or": r"or(?! (?:more|less|fewer))",
    "distinct": r"different|distinct|unique",
    "which": r"^\W*(?:which|who)",
}


@dataclass(frozen=True, slots=True)
class Cues:
    pick: Pick

    def says(self, *cues: str) -> bool:
        return any(re.search(rf"\b(?:{_CUES[cue]})(?!\w)", self.pick.question, re.IGNORECASE) for cue in cues)

    @property
    def denies(self) -> bool:
        return bool(DENYING.search(self.pick.question))

    @property
    def ranks(self) -> bool:
        return self.says("highest", "lowest", "utmost") and not self.says("sorted")

    @property
    def is_tangled(self) -> bool:
        """It needs a union, a denial of a comparison, or the year of a date."""
        has_dates = any(c.type in ("date", "datetime") for each in self.pick.relations for c in each.columns)
        has_a_year = any(re.fullmatch(r"(19|20)\d\d", each) for each in self.figures(of_rows=False))
        is_a_union = self.says("or") and bool(self.figures(of_rows=True))
        return is_a_union or (self.denies and self.says("compared")) or (has_dates and has_a_year)

    @property
    def things_listed(self) -> int:
        """At most."""
        return 1 + len(re.findall(r",|\b(?:and|with|as well as)\b", self.pick.question))

    @property
    def limit(self) -> int:
        found = _HOW_MANY_SHOWN.search(self.pick.question) if self.ranks else None
        return int(_NUMBERS.get(found[1].lower(), found[1])) if found else 1

    def figures(self, *, of_rows: bool) -> list[str]:
        """In "over 30 with 2 orders", 2 is a figure of rows, and 30 one to compare a cell with."""
        question = _HOW_MANY_SHOWN.sub("", self.pick.question) if self.ranks else self.pick.question
        taken = {term for each in self.pick.mentions for term in each.said}
        taken |= {term for each in self.pick.relations for c in each.columns for term in terms_of(c.name)}
        found = (each for each in _FIGURE.finditer(question) if self._is_a_table(each["of"]) == of_rows)
        spelt = ((each["digits"] or str(_NUMBERS[each["word"]])).replace(",", "") for each in found)
        return list(dict.fromkeys(each for each in spelt if each not in taken))

    @property
    def counts_rows(self) -> bool:
        """ "How many staff has Acme?" may ask for a cell."""
        counted = re.search(r"\b(?:how many|numbers? of|count)((?: \w+){0,2})", self.pick.question, re.I)
        return counted is not None and (self._is_a_table(counted[1]) or not self._has_figures_for(counted[1]))

    @property
    def ranks_by_count(self) -> bool:
        of = re.search(
            r"\b(?:most|fewest|\w+st (?:number|count) of)((?: \w+){1,2})", self.pick.question, re.I
        )
        if of and self._is_a_figure(of[1]):
            return False
        return self.says("commonest") or (of is not None and self._is_a_table(of[1]))

    def _has_figures_for(self, words: str) -> bool:
        return self._is_a_figure(words) or (self.pick.names_a_row and self._is_a_figure(self.pick.question))

    def _is_a_table(self, words: str) -> bool:
        names = {term for each in self.pick.relations for term in terms_of(each.name)}
        return bool(names & set(terms_of(words))) and not self._is_a_figure(words)

    def _is_a_figure(self, words: str) -> bool:
        """Whether a column of numbers is called so, by more than the name of its table."""
        return any(
            self.pick.is_called(column, words, besides=relation.name)
            for relation in self.pick.relations
            for column in relation.columns
            if column.type in ("integer", "real") and not relation.is_key(column)
        )
