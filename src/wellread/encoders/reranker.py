"""The cross-encoder that runs in this process."""

from collections.abc import Sequence

from wellread.core.errors import ModelError
from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import reads_only_english
from wellread.encoders.once import once
from wellread.encoders.protocols import Vectors
from wellread.encoders.runtime import Runtime
from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles
from wellread.text.language import is_english

_LEADING = 3  # a text in another language among the first few may well be the answer, and would be buried
_FOREIGN_SHARE = 0.25


class NoReranker:
    def suits(self, query: str, texts: Sequence[str]) -> bool:
        return False

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        return [0.0] * len(texts)


class OnnxReranker:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        self._files = files = ModelFiles(settings.reranker, settings.cache, observer)
        self._tokenizer = once(lambda: Tokenizer(files))
        self._runtime = once(lambda: Runtime(files, "logits", settings, observer))

    def suits(self, query: str, texts: Sequence[str]) -> bool:
        if not reads_only_english(self._files.name):
            return True
        foreign = [not is_english(text) for text in texts]
        return (
            is_english(query) and not any(foreign[:_LEADING]) and sum(foreign) <= _FOREIGN_SHARE * len(texts)
        )

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        tokenizer = self._tokenizer()
        logits = self._runtime().run([tokenizer.encode(query, text) for text in texts], _flatten)
        if logits.shape[1] > 2:
            raise ModelError(f"{self._files.name} gives no single relevance score; choose a cross-encoder.")
        # With two labels, the second is "relevant", and their difference is the same log-odds.
        return [float(row[-1] - row[:-1].sum()) for row in logits]


def _flatten(logits: Vectors) -> Vectors:
    return logits.reshape(len(logits), -1)
