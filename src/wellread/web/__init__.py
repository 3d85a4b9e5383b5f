"""Web search and page fetch. The HTTP client and the converters load when first used."""

from wellread.core.answers import Evidence
from wellread.core.documents import Document
from wellread.core.errors import ToolError
from wellread.core.settings import Settings
from wellread.web.engines import engine_from
from wellread.web.guard import Guard, PrivateAddress, is_public

__all__ = ["Guard", "PrivateAddress", "check_web_settings", "fetch_page", "is_public", "search_web"]


def check_web_settings(settings: Settings) -> None:
    """Raise `UsageError` if `web_search` or `web_allow` cannot work. Contacts nothing."""
    Guard(settings.web_allow)
    if settings.web_search:
        engine_from(settings.web_search)


def search_web(query: str, k: int, settings: Settings) -> list[Evidence]:
    """The snippets of up to `k` results, best first. Raises `ToolError` if the engine fails."""
    if not settings.web_search:
        raise ToolError("Web search is off; set web_search to searxng:URL, brave or tavily.")
    from wellread.web.searching import search

    return search(engine_from(settings.web_search), query, k, settings.tool_seconds)


def fetch_page(url: str, settings: Settings) -> Document:
    """One page or file, from a public address or one that `web_allow` lists. Raises `ToolError` otherwise."""
    if not (settings.web_search or settings.web_allow):
        raise ToolError("Fetching pages is off; set web_search or web_allow.")
    from wellread.web.fetching import fetch

    return fetch(url, settings)
