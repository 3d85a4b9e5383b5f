"""Cuts what was read into parts, each as much as a model is given to write from at once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wellread.agent.excerpts import Excerpt, excerpts, joined
from wellread.agent.pieces.examples import as_example
from wellread.core.answers import Evidence

PART_WORDS = 130  # given more, SmolLM2-1.7B leaves out the end
FEWEST_WORDS = 3  # of a sentence that is not in a list
MOST_EXAMPLES = 2  # in a part

_WIDEST_GAP = 3  # characters between passages that follow each other
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]{1,2}")
_ENDED = re.compile(r"[.:!?。！？：।؟][\"'”’)*_`]*$")
_MARKUP = re.compile(r"^(?:!!!|\?\?\?|===|:::|#|>)|\{\{|\{%|</?(?:div|span|img|a|br|p|details|summary)\b")
_POINTER = re.compile(
    r"^\W*(?:(?:for (?:more|further|details|a (?:full|complete))|to learn more)\b.*\b(?:see|refer|check|read)"
    r"|(?:please |also )?(?:see|refer to|check out|learn more|read more))\b"
    r"|\b(?:this|next|previous|following) (?:section|chapter|page|guide|document)s?\b"
    r"|\b(?:Section|Chapter|Table|Figure) \d|^[_*]*\(.*\)[_*]*$",
    re.IGNORECASE,
)
_BEFORE_A_WARNING = re.compile(r"^>\s*(?=\W*(?:warning|caution|danger|important)\b)", re.IGNORECASE)
_HIGHLIGHT = re.compile(r"`#!\w+ ")
_CALLOUT = re.compile(r"#\s*\(\d+\)!?\s*$", re.MULTILINE)


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """Sentences and examples that stand together in one section of a source, in their order."""

    excerpts: tuple[Excerpt, ...]
    order: int
    """How many parts of its section come before it."""

    @property
    def evidence(self) -> Evidence:
        return self.excerpts[0].evidence

    @property
    def page(self) -> str:
        return page_of(self.evidence)

    @property
    def start(self) -> int:
        """In its document."""
        return _start(self.evidence) + self.excerpts[0].start

    @property
    def sentences(self) -> list[Excerpt]:
        return [each for each in self.excerpts if each.kind == "sentence"]

    @property
    def examples(self) -> list[Excerpt]:
        return [each for each in self.excerpts if each.kind == "code"]

    @property
    def prose(self) -> str:
        return joined(self.sentences)

    @property
    def words(self) -> int:
        return count_words(self.prose)


def page_of(item: Evidence) -> str:
    return item.uri if item.record_id else item.uri.partition("#")[0]


def count_words(text: str) -> int:
    """Two characters make a word, in a script that has no spaces."""
    return sum(any(map(str.isalnum, each)) for each in _UNSPACED.sub(" x ", text).split())


def parts_of(passages: Iterable[Evidence]) -> list[Part]:
    sections: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for item in passages:
        sections[item.place].append(item)
    parts = []
    for its in sections.values():
        runs = [run for whole in _stitched(its) for run in _runs(_usable(excerpts(whole)))]
        parts += [Part(tuple(run), order) for order, run in enumerate(runs)]
    return [each for each in parts if each.sentences]


def _start(item: Evidence) -> int:
    return item.pin.start if item.pin else 0


def _stitched(passages: Sequence[Evidence]) -> list[Evidence]:
    """Passages that follow each other become one, so that an example which they split is whole again."""
    wholes: list[Evidence] = []
    for item in sorted({each.pin or each.markdown: each for each in passages}.values(), key=_start):
        last = wholes[-1] if wholes else None
        if (
            not (last and last.pin and item.pin)
            or (last.pin.version, last.page)
            != (
                item.pin.version,
                item.page,
            )
            or (gap := item.pin.start - last.pin.end) > _WIDEST_GAP
        ):
            wholes.append(item)
        elif item.pin.end > last.pin.end:
            # Each half of a split example has a fence that its document does not.
            first = last.markdown[: last.lead + last.pin.end - last.pin.start]
            rest = "\n" * gap + item.markdown[item.lead + max(0, -gap) :]
            pin, text = replace(last.pin, end=item.pin.end), f"{last.text}\n{item.text}"
            wholes[-1] = replace(last, markdown=first + rest, text=text, pin=pin)
    return wholes


def _usable(found: Sequence[Excerpt]) -> Iterator[Excerpt]:
    """Tables, links to elsewhere and the notes on an example's lines make no sense in another text."""
    is_callout = False
    for each in found:
        if each.kind == "code":
            is_callout = bool(_CALLOUT.search(each.text))
            yield from filter(None, [as_example(each)])
            continue
        line = each.evidence.markdown[: each.start + 2].rpartition("\n")[2]
        is_callout = is_callout and (line[:1].isdigit() or line[:1].isspace())
        bare = replace(each, text=_BEFORE_A_WARNING.sub("", _HIGHLIGHT.sub("`", each.text)))
        if each.kind == "sentence" and not is_callout and _is_prose(bare):
            yield bare


def _is_prose(sentence: Excerpt) -> bool:
    text = sentence.text
    if _MARKUP.search(text) or _POINTER.search(text) or count_words(text) < FEWEST_WORDS:
        return False
    is_link = re.fullmatch(r"\S+ +\W*\[.*[)\]]\W*", sentence.evidence.markdown[sentence.start : sentence.end])
    return (
        not is_link if sentence.is_item else bool(_ENDED.search(text)) or count_words(text) > 3 * FEWEST_WORDS
    )


def _runs(usable: Iterable[Excerpt]) -> Iterator[list[Excerpt]]:
    """A part ends with a paragraph, unless that is very long, and keeps the example that follows it."""
    run: list[Excerpt] = []
    for each in usable:
        if each.kind == "code":
            has_room = sum(one.kind == "code" for one in run) < MOST_EXAMPLES
            run += [each] if has_room and not (run and run[-1].kind == "code") else []
            continue
        words = sum(count_words(one.text) for one in run if one.kind == "sentence")
        is_break = run and not (each.follows(run[-1]) or each.is_item or run[-1].text.endswith(":"))
        if words >= (PART_WORDS if is_break else 1.5 * PART_WORDS):
            yield run
            run = []
        run.append(each)
    if run:
        yield run
