"""A text with only what a small English embedder makes use of."""

import re
import string

GIST = "gist 1"  # part of the embedder's name: change it with the rules, and libraries embed again

_FENCED = re.compile(r"^[ \t]*```.*?^[ \t]*```", re.MULTILINE | re.DOTALL)
_WORD_IN_CODE = re.compile(r"[^\s!-/:-@\[-^`{-~]+")
_UNPUNCTUATED = str.maketrans(dict.fromkeys(string.punctuation + "‘’“”–—…→›", " "))


def gist(text: str) -> str:
    """The words without punctuation or markup, and each word of a code block only once.

    In documentation that is two fifths fewer tokens, and search by vector is no worse for it;
    benchmarks/gist.py measures both. Keyword search and the reranker still read every character.
    """
    once = _FENCED.sub(lambda code: " ".join(dict.fromkeys(_WORD_IN_CODE.findall(code[0]))), text)
    return " ".join(once.translate(_UNPUNCTUATED).split())
