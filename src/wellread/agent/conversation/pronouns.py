"""Puts what is meant in the place of "it", "that setting" and "the second one"."""

import re
from collections.abc import Sequence

from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation import subjects
from wellread.agent.conversation.choices import position_of
from wellread.agent.conversation.grammar import Phrase, Word, parse, phrases, things
from wellread.agent.conversation.references import pronoun_in
from wellread.agent.conversation.rewrites import Rewrite, covers
from wellread.core.sessions import Turn

_CODE = re.compile(r"`[^`]{1,60}`")
_TWO_THINGS = re.compile(r"\b(?:differ(?:ent|ences?)?|compare|in common|related|similar)\W*$", re.IGNORECASE)
_ORDINAL = re.compile(r"\bthe (?:(\w+) (?:one|option)|(former|latter))\b", re.IGNORECASE)


def replaced(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    if not (word := pronoun_in(question)) or not (meant := _meant(question, word, turns)):
        return None
    end, is_sure = word.end, _is_obvious(meant, turns[-1])
    noun = next((phrase for phrase in phrases(question) if phrase.words[0].start == word.end + 1), None)
    if noun and word.lower in known.POINTING and not noun.words[0].lower.endswith("ed"):
        end, (meant, is_sure) = noun.words[-1].end, _pointed_at(noun, meant, turns)
    elif noun and word.lower in known.POSSESSIVE and " " in meant:
        end, meant = noun.words[-1].end, f"the {noun.text} of {meant}"
    elif word.lower in known.POSSESSIVE and (noun or word.lower != "her"):
        meant += "'" if meant.endswith("s") else "'s"
    elif "'" in word.lower:
        meant += " are" if word.lower in known.PLURAL else " is"
    elif not any(other.is_name for other in parse(question)):
        meant += subjects.setting(turns[-1], meant)
    return Rewrite(question[: word.start] + meant + question[end:], f"“{word.text}” points back", is_sure)


def one_replaced(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    """ "How do I make one?", "Which ones are free?" and "What does the second one do?"."""
    if ordinal := _ORDINAL.search(question):
        items = subjects.listed(turns[-1])
        position = position_of((ordinal[1] or ordinal[2]).lower(), len(items))
        if position and position <= len(items) and not things(question[: ordinal.start()]):
            text = question[: ordinal.start()] + items[position - 1] + question[ordinal.end() :]
            return Rewrite(text, f"“{ordinal[0]}” points into the last answer", True)
    words = parse(question)
    for at, word in enumerate(words[1:], 1):
        is_noun = word.lower == "ones" or all(after.role != "noun" for after in words[at + 1 : at + 2])
        if word.lower not in ("one", "ones") or not is_noun:
            continue
        if len(things(question)) > (word.lower == "ones"):
            continue
        if words[at - 1].role == "verb" and word.lower == "one":
            meant = next(map(subjects.spoken, subjects.candidates(turns)), None)
        elif words[at - 1].role == "quality" or words[at - 1].lower in ("which", "what"):
            known_things = subjects.candidates(turns)
            agreeing = [old for old in known_things if old.is_plural == (word.lower == "ones")]
            meant = next((old.words[-1].text for old in agreeing + known_things), None)
        else:
            continue
        if meant and not covers(question, meant) and " or " not in question:
            return Rewrite(question[: word.start] + meant + question[word.end :], "“one” points back", False)
    return None


def _meant(question: str, pronoun: Word, turns: Sequence[Turn]) -> str | None:
    if pronoun.lower in known.PERSONAL:
        return subjects.person(turns) or subjects.subject(turns)
    if pronoun.lower in known.PLURAL and _TWO_THINGS.search(question) and (pair := _pair(turns)):
        return pair
    items = subjects.listed(turns[-1])
    if pronoun.lower in known.PLURAL and question[: pronoun.start].endswith(" of ") and len(items) > 1:
        return f"{', '.join(items[:-1])} and {items[-1]}"  # "Which of them …?"
    verbs = (word for word in parse(question) if word.role == "verb" and word.end + 1 == pronoun.start)
    return subjects.subject(turns, pronoun.lower in known.PLURAL, next(verbs, None))


def _is_obvious(meant: str, last: Turn) -> bool:
    """The last question was about nothing else, or was itself a follow-up about this."""
    whole = meant + subjects.setting(last, meant)
    is_alone = all(covers(whole, phrase.text) for phrase in things(last.understood))
    return covers(last.understood, meant) and (is_alone or not covers(last.question, meant))


def _pointed_at(noun: Phrase, subject: str, turns: Sequence[Turn]) -> tuple[str, bool]:
    """What "that setting" is, and whether that is sure."""
    for old in subjects.candidates(turns):
        if old.words[-1].stem == noun.words[-1].stem and covers(old.text, noun.text):
            return subjects.spoken(old), True
    if noun.is_aspect and (code := _CODE.findall(subjects.said(turns[-1]))):
        return f"the {noun.text} {code[0]}", len(set(code)) == 1
    return f"the {noun.text} of {subject}", False


def _pair(turns: Sequence[Turn]) -> str | None:
    distinct = list({phrase.words[-1].stem: phrase for phrase in subjects.candidates(turns)}.values())
    if distinct and " and " in distinct[0].text:
        return distinct[0].text
    return " and ".join(map(subjects.spoken, distinct[:2])) if len(distinct) > 1 else None
