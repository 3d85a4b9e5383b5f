"""Memory in a run: taking what the user tells, and saying what they have told."""

from collections.abc import Collection, Iterator, Sequence

from wellread.agent import prompts
from wellread.agent.actions import Say
from wellread.agent.draft import Draft
from wellread.agent.scratchpad import Scratchpad
from wellread.core.events import Decided, Recalled, Wrote
from wellread.core.learning import Memory
from wellread.core.sessions import Turn
from wellread.memory import Memories
from wellread.memory.merging import is_denial
from wellread.memory.telling import to_forget, told_in
from wellread.text import writing
from wellread.text.terms import key_terms, terms


def is_for_memory(message: str) -> bool:
    """If it follows a question."""
    return told_in(message, "?") is not None or to_forget(message) is not None


def take(message: str, turns: Sequence[Turn], memories: Memories) -> Iterator[Decided | Say]:
    """Nothing, if the message is not for memory."""
    if (words := to_forget(message)) is not None:
        yield Decided("route", "memory", "it asks to have something forgotten")
        if memory := memories.meant_by(words):
            yield Say(f"I have forgotten {_quoted(memories.forget(memory.id))}", "answered")
        else:
            yield Say("I cannot tell which memory you mean; `wellread memory` lists them.", "answered")
    elif told := told_in(message, own_words(turns)):
        yield Decided("route", "memory", f"it tells of a {told.kind}")
        kept = memories.keep(told)
        instead = [f"It replaces {_quoted(each)}" for each in kept.replaced]
        yield Say(" ".join([f"I will remember {_quoted(kept.memory)}", *instead]), "answered")


def own_words(turns: Sequence[Turn]) -> str:
    """The last question. As it was understood, unless that has words which came from the sources."""
    if not turns:
        return ""
    typed = set(terms("\n".join(turn.question for turn in turns)))
    return turns[-1].understood if set(key_terms(turns[-1].understood)) <= typed else turns[-1].question


def recalled(notes: Scratchpad) -> Recalled:
    return next((each for each in notes.events if isinstance(each, Recalled)), Recalled())


def choice_among(things: Collection[str], memories: Memories) -> str | None:
    """The one of them that the user has said they have, if a question could be about any."""
    facts = [each.text for each in memories.all() if each.kind == "fact" and not is_denial(each.text)]
    told, named = set(terms("\n".join(facts))), {thing: set(key_terms(thing)) for thing in things}
    own = {
        thing: its.difference(*(named[other] for other in things if other != thing))
        for thing, its in named.items()
    }
    fitting = [thing for thing in things if own[thing] and own[thing] <= told]
    return fitting[0] if len(fitting) == 1 else None


def for_the_model(notes: Scratchpad) -> str:
    """To follow a request. The judge never sees it, so no sentence can rest on it."""
    told = " ".join(f"“{each.text}”" for each in recalled(notes).background)
    return told and "\n" + prompts.read("memory").format(told=told)


def tell(draft: Draft) -> Iterator[Wrote]:
    """It is no claim and has no citation, so nothing can take it for what a source says."""
    memories = recalled(draft.notes).answers
    if draft.notes.task.brief:
        yield from (draft.say(writing.prose(each.text)) for each in memories[:1])
        return
    for memory in memories:
        how = "corrected me" if memory.kind == "correction" else "told me"
        yield draft.say(f"On {memory.at.astimezone():%Y-%m-%d} you {how}: {_quoted(memory)}")
    if memories:
        yield draft.say("That is from you, and not from the sources.", " ")


def _quoted(memory: Memory) -> str:
    """Without anything that would read as a citation."""
    text = memory.text.replace("[", r"\[") if "`" not in memory.text else memory.text
    return f"“{text}{'' if text.endswith(('.', '!')) else '.'}”"
