"""The model that points to the words in a text that answer a question, or says that none do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.once import once
from wellread.encoders.protocols import Vectors
from wellread.encoders.runtime import Runtime
from wellread.encoders.tokenizer import Tokenizer, Tokens
from wellread.hub import ModelFiles

LONGEST_SPAN = 30  # tokens


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    logit: float
    """Above 0, it more likely is the answer than that the text has none."""


class Reader(Protocol):
    """Reads English. Safe to call from several threads; loads on first use."""

    def read(self, question: str, texts: Sequence[str]) -> list[Span]:
        """The likeliest answer in each text."""


class OnnxReader:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        files = ModelFiles(settings.reader, settings.cache, observer)
        self._tokenizer = once(lambda: Tokenizer(files))
        self._runtime = once(lambda: Runtime(files, "spans", settings, observer))

    def read(self, question: str, texts: Sequence[str]) -> list[Span]:
        if not texts:
            return []
        tokenizer = self._tokenizer()
        pairs = [tokenizer.encode(question, text) for text in texts]

        def to_window(logits: Vectors) -> Vectors:
            return np.pad(logits, ((0, 0), (0, tokenizer.window - logits.shape[1]), (0, 0)))

        logits = self._runtime().run(pairs, to_window)
        return [self._best(pair, its) for pair, its in zip(pairs, logits, strict=True)]

    def _best(self, pair: Tokens, logits: Vectors) -> Span:
        """The first token stands for "no answer". The text follows the last separator but one."""
        ids = list(pair.ids)
        first = max(at for at, token in enumerate(ids[:-1]) if token == ids[-1]) + 1
        starts, ends = logits[first : len(ids) - 1].T
        if not len(starts):
            return Span("", float("-inf"))
        lengths = np.arange(len(ends)) - np.arange(len(starts))[:, None]
        scores = np.where((lengths >= 0) & (lengths < LONGEST_SPAN), starts[:, None] + ends, -np.inf)
        start, end = np.unravel_index(scores.argmax(), scores.shape)
        text = self._tokenizer().decode(ids[first + start : first + end + 1])
        return Span(text.strip(), float(scores[start, end] - logits[0].sum()))


def open_reader(settings: Settings, observer: Observer) -> Reader | None:
    """Nothing is downloaded or loaded until it is used."""
    return None if settings.reader == "none" else OnnxReader(settings, observer)
