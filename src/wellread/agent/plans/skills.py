"""Makes a plan for a question from one that worked for a question like it."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from difflib import SequenceMatcher
from typing import Any

from wellread.agent.plans.reading import read_plan
from wellread.core.learning import Skill
from wellread.core.plans import Plan, uses

LEAST_SHARED = 0.5  # of the two questions' words

_WORD = re.compile(r"\d[\d,.]*\d|\w+(?:[-.]\w+)*|[-+*/^%<>=]")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
_IDLE = frozenset({"a", "an", "the", "please", "can", "could", "you", "tell", "me", "s", "is"})
# Only these take a user's words as words. Elsewhere they could turn into code, or into a deed.
_TAKE_WORDS = ("search", "web_search", "tables", "neighbours", "recall")
_TAKE_FIGURES = ("calculate", "convert_units", "dates")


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
    pattern = re.compile(rf"(?<![\w{{])(?<!\d[.,])(?:{either})(?![\w}}]|[.,]\d)", re.IGNORECASE)
    figures = {old for old, new in swaps.items() if _FIGURE.fullmatch(old) and _FIGURE.fullmatch(new)}
    used: list[str] = []
    for use in uses(skill.plan.steps):
        texts = [each for each in use.arguments.values() if isinstance(each, str)]
        found = [each.lower() for text in texts for each in pattern.findall(text)]
        if use.tool not in _TAKE_WORDS and not set(found) <= (
            figures if use.tool in _TAKE_FIGURES else set()
        ):
            return None
        used += found
    steps = _swapped(asdict(skill.plan)["steps"], pattern, dict.fromkeys(swaps, ""))
    is_left_somewhere = pattern.search(json.dumps(_values(steps), ensure_ascii=False))
    if set(used) != swaps.keys() or is_left_somewhere:
        return None
    return read_plan({"steps": _swapped(asdict(skill.plan)["steps"], pattern, swaps), "question": question})


def _swapped(part: Any, pattern: re.Pattern[str], swaps: Mapping[str, str]) -> Any:
    """In the texts that are arguments."""
    if isinstance(part, list | tuple):
        return [_swapped(each, pattern, swaps) for each in part]
    if not isinstance(part, Mapping):
        return part
    if "arguments" not in part:
        return {name: _swapped(each, pattern, swaps) for name, each in part.items()}
    arguments = {
        name: pattern.sub(lambda old: swaps[old[0].lower()], each) if isinstance(each, str) else each
        for name, each in part["arguments"].items()
    }
    return {**part, "arguments": arguments}


def _values(part: Any) -> list[Any]:
    """What steps are given or tested against, without their names."""
    if isinstance(part, Mapping):
        return [*part.get("arguments", {}).values(), part.get("value"), *_values(list(part.values()))]
    return [value for each in part for value in _values(each)] if isinstance(part, list) else []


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
