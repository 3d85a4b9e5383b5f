"""What one passage says of concepts, judged from that passage and its headings alone.

Whatever depends on the rest of the library is worked out when asked, so arrival order cannot matter.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from wellread.text.names import CAPITAL, identifiers
from wellread.text.terms import STOP_WORDS, folded, words

LONGEST_NAME = 10  # words
_LONGEST_SPELLING = 200
_LONGEST_PART = 3  # words

_BRACKET = re.compile(r" ?\([^()]*\)$")
_QUALIFIER = re.compile(rf"{_BRACKET.pattern}| — .*")
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*\. ")
_SIGNATURE = re.compile(r"`[^`]+`")
_DOTTED = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_CODE_HEADING = re.compile(r"^(?:\d[\d.]* )?`+([^`]+)`+(?: ?\(.*\)| —.*)?$")
_CODE_NAME = re.compile(rf"(?<!`)`({_DOTTED})(?:\(\))?`")
_CALLED = re.compile(rf"({_DOTTED})\s*[(\[]")
_OPTION = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")
_PROPER = rf"{CAPITAL}[\w'’.-]*(?: (?:(?:of|the|de|von|van) ){{0,2}}{CAPITAL}[\w'’.-]*){{0,5}}"
_SUBJECT = re.compile(rf"{_PROPER}(?= ?[(,]| (?:is|was|are|were) )")
_KNOWN_AS = re.compile(rf"\b(?:known (?:\w+ )?as|also called|a\.?k\.?a\.?|formerly) [\"“ ]*({_PROPER})")
_ACRONYM = re.compile(r"\(([A-Z]{2,8})s?\)")
_PART = re.compile(r"[^\W_]+")
_CLAUSE = re.compile(r"[;!?\"“”()\[\]|\n]")
_LEAD = 300  # characters in which a document introduces its subject


@lru_cache(maxsize=2**16)
def key(name: str) -> str:
    """The one spelling of a name, whatever its case, accents and punctuation."""
    return folded(" ".join(words(name))).replace("-", " ")


def mentioned(phrases: Iterable[str]) -> dict[str, str]:
    """By key: each phrase, and the names that may stand inside it, as `Ada Byron` in `Lady Ada Byron`."""
    found: dict[str, str] = {}
    for phrase in phrases:
        parts = phrase.split()
        inner = (
            parts[start:end]
            for start in range(len(parts))
            for end in range(start + 1, min(start + _LONGEST_PART, len(parts)) + 1)
        )
        for name in (
            phrase,
            *(" ".join(run) for run in inner if run[0][0].isupper() and run[-1][0].isupper()),
        ):
            if len(spelling := key(name)) > 1 and spelling not in STOP_WORDS:
                found.setdefault(spelling, name)
    return found


def spans(text: str, *, capitalised: bool) -> dict[str, str]:
    """By key: every run of words that could be a title, or only those that start and end as names do."""
    found = code_names(text)
    for clause in _CLAUSE.split(text):
        run = words(clause)
        keys = [key(word) for word in run]
        ends = [at for at, word in enumerate(run) if not (capitalised and word.islower() and word.isalpha())]
        for position, start in enumerate(ends):
            for end in ends[position : position + LONGEST_NAME]:
                if (
                    end - start < LONGEST_NAME
                    and (spelling := " ".join(keys[start : end + 1])) not in STOP_WORDS
                ):
                    found.setdefault(spelling, " ".join(run[start : end + 1]))
    return found


def code_names(text: str) -> dict[str, str]:
    """By key: the names that are set as code, however plainly they are spelt."""
    return {key(name): name for name in _CODE_NAME.findall(text)}


def longest(keys: Collection[str]) -> set[str]:
    """Those that are not part of another."""
    return {key for key in keys if not any(key != other and f" {key} " in f" {other} " for other in keys)}


def is_distinctive(name: str) -> bool:
    """Whether it can hardly be an everyday word, as `run_sync`, `WAL` and `write-ahead log` can't."""
    return " " in name or (name.isupper() and len(name) > 2) or bool(identifiers(name))


def bare_title(title: str) -> str:
    """Without a qualifier or a description: `Mercury (planet)`, `os — System calls`."""
    return _QUALIFIER.sub("", _NUMBERING.sub("", title)) or title


def document_names(title: str, opening: str) -> list[str]:
    """A document's title, then the other names by which its opening introduces the same subject."""
    bare = bare_title(title)
    names = [bare, title, bare.partition(", ")[0]]
    lead = opening[:_LEAD]
    subject = _SUBJECT.match(lead)
    parts = key(subject[0]).split() if subject else []
    if (
        subject
        and len(parts) > 1
        and parts[0] not in STOP_WORDS
        and {*parts} & {*key(bare).split()} - STOP_WORDS
    ):
        names += [subject[0], *_KNOWN_AS.findall(lead)]
    return list(dict.fromkeys(name for name in names if key(name)))


def section_names(headings: Sequence[str], anchor: str | None, opening: str) -> list[str]:
    """The identifiers that a section documents, in full, or else its heading."""
    module = [anchor.removeprefix("module-")] if anchor and anchor.startswith("module-") else []
    if not headings:
        return module
    name = _identifier(headings[-1])
    if name is None:
        return module or [_NUMBERING.sub("", headings[-1])]
    # Several signatures may share one description, and all but the first then open its text.
    others = filter(None, map(_identifier, takewhile(_SIGNATURE.fullmatch, opening.split("\n"))))
    if anchor and anchor.endswith(f".{name}"):  # Sphinx and mkdocstrings spell it out in the anchor
        owner = anchor.removesuffix(name).removeprefix("c.")
    else:
        outer = _identifier(headings[-2]) if len(headings) > 1 and name.isidentifier() else None
        owner = f"{outer}." if outer and not (anchor or "").endswith(f"-{name}") else ""
        module += [name] if anchor == name else []  # a slug, or else Sphinx's word that it has no owner
    return list(dict.fromkeys([*(owner + each for each in (name, *others)), *module]))


def short_forms(name: str) -> Iterator[str]:
    """`pathlib.Path.exists` is also called `Path.exists` and `exists`."""
    while len(name) <= _LONGEST_SPELLING and re.fullmatch(_DOTTED, name) and (name := name.partition(".")[2]):
        yield name


def acronyms(text: str) -> Iterator[tuple[str, str]]:
    """`write-ahead log (WAL)` gives both spellings."""
    for match in _ACRONYM.finditer(text):
        before = list(_PART.finditer(text, max(0, match.start() - _LONGEST_SPELLING), match.start()))
        for count in range(len(match[1]), min(len(before), len(match[1]) + 2) + 1):
            run = before[-count:]
            kept = [word for word in run if word[0].lower() not in STOP_WORDS or count == len(match[1])]
            if "".join(word[0][0] for word in kept).upper() == match[1] and kept[0] is run[0]:
                yield " ".join(text[run[0].start() : run[-1].end()].split()), match[1]
                break


def _identifier(heading: str) -> str | None:
    """The name in a signature: `class a.B(x)`, `int f(void)`, `max_size (integer)`, `--force`."""
    code = _CODE_HEADING.match(heading)
    if code is None:
        first = _BRACKET.sub("", heading).rpartition(" ")[2]
        return first if identifiers(first) == [first] and len(heading.split()) <= 2 else None
    if option := _OPTION.match(code[1]):
        return option[0]
    if called := _CALLED.search(code[1]):
        return called[1]
    names = re.findall(_DOTTED, re.split(r"[:=]", code[1])[0])
    return names[-1] if names else None
