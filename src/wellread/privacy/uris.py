"""URIs that spell out personal data, as a file named after someone does."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from wellread.core.privacy import PiiKind
from wellread.privacy.finder import Finder, by_pattern, values_in
from wellread.privacy.placeholders import placeholder
from wellread.privacy.recurrences import Recurrences

HIDDEN = "HIDDEN"

_URI = re.compile(r"(?P<origin>[a-z][a-z\d+]*://[^/?#\s]*)(?P<rest>\S*)")
_PART = re.compile(r"[^/?#]+")
_GAP = re.compile(r"[\W_]+")
_ENDING = re.compile(r"\.\w{1,5}$")


def is_uri(text: str) -> bool:
    return bool(_URI.fullmatch(text))


def names_in(texts: Iterable[str], finder: Finder) -> dict[str, PiiKind]:
    """The full names in those of the texts that are URIs."""
    parts = (part for text in texts if is_uri(text) for part in _PART.findall(halves(text)[1]))
    slugs = ("_".join(_GAP.split(_ENDING.sub("", unquote(part)))) for part in parts)
    found = values_in(finder.each(slug for slug in slugs if "_" in slug))
    return {name: kind for name, kind in found.items() if kind == "person"}


def hidden(uri: str, known: Recurrences, key: bytes) -> str:
    """A part that has any is replaced whole, in a way that `meant` can undo."""

    def shown(match: re.Match[str]) -> str:
        part = unquote(match[0])
        return placeholder(key, HIDDEN, match[0]) if by_pattern(part) or any(known.find(part)) else match[0]

    origin, rest = halves(uri)
    return origin + _PART.sub(shown, rest)


def meant(shown: str, uris: Sequence[str], key: bytes) -> str:
    """The one of these that it was made from, or failing that itself."""
    for spelling in (shown, shown.partition("#")[0]):
        wanted = _PART.findall(spelling)
        for uri in uris:
            parts = _PART.findall(uri)
            if len(parts) == len(wanted) and all(
                want == part or want == placeholder(key, HIDDEN, part)
                for want, part in zip(wanted, parts, strict=True)
            ):
                return uri
    return shown


def halves(uri: str) -> tuple[str, str]:
    """Up to the end of its host, and the rest."""
    match = _URI.fullmatch(uri)
    return (match["origin"], match["rest"]) if match else ("", uri)
