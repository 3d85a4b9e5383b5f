"""The cross-encoder for natural language inference that runs in this process."""

import re
from collections.abc import Sequence

import numpy as np

from wellread.core.errors import ModelError
from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import read_config
from wellread.encoders.once import once
from wellread.encoders.protocols import Inference
from wellread.encoders.runtime import Runtime
from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles
from wellread.text.language import is_english


class NoChecker:
    def suits(self, text: str) -> bool:
        return False

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        return [Inference(0.0, 0.0)] * len(pairs)


class OnnxChecker:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        files = ModelFiles(settings.checker, settings.cache, observer)
        self._columns = once(lambda: _columns(files))
        self._tokenizer = once(lambda: Tokenizer(files))
        self._runtime = once(lambda: Runtime(files, "logits", settings, observer))

    def suits(self, text: str) -> bool:
        return is_english(text)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        if not pairs:
            return []
        columns, tokenizer = self._columns(), self._tokenizer()
        encoded = [tokenizer.encode(*pair) for pair in pairs]
        logits = self._runtime().run(encoded, lambda batch: batch.reshape(len(batch), -1))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [Inference(*map(float, row[columns] / row.sum())) for row in odds]


def _columns(files: ModelFiles) -> list[int]:
    """Where entailment and contradiction are among its labels, which models order differently."""
    labels = read_config(files).get("id2label") or {}
    found = [
        int(column)
        for wanted in ("entail", "contradict")
        for column, label in labels.items()
        if re.match(wanted, str(label), re.IGNORECASE)
    ]
    if len(found) != 2:
        raise ModelError(
            f"{files.name} has no labels for entailment and contradiction; choose an NLI cross-encoder "
            "as the checker, or `none`."
        )
    return found
