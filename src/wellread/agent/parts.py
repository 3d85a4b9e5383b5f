"""Finds the several questions in one, and the two sides of a comparison. The rules are for English."""

import re

from wellread.agent.conversation import rules
from wellread.core.sessions import Turn
from wellread.text.sentences import sentence_spans
from wellread.text.terms import key_terms

MOST_PARTS = 6

_OPENER = r"(?:how|what|which|when|where|who|why|can|does|do|is|are)"
_CONJUNCT = re.compile(
    r"[,;]? and (?:also )?(?=(?:how|what|which|when|where|who|why)\b|(?:can|do|should) (?:I|we)\b)"
    rf"|[,;] (?:and|also,?) (?={_OPENER}\b)",
    re.IGNORECASE,
)
_ORDER = r"(?:give|tell|show|list|find|look|check|convert|calculate|remind|has|have|whats)"
_ANOTHER_REQUEST = re.compile(
    rf"[?.,;] (?:and )?(?:also|then|plus),? | and (?:also|then) |(?:[?.,;] (?:and )?| and )(?={_ORDER}\b)"
    rf"|\? (?={_OPENER}\b)|[.,;]? and (?=(?:how|what|which|when|where|who|why)\b|{_OPENER} (?:I|we"
    rf"|there|any\w*|the)\b)",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"(?<!time is )\b(?:it|its|they|them|their|he|she|that)\b(?!.{30})", re.IGNORECASE)
_LEAD_IN = re.compile(r"^(?:two|three|a few) (?:things|questions): ", re.IGNORECASE)
_GREETING = re.compile(r"^(?:hi|hello|hey)(?: \w+)?[,!] (?=\w+ \w+)", re.IGNORECASE)
_REQUEST = re.compile(r"^(?:also,? |and )?(?:please )?(?:tell|give) me (the .+?)[.?]?$", re.IGNORECASE)
_ASKS = re.compile(rf"\W*(?:\w+ )?{_OPENER}\b", re.IGNORECASE)
_EMBEDDED = re.compile(r"(?:wh\w+|how) (?:it|they|I|we|you|to|the|my)\b", re.IGNORECASE)
_SHORTEST_PART = 3  # words, so that "When and where was…" stays whole
_GOES_ON = re.compile(
    r"\bit\b(?! (?:take|cost|matter|make sense|possible|safe|true|ok)\b| \w+ to\b)"
    r"|\b(?:its|them|their|the same|instead|both|either|of the two|at that|which (?:do|should|is|one))\b"
    r"|\b(?:want|need|the \w+) one\b"
    r"|\b(?:that|this|those|then)\W*$",
    re.IGNORECASE,
)
_SUPPOSES = re.compile(r"\bwhat (?:would )?happens? (?:if|when)\b|\bdifferences? between\b", re.IGNORECASE)
_FEW_TERMS = 3
_COMPARISONS = [
    re.compile(pattern + r"(?P<setting> (?:in|for|when|on) .+?)?\W*$", re.IGNORECASE)
    for pattern in (
        r"\b(?:differences?|choose|trade-?offs?) between (?P<a>.+?) and (?P<b>.+?)",
        r"^(?:please )?compare (?P<a>.+?) (?:and|with|to|against) (?P<b>.+?)",
        r"^how (?:does|do|is|are) (?P<a>.+?) (?:differ(?:ent)? from|compare (?:to|with)) (?P<b>.+?)",
        r"^how do (?P<a>.+?) and (?P<b>.+?) (?:differ|compare)",
        r"\bshould (?:I|we) (?:use|choose|pick) (?P<a>.+?),? (?:or|instead of|rather than|over) (?P<b>.+?)",
        r"^(?P<a>.+?) (?:vs\.?|versus) (?P<b>.+?)",
        r"^(?:are|were|do|did) (?P<a>.+?) and (?P<b>.+?) (?:both|(?:\w+ ){1,2}the same) .+?",
        r"^(?:which|who|what)\b(?P<quality>[^,:]+)[,:] (?P<a>[^,]+?),? or (?P<b>[^,]+?)",
    )
]
_LONGEST_SIDE = 8  # words


def questions_in(text: str) -> list[str]:
    """Each stands alone. What is said before the first belongs to it."""
    text = _GREETING.sub("", text)
    story, clauses = _clauses(text)
    if not 1 < len(clauses) <= MOST_PARTS or not all(map(_is_a_question, clauses)):
        return [text]
    found = [f"{story} {clauses[0]}".strip()]
    for clause in clauses[1:]:
        rewritten = rules.rewrite(clause, [Turn("", part, part) for part in found])
        part = rewritten.text if rewritten else clause
        found.append(part[0].upper() + part[1:])
    return list(dict.fromkeys(found))


def is_one_matter(text: str) -> bool:
    """Whether its later questions go on with the first, and would lose their sense apart from it.

    After a short question, "it" can mean only one thing, and `questions_in` fills that in.
    """
    story, clauses = _clauses(text)
    first = f"{story} {' '.join(clauses[:1])}"
    shared = set(key_terms(first)) if _SUPPOSES.search(first) else set()
    goes_on = all(_GOES_ON.search(each) or shared.intersection(key_terms(each)) for each in clauses[1:])
    return goes_on and len(key_terms(first)) > _FEW_TERMS


def requests_in(text: str) -> list[str]:
    """A looser split, which takes orders too. It holds only if the parts prove to be of different kinds."""
    parts = [_LEAD_IN.sub("", part.strip(" ?.,")) for part in _ANOTHER_REQUEST.split(text)]
    is_split = 1 < len(parts) <= MOST_PARTS and all(map(_stands_alone, parts))
    return (
        [f"{part[0].upper()}{part[1:]}{'?' * bool(_ASKS.match(part))}" for part in parts]
        if is_split
        else [text]
    )


def sides_of(question: str) -> list[str]:
    """A query for each of the things that it compares."""
    found = next(filter(None, (pattern.search(question) for pattern in _COMPARISONS)), None)
    if not found or max(len(found[side].split()) for side in "ab") > _LONGEST_SIDE:
        return []
    shared = (found.groupdict().get("quality") or "") + (found["setting"] or "")
    sides = [found[side].strip(" `") for side in "ab"]
    return [side + shared for side in sides] if all(map(key_terms, sides)) else []


def _clauses(text: str) -> tuple[str, list[str]]:
    """What it tells, and what it asks."""
    sentences = [_REQUEST.sub(r"What is \1?", text[start:end]) for start, end in sentence_spans(text)]
    asking = [at for at, sentence in enumerate(sentences) if sentence.endswith("?")] or [len(sentences) - 1]
    story = " ".join(sentence for at, sentence in enumerate(sentences) if at not in asking)
    return story, [clause.strip(" ?") + "?" for at in asking for clause in _CONJUNCT.split(sentences[at])]


def _stands_alone(request: str) -> bool:
    return len(request.split()) >= 2 and bool(key_terms(request)) and not _LEANS_BACK.search(request)


def _is_a_question(clause: str) -> bool:
    """ "…whether it is installed and where it lives" has only one."""
    return len(clause.split()) >= _SHORTEST_PART and bool(_ASKS.match(clause)) and not _EMBEDDED.match(clause)
