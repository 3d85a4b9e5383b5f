"""An encoder's tokenizer, for text in which `[SEP]` is only text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wellread.encoders.layout import read_window
from wellread.hub import ModelFiles

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: Sequence[int]
    types: Sequence[int]


class Tokenizer:
    def __init__(self, files: ModelFiles) -> None:
        import tokenizers

        self.window = read_window(files)
        path = files.fetch("tokenizer.json")
        try:
            editable = tokenizers.Tokenizer.from_file(str(path))
            editable.padding = editable.truncation = None
            self._compiled = editable.compile()
        except Exception as error:  # the library has no exception type of its own
            raise files.unloadable(path, error) from error
        self._truncation = tokenizers.Truncation(self.window)
        # A Unigram vocabulary finds its `<s>` and `</s>` even when told to read them as text.
        self._stubborn = [
            token.content
            for number, token in self._compiled.added_tokens.items()
            if token.special and number in self._spell(token.content)
        ]

    def count(self, texts: Sequence[str], *, framed: bool = False) -> list[int]:
        """Lengths before truncation; `framed` includes the special tokens around a text."""
        encodings = self._compiled.encode_batch(
            [self._as_text(text) for text in texts], add_special_tokens=framed, encode_special_tokens=True
        )
        return [len(encoding) for encoding in encodings]

    def encode(self, *texts: str) -> Tokens:
        """One text, or a pair, cut to the window."""
        clean = [self._as_text(text) for text in texts]
        encoding = self._compiled.encode(
            clean if len(clean) > 1 else clean[0], encode_special_tokens=True, truncation=self._truncation
        )
        return Tokens(encoding.ids, encoding.type_ids)

    def decode(self, ids: Sequence[int]) -> str:
        return self._compiled.decode(list(ids))

    def _spell(self, text: str) -> list[int]:
        return self._compiled.encode(text, add_special_tokens=False, encode_special_tokens=True).ids

    def _as_text(self, text: str) -> str:
        for token in self._stubborn:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        # Undecodable arguments and file names hold lone surrogates, which UTF-8 cannot.
        return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
