"""Tells languages apart, roughly: by alphabet, and by the commonest words."""

import re
import string
from collections import Counter

from wellread.text.names import identifiers, named_in
from wellread.text.terms import STOP_WORDS

ENGLISH, GERMAN, CYRILLIC = "English", "German", "Cyrillic"

_ENGLISH = STOP_WORDS - {"a", "also", "am", "an", "as", "do", "i", "in", "me", "s", "so", "t", "was", "will"}
# Few of these occur in English or in code. Those after the bar open questions, and count double.
_COMMON = {
    GERMAN: """der die das dem den des ein eine einen einem einer und oder ist sind wird werden nicht mit
        von zu zum zur auf aus bei nach im um für ich sie wir es sich kann muss darf soll gibt wenn nur auch
        noch kein keine mein meine beim vom durch dass wurde haben | wie wer wann warum wo welche welcher
        welches welchen welchem wieviel""",
    "Dutch": """de het een en van voor niet zijn op aan ik wordt worden moet ook naar | hoe hoeveel waarom
        wanneer welke waar""",
    "Nordic": """och og att det en ett som inte ikke jag jeg til av af har skal på | hur vad hvordan hvad
        hva hvor""",
    "French": """le la les un une de des du en et est sont dans sur avec pas ne je il elle nous vous au aux
        ce cette qui que à | quel quelle quels quelles combien pourquoi quand où""",
    "Spanish": """el la los las un una de en es que por para con al su sus se lo y hay puedo puede debe
        cada mi | qué cómo cuál cuáles cuándo cuánto cuánta cuántos cuántas dónde quién""",
    "Portuguese": """um uma de da dos das na nas em ao que para por se eu posso pode deve é não | como qual
        quais quando quanto quantos onde""",
    "Italian": "il la le lo un una gli di della delle dei che con nel sono ogni è | quale quanti perché",
    "Polish or Czech": """nie jest czy się na od po ze za je jsou | jak jaki jaka ile kiedy gdzie dlaczego
        kolik""",
    CYRILLIC: """в на с по из к у о за для от до и или а но ли если что чтобы это я мы вы он она они мой мои
        его можно может нужно должен есть | как какой какая каким каков когда где кто почему сколько""",
    "Finnish": "ja ei ovat että | miten mikä kuinka",
    "Turkish": "bir bu ile için | nasıl nedir kaç",
    "Indonesian": "yang dan di itu untuk dengan tidak dari | apa bagaimana berapa",
}
_WEIGHTS = {
    language: {word: weight for weight, part in enumerate(words.split("|"), 1) for word in part.split()}
    for language, words in _COMMON.items()
}
_ANY_WEIGHT = {word: weight for weights in _WEIGHTS.values() for word, weight in weights.items()}
_NEGATIONS = {"nicht", "kein", "keine", "niet", "inte", "ikke", "ne", "pas", "não", "nie", "ei", "tidak"}
# A match is about a word: where there are no spaces, that is two characters.
_ALPHABETS = {
    "Chinese": re.compile("[\u3400-\u9fff]{1,2}"),
    "Japanese": re.compile("[\u3400-\u9fff]{0,2}[\u3040-\u30ff]{1,2}"),
    "Korean": re.compile("[\uac00-\ud7af]{2,}"),
    "Thai": re.compile("[\u0e00-\u0e7f]{2,4}"),
    CYRILLIC: re.compile("[\u0400-\u052f]{2,}"),
    "another alphabet": re.compile("[\u0370-\u03ff\u0530-\u0dff\u0e80-\u11ff]{2,}"),
}
_EDGES = string.punctuation.replace("_", "").replace("-", "") + "¿¡«»„“”"
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_SAMPLE = 1200  # characters
_LEAST_SHARE = 0.1  # of the words; in other languages' prose the share is about 0.4, and in English near 0


def language_of(text: str, default: str = ENGLISH) -> str:
    """`default` is for a text with no clear signs of any: code, a name or a few keywords."""
    text = text[:_SAMPLE]
    words = [word.strip(_EDGES) for word in text.split()]
    # Past the first, a capitalised word may be part of a name, such as "Les Misérables".
    common = Counter([word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()])
    # A short word that recurs is as likely a variable, such as `el`.
    latin = sum(_foreignness(word) * min(count, max(1, len(word) - 1)) for word, count in common.items())
    votes = {} if text.isascii() else {name: len(word.findall(text)) for name, word in _ALPHABETS.items()}
    english = sum(common[word] for word in _ENGLISH) + words[1:].count("was")  # German asks with it too
    needed = max(2 * english + 1, _LEAST_SHARE * len(words))
    if latin + 2 * text.count("¿") < max(2, needed) and max(votes.values(), default=0) < needed:
        return ENGLISH if english else default
    for name, weights in _WEIGHTS.items():
        votes[name] = votes.get(name, 0) + sum(weights.get(word, 0) for word in common)
    return max(votes, key=votes.__getitem__) if any(votes.values()) else "another language"


def is_english(text: str) -> bool:
    return language_of(text) == ENGLISH


def is_function_word(word: str) -> bool:
    """In some language other than English. A negation is not one, since it changes what is said."""
    return word.lower() in _ANY_WEIGHT and word.lower() not in _NEGATIONS


def without_function_words(query: str) -> str:
    """For keyword search, whose own stop words are English. An English query is left as it is."""
    if is_english(query):
        return query
    return " ".join(word for word in query.split() if not is_function_word(word.strip(_EDGES))) or query


def fixed_names(text: str, language: str, sought_in: str | None = None) -> list[str]:
    """The names that any mention would spell alike, in the text's own language or in `sought_in`.

    Other languages decline their names, German capitalises every noun, and Monday is not Montag.
    """
    is_translated = sought_in not in (None, language) and language not in _ALPHABETS
    if language == ENGLISH and not is_translated:
        return named_in(text)
    capitals_mislead = is_translated or language == GERMAN
    return [
        name
        for name in named_in(text)
        if identifiers(name) or (name.isascii() and not (capitals_mislead and _is_plain_noun(name)))
    ]


def names_to_find(question: str, passage: str) -> list[str]:
    """The names of a question that texts like this passage would have, were they about the same thing."""
    asking = language_of(question, language_of(passage))  # a few keywords are in the language of their hits
    return fixed_names(question, asking, language_of(passage, asking))


def _is_plain_noun(name: str) -> bool:
    """A compound, such as E-Mail, is what its last part is."""
    return name.rpartition("-")[2].istitle() and not any(map(str.isdigit, name))


def _foreignness(word: str) -> int:
    return _ANY_WEIGHT.get(word) or (not word.isascii() and bool(_LATIN_WORD.fullmatch(word)))
