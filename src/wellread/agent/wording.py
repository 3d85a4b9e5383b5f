"""The terms, numbers and names by which a sentence is compared with a quote."""

import re
from dataclasses import dataclass

from wellread.text.language import CYRILLIC, ENGLISH, fixed_names, is_function_word
from wellread.text.terms import key_terms, terms, whole_term, words

_NUMBER = re.compile(r"(?<![A-Za-z_\d.])\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d)[., \u00a0\u202f](?=\d{3}(?!\d))")
_CODE_SPAN = re.compile(r"`+([^`]+)`+")
# Words that frame an answer and assert nothing.
_FRAMING = frozenset(
    terms(
        """according answer based context document documentation example following here like need provided
        simply text use using way yes"""
    )
)
_FOREIGN_FRAMING = "laut dokumentation según selon documentation согласно документации 根据文档"


@dataclass(frozen=True, slots=True)
class Wording:
    """Terms are stemmed as English. In other languages, a word's first few letters stand for its stem."""

    language: str = ENGLISH

    def held(self, text: str) -> set[str]:
        """Everything that a sentence may draw from this text."""
        found = set(terms(text))
        return found | self.numbers(text) | (set() if self.language == ENGLISH else self._rough(found))

    def asserted(self, sentence: str) -> set[str]:
        """The terms that carry its meaning."""
        if self.language == ENGLISH:
            return set(key_terms(sentence)) - _FRAMING
        kept = " ".join(word for word in words(sentence) if not (is_function_word(word) or word[0].isdigit()))
        # A rewording of Chinese or Japanese keeps the characters, and breaks up many of their pairs.
        characters = {term for term in terms(kept) if len(term) == 1 and not term.isascii()}
        return self._rough({*key_terms(kept), *characters} - _FRAMING) - self._rough(
            set(terms(_FOREIGN_FRAMING))
        )

    def literals(self, sentence: str) -> set[str]:
        """What may not be paraphrased: numbers, names, and anything set as code."""
        phrases = [*_CODE_SPAN.findall(sentence), *fixed_names(sentence, self.language)]
        parts = (part for phrase in phrases for word in words(phrase) for part in word.split("."))
        return {whole_term(part) for part in parts if part[:1].isalpha()} | self.numbers(sentence)

    def numbers(self, text: str) -> set[str]:
        if self.language == ENGLISH:
            return {re.sub(r",(?=\d{3}\b)", "", number) for number in _NUMBER.findall(text)}
        return {number.replace(",", ".") for number in _NUMBER.findall(_THOUSANDS.sub("", text))}

    def _rough(self, found: set[str]) -> set[str]:
        letters = 4 if self.language == CYRILLIC else 5  # Slavic endings start sooner
        return {term[:letters] if term.isalpha() else term for term in found}
