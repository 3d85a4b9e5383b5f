"""Versions and translations of a manual: a crawl reads the one that it was pointed at."""

import re

from wellread.crawl.urls import folder_of, path_of, without_index

# Only codes that documentation is commonly translated into, since many two-letter folders are not languages.
_LANGUAGES = "ar|bg|bn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh"
_EDITION = re.compile(
    rf"(?:(?:v\d+|v?\d+(?:\.(?:\d+|x))+|latest|stable|current|next|(?:{_LANGUAGES})(?:[-_][a-z]{{2,4}})?)/)+",
    re.IGNORECASE,
)
# What a reader takes for granted, and so need not be told.
_USUAL = re.compile(r"latest|stable|current|en(?:[-_]\w+)?", re.IGNORECASE)


def through_edition(folder: str, landing: str) -> str:
    """The folder, narrowed to the edition that the site chose for a visitor: `/` to `/en/stable/`."""
    beneath = landing[len(folder) :].partition("?")[0]
    starts = [0, *(slash.end() for slash in re.finditer("/", beneath))]
    edition = next(filter(None, (_EDITION.match(beneath, start) for start in starts)), None)
    return folder + beneath[: edition.end()] if edition else folder


def main_edition_of(url: str, folder: str) -> str | None:
    """`/docs/page` for `/docs/1.0/page` or `/docs/fr/page`. An edition's own front page has none."""
    edition = _EDITION.match(url, len(folder)) if url.startswith(folder) else None
    return folder + url[edition.end() :] if edition and edition.end() < len(without_index(url)) else None


def edition_label(url: str) -> str | None:
    """`fr, 1.0` for `/fr/1.0/page`, so that it can be told from the same page of another edition."""
    folders = path_of(folder_of(url)).split("/")
    names = [name for name in folders if _EDITION.fullmatch(f"{name}/") and not _USUAL.fullmatch(name)]
    return ", ".join(names) or None
