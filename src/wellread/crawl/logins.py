"""Recognising a redirect to a login page, which is a refusal and not a page that has moved."""

import re

from wellread.crawl.urls import host_of, path_of

_LOGIN = re.compile(r"\b(?:log[-_]?in|sign[-_]?in|oauth2?|authorize|saml2?|sso)\b", re.IGNORECASE)


def is_named_login(url: str) -> bool:
    """A manual may have such a page, but none that was read before is likely to have become it."""
    return bool(_LOGIN.fullmatch(path_of(url).rstrip("/").rpartition("/")[2].partition(".")[0]))


def is_login_redirect(url: str, target: str) -> bool:
    if _LOGIN.search(path_of(url)) or not _LOGIN.search(target.partition("?")[0]):
        return False
    # A manual's own page about logging in is on its host, below the root, and is not told where to return.
    return "?" in target or host_of(target) != host_of(url) or bool(_LOGIN.fullmatch(path_of(target)[1:]))
