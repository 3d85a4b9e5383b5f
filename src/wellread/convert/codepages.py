"""Guessing the encoding of text that is not Unicode.

A statistical detector needs a page or so, and turns a lone "café" or "Москва" into Chinese. So the
common encodings are first tried against what their languages look like.
"""

import re
from itertools import pairwise

_WESTERN = "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüªº ãõáàâçéêíóôúªº àèéìòóùíúïüç åæøéèó åäöéšž áéíóúýðþæö"
_CENTRAL = "áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž ąćęłńóśźż áéíóöőúüű ăâîşţ čćđšž"
# The accented letters of each language that an encoding is used for, likeliest encoding first.
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "iso8859-2": _CENTRAL,
    "cp1254": "çğıöşüâîi̇",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž",
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
_PUNCTUATION = "\xa0\xad‘’‚“”„«»–—…•·´"
_SIGNS = "€£¥¢§©®™°±²³µ¼½¾×÷¡¿†‰"
_WORD = re.compile(rf"[^\x00-@\[-`{{-\x7f{_PUNCTUATION}]+")
_ODD_WORDS = 0.1  # the share of accented words that may be foreign to an encoding's languages
_LOAN_WORDS = 0.02  # the same for one language
_ENOUGH_WORDS = 8  # fewer may fit one language by chance
_SAMPLE_WORDS = 300

# Each of these keeps its punctuation and everyday characters in a block of their own. Where blocks
# overlap, the narrower comes first.
_EVERYDAY_CHARACTERS = {
    "cp932": re.compile(rb"[\x81-\x83\x88-\x98]."),
    "cp949": re.compile(rb"[\xa1\xa3\xb0-\xc8][\xa1-\xfe]"),
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"),
    "euc_jp": re.compile(rb"[\xa1\xa3-\xa5\xb0-\xcf][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1\xa4-\xc6]."),
}
_DOUBLE_BYTE = re.compile(rb"[\x81-\xfe].", re.DOTALL)
_EVERYDAY_SHARE = 0.9

# These letters make up about three quarters of their languages' text, and under half of mojibake.
_FREQUENT_LETTERS = {
    "cp1251": "оеаинтсрвлкмі",
    "koi8-r": "оеаинтсрвлкм",
    "cp866": "оеаинтсрвлкм",
    "cp1253": "αάοόιίεέτσςνηρκ",
    "cp1255": "יוהלמםארתבש",
    "cp1256": "الیيمونربتهع",
    "cp874": "านรอกเงมยลวดทสัี่้",
}
_FREQUENT_SHARE = 0.6
_CAPITAL_WEIGHT = 0.8  # real text is mostly lower case
_MOSTLY_ASCII = 0.9


def guess_encoding(sample: bytes) -> str | None:
    """From whole lines that hold something other than ASCII."""
    return _latin(sample) or _double_byte(sample) or _other_alphabet(sample) or _detected(sample)


def _latin(sample: bytes) -> str | None:
    """The encoding in which accented words are spelt as in some language."""
    word_by_word = None  # fits a list of names from many countries, but also Turkish read as Icelandic
    for encoding, alphabets in _ALPHABETS.items():
        words = [word for word in _WORD.findall(sample.decode(encoding, "replace")) if not word.isascii()]
        del words[_SAMPLE_WORDS:]
        letters = [set(alphabet) for alphabet in alphabets.split()]
        if len(words) >= _ENOUGH_WORDS and any(_fits(words, [one], _LOAN_WORDS) for one in letters):
            return encoding
        if not word_by_word and _fits(words, letters, _ODD_WORDS):
            word_by_word = encoding
            if len(words) < _ENOUGH_WORDS:
                break
    return word_by_word


def _fits(words: list[str], alphabets: list[set[str]], exceptions: float) -> bool:
    return sum(not _is_spelt_with(word, alphabets) for word in words) <= exceptions * len(words)


def _is_spelt_with(word: str, alphabets: list[set[str]]) -> bool:
    bare = word.strip(_SIGNS)
    accented = [letter for letter in bare.lower() if not letter.isascii()]
    if len(word) - len(bare) > 2 or len(accented) == len(bare) > 2:
        return False
    if any(a.islower() and b.isupper() and not (a + b).isascii() for a, b in pairwise(bare)):
        return False
    return any(alphabet.issuperset(accented) for alphabet in alphabets)


def _double_byte(sample: bytes) -> str | None:
    pairs = _DOUBLE_BYTE.findall(sample)
    for encoding, everyday in _EVERYDAY_CHARACTERS.items():
        is_usual = sum(bool(everyday.match(pair)) for pair in pairs) >= _EVERYDAY_SHARE * len(pairs)
        if is_usual and "\ufffd" not in sample.decode(encoding, "replace"):
            return encoding
    return None


def _other_alphabet(sample: bytes) -> str | None:
    def share(encoding: str) -> float:
        letters = [letter for letter in sample.decode(encoding, "replace") if not letter.isascii()]
        frequent = [letter for letter in letters if letter.lower() in _FREQUENT_LETTERS[encoding]]
        return sum(_CAPITAL_WEIGHT if letter.isupper() else 1 for letter in frequent) / len(letters)

    best = max(_FREQUENT_LETTERS, key=share)
    return best if share(best) >= _FREQUENT_SHARE else None


def _detected(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    if best := from_bytes(sample, cp_exclusion=["utf_16", "utf_16_be", "utf_16_le"]).best():
        return best.encoding
    return "cp1252" if len(sample.decode("ascii", "ignore")) > _MOSTLY_ASCII * len(sample) else None
