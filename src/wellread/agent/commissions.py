"""Tells what a request is about from the words that say what form the reply should take.

"Write a short note to the team on rotating keys" is answered by a page on rotating keys, which has no
note and no team. The rules are for English.
"""

import re
from functools import lru_cache

from wellread.text.terms import key_terms

_COUNT = r"(?:a few|a couple of|an?|one|two|three|four|five|six|seven|eight|nine|ten|\d+|some)"
_COURTESY = r"(?:(?:please|pls|(?:can|could|would|will) you|help me(?: to)?),? )*"
_ORDER = (
    r"(?:(?:write|draw|type) up|put together|come up with|write|draft|word|compose|make|create|prepare"
    r"|produce|sketch(?: out)?|give|show|send|(?:I|we) (?:need|want)|(?:I|we)(?:['’]d| would) like)"
    r"(?: me| us)?"
)
_QUALITY = (
    r"(?:short|brief|quick|small|tiny|simple|minimal|basic|little|concise|friendly|polite|kind|gentle|working"
    r"|runnable|complete|step-by-step|plain-English|\w+-(?:length|sentence|line|paragraph|step|item|point))"
)
_GENRE = (
    r"(?:examples?|snippet|code sample|check-?list|cheat ?sheet|runbook|how-to|guide|walk-?through|tips?"
    r"|tweet|blurb|memo|announcement|explainer|explanation|analogy|summary|overview|intro(?:duction)?|poem|haiku"
    r"|FAQ(?: entry| item| answer)?|(?:review|PR) comment|release notes?|changelog entry|blog post)"
)
# These are also things that documentation is about, as in "write a message to the log".
_LOOSE_GENRE = r"(?:note|e-?mail|message|reply|comment|post|paragraph|section|entry|lines|sentences|code)"
_FEW_WORDS = r"(?:[\w-]+ ){0,2}?"
_READER = r"(?: (?:to|for|in)(?: [\w'’-]+){1,4}?)"
_TELLING = r"(?:explaining|saying|showing|describing|telling (?:them|him|her)|covering|in which|on|about)"
_COMMISSION = re.compile(
    rf"(?:^\W*|(?<=[.?!] )){_COURTESY}(?:(?:{_ORDER} {_COUNT} (?:{_QUALITY},? )*(?P<kind>{_FEW_WORDS})"
    rf"|(?:{_COUNT} )?(?:{_QUALITY},? )*)(?:code )?{_GENRE}(?:{_READER}?(?::| {_TELLING}\b)"
    rf"| (?:of|for|to|that|which|where|using|with)\b)"
    rf"|{_ORDER} {_COUNT} (?:{_QUALITY},? )*(?P<sort>{_FEW_WORDS}){_LOOSE_GENRE}{_READER}?(?::| {_TELLING}\b)"
    rf"|{_ORDER} (?:the|some) code (?:for|to)\b|{_ORDER} {_COUNT} (?:minimal|quick|tiny)\b)(?: that\b)?",
    re.IGNORECASE,
)
_PERSON = r"(?:beginners?|newcomers?|novices?|non-(?:programmer|developer|engineer|expert)s?)"
_STYLE = re.compile(
    rf"(?:\b(?:to|for) (?:an? )?(?:total |complete )?{_PERSON}(?![\w'’])"
    r"|\b(?:to|for) someone (?:who|new)\b[^.?!]*"
    rf"|\b(?:in|as) {_COUNT} (?:{_QUALITY} )?(?:sentences?|paragraphs?|bullets?|bullet points)\b"
    r"|\bin (?:plain|simple|layman['’]?s) (?:English|words|terms|language)\b|\b(?:no|without) jargon\b"
    r"|\b(?:as|with|using) an? (?:\w+ )?(?:analogy|metaphor)\b[^.?!]*|\blike I['’]m (?:five|5|new)\b"
    rf"|\b{_COUNT} (?:items|bullets|steps|lines|sentences|words) (?:max|at most|or (?:less|fewer))\b"
    rf"|\bkeep it {_QUALITY}(?: and \w+)?\b)",
    re.IGNORECASE,
)
_EXPLAIN = re.compile(rf"^\W*{_COURTESY}(?:explain|describe)\b", re.IGNORECASE)
_STRAY_MARKS = re.compile(r"^[\s,:;]+|(?<=[.?!]) \.$|[\s,]+(?=[,:;.?!](?:\s|$))")


def is_a_commission(request: str) -> bool:
    """Whether it asks for something to be made, or put in a certain way."""
    return matter_of(request) != request


@lru_cache(maxsize=64)
def matter_of(request: str) -> str:
    """The request itself, if it says nothing of form or nothing else."""
    matter = _COMMISSION.sub(r"\g<kind>\g<sort>", request)  # "a refund policy summary" is about refunds
    if matter != request or _EXPLAIN.match(request):
        matter = _STYLE.sub("", matter)
    if matter == request:
        return request
    matter = _STRAY_MARKS.sub("", " ".join(_EXPLAIN.sub("", matter).split()))
    return matter if key_terms(matter) else request
