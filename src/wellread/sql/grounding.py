"""Holds a small model's query to its question: it adds conditions, and overlooks words. For English."""

import re

from sqlglot import exp

from wellread.sql.cues import Cues
from wellread.sql.picking import Pick
from wellread.sql.vocabulary import DENYING, terms_of

_BLANK = re.compile(r"\b(?:null|empty|blank|missing|unknown|known|recorded|yet|still)\b", re.IGNORECASE)
_FIGURE_IN_WORDS = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|dozen|half|twice|once|single|multiple"
    r"|several"
    r"|hundred|thousand|million|billion|free|negative|positive|out of|in stock|any|some|last|this"
    r"|next)\b|\dk\b|%",
    re.IGNORECASE,
)
_DISTINCT = re.compile(r"\b(?:distinct|unique|different)\b", re.IGNORECASE)
_DOWNWARDS = re.compile(
    r"\b(?:descending|decreasing|reversed?|(?:highest|largest|biggest|most) first)\b", re.I
)
_UPWARDS = re.compile(r"\b(?:ascending|increasing|(?:lowest|smallest|least) first)\b", re.IGNORECASE)
_FLAG = re.compile(r"^(?:is|has|if)[_ A-Z]|flag|active|_yn$", re.IGNORECASE)


def ground(query: exp.Query, pick: Pick) -> None:
    if pick.is_foreign:
        return
    cues = Cues(pick)
    if not (cues.hidden_conditions or cues.says("intricate", "compared")):
        for select in list(query.find_all(exp.Select)):
            kept = [each for each in conditions(select) if not _is_unasked(each, pick)]
            select.set("where", exp.Where(this=exp.and_(*kept, copy=False)) if kept else None)
    if not isinstance(query, exp.Select):
        return
    is_listing = not (query.find(exp.AggFunc) or query.args.get("group") or query.args.get("order"))
    if is_listing and _DISTINCT.search(pick.question):
        query.distinct(copy=False)
    downwards, upwards = (bool(each.search(pick.question)) for each in (_DOWNWARDS, _UPWARDS))
    first = order.expressions[0] if (order := query.args.get("order")) else None
    if first and downwards != upwards and bool(first.args.get("desc")) != downwards:
        first.set("desc", downwards or None)
        first.set("nulls_first", not first.args.get("nulls_first"))


def conditions(select: exp.Select) -> list[exp.Expr]:
    """Those that must all hold."""
    if not (written := select.args.get("where")):
        return []
    return list(written.this.flatten(unnest=False)) if isinstance(written.this, exp.And) else [written.this]


def _is_unasked(condition: exp.Expr, pick: Pick) -> bool:
    question = pick.question
    test = condition.this if isinstance(condition, exp.Not) else condition
    if isinstance(test, exp.Is) and isinstance(test.expression, exp.Null):
        return not (_BLANK.search(question) or DENYING.search(question) or _is_about(test, pick))
    if isinstance(test, exp.In | exp.Exists) and test is not condition:
        return not DENYING.search(question)
    given = test.args.get("expression")
    if not (isinstance(test, exp.Predicate) and isinstance(given, exp.Literal)):
        return False
    if not re.fullmatch(r"[\d.]+", given.name) or given.name in question.replace(",", ""):
        return False
    return not (_FIGURE_IN_WORDS.search(question) or DENYING.search(question) or _is_about(test, pick))


def _is_about(test: exp.Expr, pick: Pick) -> bool:
    """ "Which are active?" may well mean `active = 1`."""
    if not isinstance(column := test.this, exp.Column):
        return False
    is_flag = any((c := each.column(column.name)) and c.type == "boolean" for each in pick.relations)
    return is_flag or bool(_FLAG.search(column.name)) or not pick.named.isdisjoint(terms_of(column.name))
