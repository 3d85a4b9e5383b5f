"""What requests of every kind share: the courtesies around them, and numbers as words."""

import re

from wellread.core.errors import WrongArguments

_SMALL = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: at for at, word in enumerate(_SMALL.split())} | {
    word: 10 * at for at, word in enumerate(_TENS.split(), 2)
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
NUMERAL = r"(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3}(?!\d))?"

_COURTESY = r"^(?:(?:hi|hello|hey|ok|okay|so|please|(?:can|could|would) you|tell me|do you know)[,!]? )+"
_THANKS = (" please", " thanks", " thank you", " for me")
_OPENER = r"(?i)^(?:what(?:'?s| is| are| was)|how much is|calculate|compute|work out|evaluate):? "


class NotUnderstood(WrongArguments):
    """The words are not a request of this kind at all, as opposed to one that has no answer."""


def tidied(text: str, longest: int) -> str:
    """One line, without courtesies or closing punctuation."""
    if len(text) > longest:
        raise NotUnderstood(f"The request has {len(text):,} characters: keep it under {longest:,}.")
    text = " ".join(text.replace("’", "'").replace("−", "-").split()).rstrip("?.= ")
    text = re.sub(_COURTESY, "", text, flags=re.IGNORECASE)
    while (bare := text.rstrip("!")).lower().endswith(_THANKS):
        thanks = next(words for words in _THANKS if bare.lower().endswith(words))
        text = bare[: -len(thanks)].rstrip("?.,= ")
    return bare if bare[-1:].isalpha() else text  # after a number, "!" is a factorial


def without_opener(text: str) -> str:
    return re.sub(_OPENER, "", text)


def quoted(text: str) -> str:
    """For an error, which is one short line."""
    return repr(text if len(text) <= 60 else text[:59] + "…")
