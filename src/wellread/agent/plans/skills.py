"""Makes a plan for a question from one that worked for a question like it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from difflib import SequenceMatcher
from typing import Any

from wellread.agent.plans.reading import read_plan
from wellread.core.learning import Skill
from wellread.core.plans import Plan

LEAST_SHARED = 0.5  # of the two questions' words

_WORD = re.compile(r"\d[\d,.]*\d|\w+(?:[-.]\w+)*|[-+*/^%<>=]")
_IDLE = frozenset({"a", "an", "the", "please", "can", "could", "you", "tell", "me", "s", "is"})
_WORDS_FOR_THE_ASKER = ("query", "question", "about")


def from_skills(question: str, skills: Iterable[Skill]) -> tuple[Skill, Plan] | None:
    fitting = ((skill, adapted(skill, question)) for skill in skills)
    return next(((skill, plan) for skill, plan in fitting if plan), None)


def adapted(skill: Skill, question: str) -> Plan | None:
    """The questions may differ only in words that the plan repeats, which are then swapped in it."""
    if (swaps := _swaps(skill.question, question)) is None:
        return None
    if not swaps:
        return replace(skill.plan, question=question)
    either = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    pattern, used = (
        re.compile(rf"(?<![\w{{])(?<!\d[.,])(?:{either})(?![\w}}]|[.,]\d)", re.IGNORECASE),
        set[str](),
    )

    def swapped(value: Any, name: str = "") -> Any:
        if isinstance(value, Mapping):
            return {key: its if key in ("tool", "name") else swapped(its, key) for key, its in value.items()}
        if isinstance(value, list | tuple):
            return [swapped(each, name) for each in value]
        if name in ("when", "test", "for_each") or not (found := pattern.findall(str(value))):
            return value
        if not isinstance(value, str) or not (name in _WORDS_FOR_THE_ASKER or all(map(is_same_sort, found))):
            raise _NotSafe
        used.update(each.lower() for each in found)
        return pattern.sub(lambda match: swaps[match[0].lower()], value)

    def is_same_sort(old: str) -> bool:
        """Anywhere but in a search, a figure may give way only to a figure."""
        return old[0].isdigit() and re.fullmatch(r"[\d.]+", swaps[old.lower()]) is not None

    try:
        steps = swapped(asdict(skill.plan)["steps"])
    except _NotSafe:
        return None
    return read_plan({"steps": steps, "question": question}) if used == swaps.keys() else None


class _NotSafe(Exception):
    """The swap would put the user's words into code, or into something that is not text."""


def _swaps(old: str, new: str) -> dict[str, str] | None:
    """What the new question has in place of each part of the old. None if it also adds or drops something."""
    before, after = (
        [each for each in _WORD.finditer(text) if each[0].lower() not in _IDLE] for text in (old, new)
    )
    matcher = SequenceMatcher(None, [e[0].lower() for e in before], [e[0].lower() for e in after], False)
    if matcher.ratio() < LEAST_SHARED:
        return None
    swaps: dict[str, str] = {}
    for how, start, end, new_start, new_end in matcher.get_opcodes():
        if how in ("insert", "delete"):
            return None
        if how == "replace":
            was = old[before[start].start() : before[end - 1].end()].lower()
            now = new[after[new_start].start() : after[new_end - 1].end()]
            # What the old question says twice may stand in the plan for either place.
            if len(re.findall(rf"(?<!\w){re.escape(was)}(?!\w)", old.lower())) > 1 or "{" in now:
                return None
            swaps[was] = now
    return swaps
