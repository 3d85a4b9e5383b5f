"""The terms by which text is indexed and searched. Queries and passages go through the same rules."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain, groupby

import tantivy

_CJK = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"  # and Thai, which has no spaces
_LETTER = rf"(?:[^\W{_CJK}]|[\u0900-\u0dff])"  # Indic vowel signs are not \w
_WORD = re.compile(rf"[{_CJK}]+|{_LETTER}++(?:[.\-]{_LETTER}++)*+(?:\+\+|#(?!\w))?")
_UNSPACED = re.compile(f"[{_CJK}]")
_POSSESSIVE = re.compile(r"['’]s\b")
_HUMPS = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKED = str.maketrans("łøđħı", "lodhi")  # Unicode does not take these apart
_OPERATOR = re.compile(r"(?<![^\s`\"(])[-+*/%<>=!&|^~:?@]{2,3}(?=[\s`\"),?]|$)")
_LONGEST_TERM = 80

STOP_WORDS = frozenset(
    """a about also am an and any are as at be been being but by can could did do does doing for from had
    has have he her his how i if in into is it its me my of on or our s she should so some such t than that
    the their them then there these they this those to us was we were what when where which who whom whose
    why will with would you your""".split()  # noqa: SIM905
)


def terms(text: str) -> list[str]:
    """Each word's stem. An identifier also gives its parts, `OAuth2` also OAuth, and CJK gives pairs."""
    return [term for word in words(text) for term in _terms_of(word)]


def key_terms(text: str) -> list[str]:
    """The distinct terms of the words that carry meaning."""
    kept = (word for word in words(text) if not is_stop_word(word))
    return list(dict.fromkeys(term for word in kept for term in _terms_of(word, query=True)))


def operators(text: str) -> list[str]:
    """Punctuation that stands as a word of its own, such as `:=` and `->`. Each once."""
    return list(dict.fromkeys(_OPERATOR.findall(text)))


def phrase_terms(text: str) -> list[tuple[str, ...]]:
    """The runs of terms that stand together in any text with this phrase. A CJK run is one by itself."""
    said = words(text)
    if len(said) == 1 and not _UNSPACED.match(said[0]):
        return [(whole_term(said[0]),)]
    runs: list[tuple[str, ...]] = []
    for unspaced, run in groupby(said, lambda word: bool(_UNSPACED.match(word))):
        parts = [_parts_and_rest(word)[0] for word in run]
        runs += parts if unspaced else [tuple(chain.from_iterable(parts))]
    return [run for run in runs if run]


def terms_in_order(text: str) -> tuple[list[str], list[str]]:
    """`terms`, parted into the run in which phrases are sought and the rest, such as `write-ahead` whole."""
    parted = [_parts_and_rest(word) for word in words(text)]
    return [term for run, _ in parted for term in run], [term for _, rest in parted for term in rest]


def whole_term(word: str) -> str:
    """The one term that matches a word only where it stands whole."""
    return _terms_of(word)[0]


def words(text: str) -> list[str]:
    return _WORD.findall(_POSSESSIVE.sub("", unicodedata.normalize("NFKC", text)))


def folded(text: str) -> str:
    """Without case or accents."""
    text = text.casefold()
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text))).translate(
        _STROKED
    )


def is_stop_word(word: str) -> bool:
    """In capitals a word is meant literally, as SQL's `WITH` is."""
    return word.lower() in STOP_WORDS and not (word.isupper() and len(word) > 1)


@lru_cache(maxsize=2**16)
def _terms_of(word: str, query: bool = False) -> tuple[str, ...]:
    if _UNSPACED.match(word):
        pairs = tuple(word[at : at + 2] for at in range(len(word) - 1))
        return pairs if query and pairs else (*pairs, *word)
    dotted = word.split(".")
    unnumbered = [] if query or len(bare := word.rstrip("0123456789")) < 3 or not bare.isalpha() else [bare]
    return tuple(dict.fromkeys(_stem(form) for form in (word, *dotted, *_parts(word), *unnumbered)))


@lru_cache(maxsize=2**16)
def _parts_and_rest(word: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    run = _terms_of(word, query=True) if _UNSPACED.match(word) else tuple(map(_stem, _parts(word)))
    return run, tuple(term for term in _terms_of(word) if term not in run)


def _parts(word: str) -> list[str]:
    return [hump for part in re.split(r"[._\-]+", word) for hump in _HUMPS.split(part) if hump]


def _stem(word: str) -> str:
    word = folded(word[:_LONGEST_TERM])
    return _stemmer().analyze(word)[0] if word.isalpha() else word


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    return (
        tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).filter(tantivy.Filter.stemmer("english")).build()
    )
