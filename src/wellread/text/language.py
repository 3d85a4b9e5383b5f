"""Tells English from other languages, by alphabet and by the commonest words."""

import re
import string

from wellread.text.terms import STOP_WORDS

_ENGLISH = STOP_WORDS - {"a", "also", "am", "an", "as", "do", "i", "in", "me", "s", "so", "t", "was", "will"}
# None of these is a word of English or common in code. One line each: German, Dutch, the Nordic languages,
# French, Spanish, Portuguese, Italian, Polish and Czech, then Finnish, Turkish, Romanian and Indonesian.
_COMMON = frozenset(
    """der das dem den des ein eine einen einem einer und oder ist sind wird werden nicht mit von zu zum zur
    auf aus bei nach im ich sie wir es sich kann muss darf soll gibt wenn nur auch noch kein keine mein meine
    het een van voor niet zijn op aan ik wordt worden moet ook naar
    och og att det ett som inte ikke jag jeg til av af har skal
    le la les un une de du et est sont dans sur avec pas ne je il elle nous vous au aux ce cette qui que
    el los las una unos por para con del al su sus se lo en hay puedo puede debe cada mi
    um uma da dos na nas em ao eu posso pode deve
    gli di della delle dei che nel nella sono ogni
    nie jest czy od po ze za jsou pro
    ja ei ovat tai bir ve bu ile cu pe este yang dan ini itu untuk dengan tidak dari""".split()  # noqa: SIM905
)
_ASKING = frozenset(
    """wie wer wann warum wo welche welcher welches welchen wieviel hoe waarom wanneer welke waar hur vad
    varför hvordan hvad hva hvorfor quel quelle quels quelles combien pourquoi quand où qué cómo cuál cuáles
    cuándo cuánto cuánta cuántos cuántas dónde quién como qual quais quando quanto quantos onde quale quanti
    perché jak ile kiedy gdzie dlaczego miten mikä nasıl nedir apa bagaimana berapa""".split()  # noqa: SIM905
)
_EDGES = string.punctuation.replace("_", "").replace("-", "") + "¿¡«»„“”‘’"
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
# Chinese, Japanese and Thai have no spaces, and about two characters to a word.
_OTHER_WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}|[\u0370-\u0dff\u0e80-\u11ff\uac00-\ud7af]{2,}"
)
_SAMPLE = 1200  # characters
_LEAST_SHARE = 0.1  # of the words; in prose the share is 0.3 or more, and in English near 0


def is_english(text: str) -> bool:
    """True unless there are clear signs of another language: code, names and a few keywords have none."""
    text = text[:_SAMPLE]
    words = [word.strip(_EDGES) for word in text.split()]
    # Past the first, a capitalised word may be part of a name, such as "Les Misérables".
    common = [word.lower() for word in words[:1]] + [word for word in words[1:] if word.islower()]
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(map(_foreignness, common))
    if not text.isascii():
        foreign += 2 * len(_OTHER_WORD.findall(text)) + 2 * text.count("¿")
    return foreign < max(2, 2 * english + 1, _LEAST_SHARE * len(words))


def _foreignness(word: str) -> int:
    if word in _ASKING:
        return 2
    return word in _COMMON or (not word.isascii() and bool(_LATIN_WORD.fullmatch(word)))
