"""Finds the description in a question that has to be looked up before the question can be asked.

"The revenue of the company that Acme bought" has one. The rules are for English.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wellread.agent.conversation import lexicon
from wellread.text.sentences import sentence_spans
from wellread.text.terms import key_terms

LONGEST = 300  # characters

_LITTLE = "|".join(
    lexicon.PREPOSITIONS | lexicon.ARTICLES | lexicon.BE | lexicon.HELPING | lexicon.HAVE | lexicon.JOINING
)
_NOUN = rf"(?!(?:{_LITTLE}|that|which|who|whose|where|we)\b)[a-z][a-z-]*"
_UTMOST = r"(?:(?:most|least) \w+|\w{2,}est|top|best|worst)(?:-\w+)?"
_PAST = r"[a-z]{2,}ed|bought|sold|made|won|built|chosen|given|taken|held|led|run|hit|known|written|sent|set"
_CLAUSE = re.compile(
    rf"\b(?:[Tt]he|[Oo]ur) (?P<kind>(?:{_NOUN} ){{0,2}}?{_NOUN}) "
    rf"(?:(?P<link>that|which|who)(?:['’]s)? |(?=(?:whose|where|we|I|behind|with the|{_PAST}"
    rf"|[a-z]{{3,}}ing|the|our)\b|[A-Z][a-z]))"
)
_WHOEVER = re.compile(r"\b(?:who|what|which)ever ", re.IGNORECASE)
_SUPERLATIVE = re.compile(
    rf"\b(?:[Tt]he|[Oo]ur) (?P<utmost>{_UTMOST}) (?P<kind>{_NOUN}(?: {_NOUN})?)(?P<by> by \w+(?: \w+)?)?"
)
_BY_A_NAME = re.compile(
    r"(?:(?<= of | at |oes |did )|(?<= for ))(?:(?:the )?(?:[A-Z][\w&.-]* )*[A-Z][\w&.-]*['’]s \w+"
    r"|the (?:\d{4} )?(?:[A-Z][\w-]* )*(?:winner|buyer|owner|maker|successor|acquirer|parent|target)s?\b)"
)
_PRONOUN = re.compile(
    r"\b(?:(?P<whose>its|their|his|her)(?= \w)|it|them|they|he|she|him|her|that (?:one|company|firm))\b"
)
_AND_THEN = re.compile(
    r",? (?:and(?: then)?|then) (?=(?:how|what|when|where|who|give|tell|show|look|find|get)\b)", re.I
)
_FINDING_OUT = re.compile(r"^(?:please )?(?:find out|look up|check|tell me|work out) ", re.IGNORECASE)
_AWAITS_A_VERB = re.compile(
    r"\b(?:do|does|did|will|would|can) $|\b(?:is|was|are|were|has|have) $", re.IGNORECASE
)
_MAIN_VERB = re.compile(
    r" (?:have|has|had|employ|earn|make|report|bring in|cost|weigh|charge|get|own|hold|sell|spend|owe"
    r"|take|pay"
    r"|generate|join|start|post|work|operate|use|run|do|based|located|headquartered|founded|worth|priced|valued)\b"
)
_SETTING = re.compile(
    r"(?:,.*| (?:in|for|during) (?:the )?(?:Q\d|\w+[ -]quarter)(?: of)?(?: \d{4})?| is| was| please)$"
)


@dataclass(frozen=True, slots=True)
class Bridge:
    description: str
    inner: str
    """The question that finds what is described."""
    before: str
    after: str
    kind: str = ""
    """The noun that it describes the thing by."""
    is_told_first: bool = False
    """It is a sentence of its own, which the question refers back to."""

    def outer(self, thing: str = "it") -> str:
        return f"{self.before}{thing}{self.after}"


def bridges(question: str) -> Iterator[Bridge]:
    """Every reading, the likeliest first. Whether any is right depends on what the sources hold."""
    if len(question) > LONGEST:
        return
    yield from _told_first(question)
    for found in _CLAUSE.finditer(question):
        end = _end(question, found.start(), found.end())
        rest = question[found.end() : end]
        if key_terms(question[: found.start()]) or end < len(
            question.rstrip("?. ")
        ):  # or it is the whole question
            inner = f"Which {found['kind']} {re.sub('^with ', 'has ', rest)}?"
            yield _cut(question, found.start(), end, inner, found["kind"])
    for found in _WHOEVER.finditer(question):
        end = _end(question, found.start(), found.end())
        yield _cut(
            question, found.start(), end, f"{found[0][:-5].capitalize()} {question[found.end() : end]}?"
        )
    for found in _SUPERLATIVE.finditer(question):
        inner = f"Which {found['kind']} is the {found['utmost']}{found['by'] or ''}?"
        yield _cut(question, *found.span(), inner, found["kind"])
    for found in _BY_A_NAME.finditer(question):
        end = _end(question, *found.span())
        yield _cut(question, found.start(), end, f"What is {question[found.start() : end]}?")


def _told_first(question: str) -> Iterator[Bridge]:
    """ "Acme has bought a company. What was its revenue?" """
    *story, (start, _) = sentence_spans(question) or [(0, 0)]
    first, last = question[:start].strip(), question[start:]
    if not story and (joint := _AND_THEN.search(question)):
        first, last = question[: joint.start()], question[joint.end() :]
    if first and (pronoun := _PRONOUN.search(last)):
        asked = _FINDING_OUT.sub("", first).rstrip(".?")
        inner = f"{asked}?" if re.match(r"wh", asked, re.IGNORECASE) else f"{asked}: which one?"
        after = "'s" * bool(pronoun["whose"]) + last[pronoun.end() :]
        yield Bridge(first, inner, last[: pronoun.start()], after, is_told_first=True)


def _end(question: str, start: int, head: int) -> int:
    """A description runs to the end of its sentence, less what belongs to the question around it."""
    rest = re.split(r"[?!;]|\.(?: |$)", question[head:])[0]
    verbs = [each for each in _MAIN_VERB.finditer(rest) if each.start()]
    if verbs and _AWAITS_A_VERB.search(question[:start]):
        rest = rest[: verbs[-1].start()]
    return head + len(_SETTING.sub("", rest))


def _cut(question: str, start: int, end: int, inner: str, kind: str = "") -> Bridge:
    return Bridge(question[start:end], inner, question[:start], question[end:], kind)
