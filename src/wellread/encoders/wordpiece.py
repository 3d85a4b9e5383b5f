"""BERT's vocabulary, read word by word, since the tokenizers library does not say where a token came from."""

import re
import unicodedata

from wellread.core.errors import ModelError
from wellread.hub import ModelFiles

_IDEOGRAPHS = "\u3400-\u9fff"
WORD = re.compile(rf"(?:[^\W_{_IDEOGRAPHS}]|[\u0300-\u036f])+|\S")
_LONGEST_WORD = 40  # characters


class WordPiece:
    def __init__(self, files: ModelFiles) -> None:
        path = files.fetch("vocab.txt")
        try:
            self._ids = {piece: n for n, piece in enumerate(path.read_text("utf-8").split("\n"))}
            self.first, self.last, self._unknown = (self._ids[f"[{name}]"] for name in ("CLS", "SEP", "UNK"))
        except (OSError, ValueError) as error:
            raise files.unloadable(path, error) from error
        except KeyError as error:
            raise ModelError(f"{files.name} has no token {error}; choose a BERT model.") from None
        self.is_cased = not files.read_json("tokenizer_config.json").get(
            "do_lower_case", "The" not in self._ids
        )

    def spell(self, word: str) -> list[int]:
        if len(word) > _LONGEST_WORD:
            return [self._unknown]
        word = unicodedata.normalize("NFC", word) if self.is_cased else _unaccented(word.lower())
        return self._pieces(word) or self._pieces(_unaccented(word)) or [self._unknown]

    def is_everyday(self, word: str) -> bool:
        """It is commoner in lower case than with a capital. The vocabulary is in order of frequency."""
        rarest = len(self._ids)
        return self._ids.get(word.lower(), rarest) < self._ids.get(word.capitalize(), rarest)

    def _pieces(self, word: str) -> list[int]:
        ids: list[int] = []
        while word:
            prefix = "##" if ids else ""
            length = next((n for n in range(len(word), 0, -1) if prefix + word[:n] in self._ids), 0)
            if not length:
                return []
            ids.append(self._ids[prefix + word[:length]])
            word = word[length:]
        return ids


def _unaccented(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", word) if not unicodedata.combining(each))
