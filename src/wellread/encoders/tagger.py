"""The model that picks out people's names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wellread.core.errors import ModelError
from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import read_config
from wellread.encoders.once import once
from wellread.encoders.protocols import Vectors
from wellread.encoders.runtime import Runtime
from wellread.encoders.tokenizer import Tokens
from wellread.encoders.wordpiece import WORD, WordPiece
from wellread.hub import ModelFiles

WINDOW = 192  # tokens; the model was trained on single sentences
MARGIN = 12  # words that a window shares with the next, so that none is judged without its neighbours

_PERSON = re.compile(r"(?:[BIESLU]-)?PER(?:SON)?", re.IGNORECASE)
_CODE = re.compile(r"[=_{}`<>]|\w[(\[]|://")
_LOWER = r"\w(?:[^A-Z\n]|\bI\b)*+"
_TYPED = re.compile(rf"^(?:(?:Question|Request|User|Topic): ({_LOWER})|({_LOWER})(?<=\?))$", re.MULTILINE)
_OPENERS = frozenset('.!?:#*->|"“([')


@dataclass(frozen=True, slots=True)
class Tagged:
    """A word, or a mark of punctuation."""

    start: int
    end: int
    person: float
    """The chance that it is part of a person's name."""
    named: float
    """The chance that it is part of any name."""
    is_everyday: bool = False


class Tagger(Protocol):
    """Safe to call from several threads; loads on first use."""

    def load(self) -> None: ...

    def tag(self, texts: Sequence[str]) -> list[list[Tagged]]:
        """The words of each text, of any length. It may give none for a text that plainly has no name."""


@dataclass(frozen=True, slots=True)
class _Model:
    vocabulary: WordPiece
    runtime: Runtime
    person: list[int]
    nothing: list[int]


class OnnxTagger:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        self._model = once(lambda: _load(settings, observer))

    def load(self) -> None:
        self._model()

    def tag(self, texts: Sequence[str]) -> list[list[Tagged]]:
        model = self._model()
        vocabulary = model.vocabulary
        words = [list(WORD.finditer(text)) for text in texts]
        spelt = [
            [vocabulary.spell(word) for word in _as_read(text, its, vocabulary)]
            for text, its in zip(texts, words, strict=True)
        ]
        windows = [(n, window) for n, its in enumerate(spelt) for window in _windows(its)]
        tagged: list[list[Tagged]] = [[] for _ in texts]
        if not windows:
            return tagged

        def tokens(pieces: Sequence[list[int]]) -> Tokens:
            ids = [vocabulary.first, *(each for word in pieces for each in word), vocabulary.last]
            return Tokens(ids, [0] * len(ids))

        def chances(logits: Vectors) -> Vectors:
            odds = np.exp(logits - logits.max(axis=2, keepdims=True))
            odds /= odds.sum(axis=2, keepdims=True)
            both = np.stack([odds[..., model.person].sum(2), 1 - odds[..., model.nothing].sum(2)], axis=2)
            return np.pad(both, ((0, 0), (0, WINDOW + 2 - logits.shape[1]), (0, 0)))

        rows = model.runtime.run(
            [tokens(spelt[n][read.start : read.stop]) for n, (read, _) in windows], chances
        )
        for (n, (read, judged)), row in zip(windows, rows, strict=True):
            token = 1
            for at in read:
                if at in judged:
                    word, (person, named) = words[n][at], row[token].tolist()
                    tagged[n].append(Tagged(*word.span(), person, named, vocabulary.is_everyday(word[0])))
                token += len(spelt[n][at])
        return tagged


def open_tagger(settings: Settings, observer: Observer) -> Tagger | None:
    """Nothing is downloaded or loaded until it is used."""
    return None if settings.names_model == "none" else OnnxTagger(settings, observer)


def _load(settings: Settings, observer: Observer) -> _Model:
    files = ModelFiles(settings.names_model, settings.cache, observer)
    labels = {int(n): str(label) for n, label in (read_config(files).get("id2label") or {}).items()}
    if not (person := [n for n, label in labels.items() if _PERSON.fullmatch(label)]):
        raise ModelError(f"{files.name} has no label for people; choose a model that recognises names.")
    nothing = [n for n, label in labels.items() if label == "O"]
    return _Model(WordPiece(files), Runtime(files, "tags", settings, observer), person, nothing)


def _as_read(text: str, found: Sequence[re.Match[str]], vocabulary: WordPiece) -> list[str]:
    """A cased model goes by capitals, so prose without them gets some. Text with none to go by is skipped."""
    words = [each[0] for each in found]
    if not vocabulary.is_cased:
        return words
    words = _unshouted(words, vocabulary)
    for start, end in _without_case(text):
        for at in (at for at, each in enumerate(found) if start <= each.start() < end):
            words[at] = words[at].lower() if vocabulary.is_everyday(words[at]) else words[at].capitalize()
    for before, word in zip([".", *words], words, strict=False):
        if (
            word[0].isupper()
            and not word.isupper()
            and not (before in _OPENERS and vocabulary.is_everyday(word))
        ):
            return words
    return []


def _without_case(text: str) -> list[tuple[int, int]]:
    """All of it, or the lines that someone typed so, which a prompt sets among others and after a label."""
    if text.islower() or text.isupper():
        spans = [(0, len(text))]
    else:
        spans = [each.span(each.lastindex or 0) for each in _TYPED.finditer(text)]
    return [(a, b) for a, b in spans if " " in text[a:b].strip() and not _CODE.search(text, a, b)]


def _unshouted(words: list[str], vocabulary: WordPiece) -> list[str]:
    """The model takes JANE DOE for a company. One word in capitals is more often an acronym."""
    loud = [False, *(len(word) > 2 and word.isalpha() and word.isupper() for word in words), False]
    return [
        word.capitalize() if loud[at] and (loud[at - 1] or loud[at + 1]) else word
        for at, word in enumerate(words, 1)
    ]


def _windows(spelt: Sequence[list[int]]) -> Iterator[tuple[range, range]]:
    """The words that each window reads, and those of them that it judges."""
    start = judged = 0
    while judged < len(spelt):
        end, size = start, 0
        while end < len(spelt) and (size := size + len(spelt[end])) <= WINDOW:
            end += 1
        margin = 0 if end == len(spelt) else min(MARGIN, (end - start) // 4)
        yield range(start, end), range(judged, end - margin)
        start, judged = end - 2 * margin, max(judged, end - margin)
