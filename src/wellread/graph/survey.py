"""Works out from a whole library which phrases are concepts, and which passages touch each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wellread.core.documents import Link
from wellread.store.nodes import Placed
from wellread.text import concepts
from wellread.text.concepts import key
from wellread.text.names import identifiers
from wellread.text.places import linked_places

_LOWER_CASE = re.compile(r"(?<![\w`.])[a-z]+(?![\w`(])")
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Spot:
    """A passage. Its `label` does not depend on when it was stored, as its id does."""

    label: str
    document: str
    title: str
    uri: str
    heading: str
    defines: frozenset[str]
    about: frozenset[str]
    """What its section defines, or failing that its document."""
    mentions: frozenset[str]
    links: frozenset[int]
    """Places in `Survey.spots`."""


@dataclass(frozen=True, slots=True)
class Survey:
    spots: Sequence[Spot]
    """In the order of their documents' URIs."""
    names: Mapping[str, str]
    """Each concept's commonest spelling, by its key."""
    aliases: Mapping[str, tuple[str, str]]
    """By its key, the spelling of each other name and the key of the concept that it stands for."""


def survey(passages: Iterable[Placed], links: Mapping[int, Sequence[Link]]) -> Survey:
    ordered = sorted(passages, key=lambda passage: (passage.node.uri, passage.node.id))
    vocabulary = _Vocabulary()
    for passage in ordered:
        vocabulary.read(passage)
    names, aliases = vocabulary.settle()
    meant = {spelling: spelling for spelling in names} | {alias: to for alias, (_, to) in aliases.items()}
    mentionable = meant.keys() - vocabulary.everyday()
    at = {place: position for position, passage in enumerate(ordered) for place in passage.places}

    spots: list[Spot] = []
    subjects: dict[int | str, frozenset[str]] = {}
    numbers: Counter[str] = Counter()
    for position, passage in enumerate(ordered):
        node = passage.node
        numbers[node.uri] += 1
        defines = frozenset(meant[spelling] for spelling in map(key, passage.defines) if spelling in meant)
        spelt_out = {key(name) for name, _ in concepts.acronyms(node.text)} & names.keys()
        about = subjects.setdefault(passage.section, defines) or subjects.setdefault(node.uri, defines)
        subjects.setdefault(node.uri, defines)
        spans = concepts.spans(node.text, capitalised=True)
        said = concepts.longest(spans.keys() & mentionable) | (
            concepts.code_names(node.text).keys() & meant.keys()
        )
        ends = (
            next((at[place] for place in linked_places(node.uri, link.target) if place in at), position)
            for link in links.get(node.id, ())
        )
        spots.append(
            Spot(
                label=f"{node.uri} {numbers[node.uri]}",
                document=node.uri,
                title=node.title,
                uri=node.section_uri,
                heading=" > ".join(node.headings),
                defines=defines | spelt_out,
                about=about,
                mentions=frozenset(meant[spelling] for spelling in said),
                links=frozenset(ends) - {position},
            )
        )
    return Survey(spots, names, aliases)


@dataclass(slots=True)
class _Vocabulary:
    defined: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    phrases: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    meanings: dict[str, set[tuple[str, str]]] = field(default_factory=lambda: defaultdict(set))
    lower_case: Counter[str] = field(default_factory=Counter)

    def read(self, passage: Placed) -> None:
        node = passage.node
        prose = _CODE_BLOCK.sub("", node.text)
        self.lower_case.update(set(_LOWER_CASE.findall(prose)))
        for phrase in node.phrases:
            if _stands_as_a_name(phrase, prose):
                self.phrases[key(phrase)][phrase] += 1
        titles = [name for name in node.document_names if name in passage.defines]
        # A heading in plain words, such as "Examples", is a concept only if it is also used as a name.
        signatures = [name for name in passage.defines if name not in titles and " " not in name]
        for name in [*titles[:1], *(name for name in signatures if not name.istitle())]:
            self.defined[key(name)][name] += 1
            for alias in concepts.short_forms(name):
                self.meanings[key(alias)].add((alias, key(name)))
        for alias in titles[1:]:
            self.meanings[key(alias)].add((alias, key(titles[0])))
        for name, acronym in concepts.acronyms(node.text):
            self.defined[key(name)][name] += 1
            self.meanings[key(acronym)].add((acronym, key(name)))

    def everyday(self) -> set[str]:
        """The words that are mostly in lower case."""
        return {
            word
            for word, count in self.lower_case.items()
            if count >= self.phrases.get(word, Counter()).total()
        }

    def settle(self) -> tuple[dict[str, str], dict[str, tuple[str, str]]]:
        """A concept is defined, or is a phrase in two passages. An alias has just one meaning."""
        everyday = self.everyday()
        aliases = {
            alias: min(meanings)
            for alias, meanings in self.meanings.items()
            if len({to for _, to in meanings}) == 1 and alias not in self.defined and alias not in everyday
        }
        used = {
            phrase: spellings
            for phrase, spellings in self.phrases.items()
            if spellings.total() > 1 and phrase not in everyday and phrase not in aliases and len(phrase) > 1
        }
        spelled = (used | self.defined).items()
        return {
            name: min(counts, key=lambda each: (-counts[each], each)) for name, counts in spelled if name
        }, aliases


def _stands_as_a_name(phrase: str, prose: str) -> bool:
    """Any word has a capital where a sentence opens, and an example's variables name nothing."""
    if identifiers(phrase) == [phrase]:
        return phrase in prose
    befores = prose.split(f" {phrase}")[:-1]
    return phrase[0].isupper() and any(text[-1:].isalnum() or text.endswith(",") for text in befores)
