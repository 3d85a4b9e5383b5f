"""What a topic is about, once the words are taken off that only say what kind of piece is wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.core.answers import Evidence
from wellread.search.searcher import Searcher
from wellread.text.names import candidate_phrases
from wellread.text.terms import key_terms

# The manuals of Pydantic AI, PostgreSQL, MkDocs and Python each name their subject more often than this.
PERVASIVE = 0.08  # of the passages
FEWEST_MENTIONS = 20

_FRAME = re.compile(
    r"\b(?:get(?:ting)? started|(?:introduction|intro|(?:beginner['’]?s )?guide) to|how (?:to|do I)"
    r"|(?:tutorial|report|blog post|summary|overview|basics) (?:on|about|of|for)|what (?:is|are)"
    r"|(?:your|my) first|working with|this (?:document|file|site|page))\b"
    r"|^(?:build|writ|creat|us|mak|understand)ing\b|\b(?:tutorial|overview|basics|introduction|summary)$",
    re.IGNORECASE,
)
_LINKS = "and|with|in|for|using|of|on|to|from|an?|the"
_LOOSE_ENDS = re.compile(
    rf"^(?:\W*\b(?:{_LINKS})\b(?!-))+[\s,:]*|(?:[\s,:]+(?:{_LINKS}))+\W*$", re.IGNORECASE
)
_JOINT = re.compile(r"[,;:]|\s(?:and|with|versus|vs\.?)\s", re.IGNORECASE)
_MOST_ASPECTS = 4


@dataclass(frozen=True, slots=True)
class Topic:
    text: str
    subject: str
    """What the whole library is about, if the topic names it. It tells no page from another."""
    core: str
    """Empty if the topic is the subject at large."""

    @property
    def aspects(self) -> list[str]:
        """The things that it joins, as in "backup and restore", or else the core alone."""
        found = [each for each in map(_trimmed, _JOINT.split(self.core)) if key_terms(each)]
        return found[:_MOST_ASPECTS]

    @property
    def query(self) -> str:
        return self.core or self.subject or self.text


def understand(text: str, hits: Sequence[Evidence], searcher: Searcher) -> Topic:
    """`hits` are those for the topic as it stands."""
    core = _FRAME.sub(" ", text.strip())
    if subject := _subject(core, hits, searcher):
        core = _mention(subject).sub(" ", core)
    core = _trimmed(core)
    return Topic(text, subject, core if key_terms(core) else "")


def _subject(text: str, hits: Sequence[Evidence], searcher: Searcher) -> str:
    """A name in the topic that is all over the library, and is no common word such as "Agent"."""
    if not (postings := searcher.postings()):
        return ""
    found, least = "\n".join(each.text for each in hits), max(FEWEST_MENTIONS, PERVASIVE * postings.size)
    for name in sorted(candidate_phrases(found), key=lambda each: (-len(each), each)):
        if name.casefold() in text.casefold() and _mention(name).search(text):
            is_proper = not name.istitle() or found.count(f" {name.lower()}") < found.count(f" {name}")
            if is_proper and min(map(postings.frequency, key_terms(name)), default=0) >= least:
                return name
    return ""


def _mention(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.-]){re.escape(name)}(?:['’]s)?(?![\w-]|\.\w)", re.IGNORECASE)


def _trimmed(text: str) -> str:
    return _LOOSE_ENDS.sub("", " ".join(text.split())).strip(" ,:?")
