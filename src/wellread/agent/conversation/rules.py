"""Rewrites a follow-up without a model. A question that no rule fits stands alone."""

import re
from collections.abc import Callable, Sequence

from wellread.agent.conversation import lexicon as known
from wellread.agent.conversation import pronouns, subjects
from wellread.agent.conversation.fragments import completed, fragment_in
from wellread.agent.conversation.grammar import parse, phrases, things
from wellread.agent.conversation.references import pronoun_in
from wellread.agent.conversation.rewrites import Rewrite, covers
from wellread.core.sessions import Turn
from wellread.text.language import is_english
from wellread.text.sentences import sentence_spans
from wellread.text.terms import terms, whole_term

_LONGEST_FOLLOW_UP = 30  # words; a longer question brings its own context
_MOST_THINGS = 2
_LONGEST_CLAIM = 30
_BARE_WHY = re.compile(
    r"(?:(?:but|and|ok|okay|so),? )?(?:why(?: not| so| is that|['’]s that)?|how(?: come| so)?)\W*", re.I
)
_BARE_QUESTION = re.compile(
    r"(?:(?:at|by|for|from|in|on|since|to|with) )?(?:wh(?:at|ich|ere|en|om?)|how)(?: \w+)?\W*|really\W*", re.I
)
_DO_IT = re.compile(r"\bdo (?:it|that|this|so|the same(?: thing)?)\b", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:(?:ok|okay|thanks|great|and|but|so|also|then)\b[,.!]?\s+)+(?=\w)", re.IGNORECASE)
_FOREIGN_LEAD_IN = re.compile(r"¿?(?:und|y|et|e|en|och|а|и)\s|那", re.IGNORECASE)
_MORE = re.compile(
    r"\b(?:more|else|further|explain|elaborate|instead|go on)(?=(?:,? please)?\W*$)", re.IGNORECASE
)
_LINKS = {
    whole_term(noun): link
    for noun, link in [("alternative", "to"), ("default", "for"), ("workaround", "for")]
}
_DIFFERENCE = re.compile(r"(?:(?<=difference )|(?<=differences ))(?:from|with|to)\b", re.IGNORECASE)
_COMPARING = re.compile(r"\b(?:differ(?:ent)?|compare)(?=\W*$)", re.IGNORECASE)


def rewrite(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    if not turns or not 0 < len(parse(question)) <= _LONGEST_FOLLOW_UP:
        return None
    if not is_english(question) or not is_english(turns[-1].understood):
        return _in_another_language(question, turns)
    if not fragment_in(question):
        # "And how do I cancel?" goes on from the last question, where "How do I cancel?" may not.
        question, lead_ins = _LEAD_IN.subn("", question)
        if lead_ins and (words := parse(question.rstrip("?. "))) and words[-1].role == "verb":
            question = (
                question if things(question) or pronoun_in(question) else f"{question[: words[-1].end]} it?"
            )
    if len(things(question)) > _MOST_THINGS:
        return None
    return next(filter(None, (rule(question, turns) for rule in _RULES)), None)


def _in_another_language(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    if not _FOREIGN_LEAD_IN.match(question):
        return None
    return Rewrite(f"{turns[-1].understood} {question}", "it continues the last question", False)


def _why(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    if not _BARE_WHY.fullmatch(question):
        return None
    said = subjects.said(turns[-1])
    claim = next((said[start:end] for start, end in sentence_spans(said) if things(said[start:end])), "")
    claim = re.sub(r"^(?:yes|no)\b[,.:!]\s+", "", claim, flags=re.IGNORECASE).rstrip(".:! ")
    asking = "How" if question.lower().rstrip("?!. ").endswith("how") else "Why"
    if asking == "Why" and 3 < len(claim.split()) <= _LONGEST_CLAIM and not pronoun_in(claim):
        initial = claim[0].lower() if parse(claim)[0].role == "function" else claim[0]
        text = f"Why is it that {initial}{claim[1:]}?"
    else:
        text = f"{turns[-1].understood.removesuffix(f' {asking}?')} {asking}?"
    return Rewrite(text, "it questions the last answer", True)


def _same_action(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    found, task = _DO_IT.search(question), subjects.action(turns[-1].understood)
    if not found or not task or any(phrase.words[0].start < found.start() for phrase in things(question)):
        return None
    if not question[: found.start()].lower().endswith(("i ", "we ", "you ", "to ")):
        return None
    text = completed(question[: found.start()] + task + "?", question[found.end() :].strip(" ?."))[0]
    return Rewrite(text, f"“{found[0]}” is what the last question wanted done", True)


def _bare_question(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    """ "Where?", "Since when?" and "In what order?"."""
    if not _BARE_QUESTION.fullmatch(question):
        return None
    return Rewrite(f"{turns[-1].understood} {question}", "it questions the last answer", False)


def _fragment(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    fragment = fragment_in(question)
    if not fragment or pronoun_in(fragment) or (phrases(fragment) and not things(fragment)):
        return None
    text, is_sure = completed(turns[-1].understood, fragment)
    return Rewrite(text, "it varies the last question", is_sure)


def _comparison(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    """ "How is a container different?" names only one side."""
    own, other = things(question), subjects.subject(turns)
    if not other or len(own) != 1 or " and " in own[0].text or covers(question, other):
        return None
    if found := _DIFFERENCE.search(question):
        text = f"{question[: found.start()]}between {other} and{question[found.end() :]}"
        return Rewrite(text, "it compares with the last subject", True)
    if not (found := _COMPARING.search(question)):
        return None
    link = "with" if found[0].lower() == "compare" else "from"
    text = f"{question[: found.end()]} {link} {other}{question[found.end() :]}"
    return Rewrite(text, "it compares with the last subject", True)


def _no_subject(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    """ "What is the default?", "Show me an example" and "Tell me more" are about nothing of their own."""
    if things(question) or not (about := subjects.subject(turns)):
        return None
    words, aspects = parse(question), phrases(question)
    if re.match(r"(?i)what(?: is|['’]s| are) (?:an? )?\w+\W*$", question) and "example" not in question:
        return None  # "What is a function?" asks what the word means
    if aspects and all(word.stem in known.VERBS for word in words if word.role == "verb"):
        end, link = aspects[-1].words[-1].end, _LINKS.get(aspects[-1].words[-1].stem, "of")
    elif more := _MORE.search(question):
        end, link = more.end(), "of" if more[0].lower() == "instead" else "about"
    else:
        return None
    task = subjects.action(turns[-1].understood)
    if task and any(word.stem in terms("example sample snippet code step") for word in words):
        about = f"how to {task}"
    else:
        about += subjects.setting(turns[-1], about)
    return Rewrite(f"{question[:end]} {link} {about}{question[end:]}", "it names no subject", True)


def _shortened(question: str, turns: Sequence[Turn]) -> Rewrite | None:
    """ "the expedition", after "the Lewis and Clark expedition"."""
    for phrase in things(question):
        article, head = phrase.words[0], phrase.words[-1]
        if len(phrase.words) != 2 or article.lower != "the" or len(things(question)) > 1:
            continue
        for old in subjects.candidates(turns):
            if old.words[-1].lower == head.lower and not covers(question, old.text):
                text = question[: article.start] + subjects.spoken(old) + question[head.end :]
                return Rewrite(text, f"“{phrase.text}” points back", True)
    return None


_RULES: tuple[Callable[[str, Sequence[Turn]], Rewrite | None], ...] = (
    _why,
    _same_action,
    _fragment,
    pronouns.replaced,
    pronouns.one_replaced,
    _comparison,
    _no_subject,
    _bare_question,
    _shortened,
)
