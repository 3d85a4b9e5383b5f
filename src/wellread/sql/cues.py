"""What the words of a question ask to have done with rows. They are English."""

import re
from dataclasses import dataclass
from itertools import pairwise

from wellread.sql.picking import Pick
from wellread.sql.vocabulary import DENYING, terms_of
from wellread.text.terms import words

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "ten": 10}
_IN_WORDS = "|".join(_NUMBERS)
_FIGURE = re.compile(
    rf"(?:(?<![\w.])(?P<digits>\d(?:[\d,]*\d)?(?:\.\d+)?)|(?:than|least|most) (?P<word>{_IN_WORDS}))(?!\w)"
    r"(?=(?: or \w+)?(?P<of>(?: \w+){0,2}))"
)
_HOW_MANY_SHOWN = re.compile(
    rf"\b(?:top|bottom|which|list|show(?: me)?|the(?= \w+ (?:\w+st\b|\w+s with))) (\d\d?|{_IN_WORDS})\b"
    r"(?![.,]\d)",
    re.IGNORECASE,
)
_SAID_OF = re.compile(
    r"\b(?:is|are|was|were|be|been|got|ha(?:s|ve|d)|with|in|from|at)(?: still| an?| been| the)? (\w+)"
    r"(?=\W*$|,| (?:and|or|yet)\b)",
    re.IGNORECASE,
)
_CUES = {
    "intricate": r"share|percent\w*|ratio|proportion|difference|times|worth|combined|median|contain\w*"
    r"|letters?|substring|(?:start|begin|end)\w* with|both|also|either|null|empty|missing|together"
    r"|same|outside|versus|vs|compared?|negative|positive|zero|duplicate\w*|(?:first|last) \d+"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|[\d.]+[km]"
    r"|(?<=\s-)\d+|(?:second|third) \w+est|month\w*|today|ago|(?:this|last|next) (?:week|year|quarter)"
    r"|\d+[-/]\d+[-/]\d+"
    r"|Jan(?:uary)?|Feb\w*|March|April|(?-i:May)|June|July|Aug(?:ust)?|Sept\w*|Oct\w*|Nov(?:ember)?"
    r"|Dec(?:ember)?|growth|grew|increase|change",
    "count": r"how many|numbers? of|count|headcount|frequency",
    "sum": r"total|sum|how much|how many|altogether|add up|by \w+\W*$",
    "total": r"total|sum",
    "grouped": r"(?:with|whose|ha(?:s|ve)) (?:an? )?(?:total|average|mean)",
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
    def is_plain(self) -> bool:
        """Whether every condition in it is a value or a figure that it gives, in a simple arrangement."""
        if self.says("intricate") or self.pick.strangers or self.pick.is_foreign or self.hidden_conditions:
            return False
        of_cells, of_rows = self.figures(of_rows=False), self.figures(of_rows=True)
        has_dates = any(c.type in ("date", "datetime") for each in self.pick.relations for c in each.columns)
        is_compared, is_reckoned = self.says("compared"), self.says("average", "total", "highest", "lowest")
        return not (
            (has_dates and any(re.fullmatch(r"(19|20)\d\d", each) for each in of_cells))
            or (of_rows and (self.says("or") or not is_compared))
            or (is_compared and (self.denies or (self.pick.mentions and not (of_cells or of_rows))))
            or (is_compared and is_reckoned and bool(of_cells) and self.says("grouped"))
        )

    @property
    def hidden_conditions(self) -> list[str]:
        """Words such as "refunded" in "refunded orders" or "were refunded", which no cell is known to be."""
        question, tables = self.pick.question, self._table_terms
        before = (one for one, after in pairwise(words(question)) if tables & set(terms_of(after)))
        strange = [word for word in before if self.pick.unexplained & set(terms_of(word))]
        cells = {term for each in self.pick.mentions for term in each.said}
        counted = self.says("count", "which") and not (self.says("each") or self.pick.names_a_row)
        suspect = self.pick.unexplained | (self.pick.named - tables - cells if counted else set())
        said = [word for word in _SAID_OF.findall(question) if suspect & set(terms_of(word))]
        return [word for word in strange if not re.search(rf"\b(?:that|who|which) {word}\b", question)] + said

    @property
    def counts_a_column(self) -> bool:
        """ "How many countries…", of a table that has a column of them."""
        counted = self._counted or ""
        columns = (c for each in self.pick.relations for c in each.columns if c.type == "text")
        return not self._is_a_table(counted) and any(self.pick.is_called(each, counted) for each in columns)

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
        counted = self._counted
        return counted is not None and (self._is_a_table(counted) or not self._has_figures_for(counted))

    @property
    def ranks_by_count(self) -> bool:
        of = re.search(
            r"\b(?:most|fewest|\w+st (?:number|count) of)((?: \w+){1,2})", self.pick.question, re.I
        )
        if of and self._is_a_figure(of[1]):
            return False
        return self.says("commonest") or (of is not None and self._is_a_table(of[1]))

    @property
    def _counted(self) -> str | None:
        found = re.search(r"\b(?:how many|numbers? of|count)((?: \w+){0,2})", self.pick.question, re.I)
        return found[1] if found else None

    @property
    def _table_terms(self) -> set[str]:
        return {term for each in self.pick.relations for term in terms_of(each.name)}

    def _has_figures_for(self, said: str) -> bool:
        return self._is_a_figure(said) or (self.pick.names_a_row and self._is_a_figure(self.pick.question))

    def _is_a_table(self, said: str) -> bool:
        return bool(self._table_terms & set(terms_of(said))) and not self._is_a_figure(said)

    def _is_a_figure(self, said: str) -> bool:
        """Whether a column of numbers is called so, by more than the name of its table."""
        return any(
            self.pick.is_called(column, said, besides=relation.name)
            for relation in self.pick.relations
            for column in relation.columns
            if column.type in ("integer", "real") and not relation.is_key(column)
        )
