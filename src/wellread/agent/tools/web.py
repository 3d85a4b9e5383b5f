"""The tools that read the web."""

from dataclasses import replace
from datetime import UTC, datetime

from wellread.agent.tools.tool import Count, Findings, Tool, Words, built_in
from wellread.core.answers import Evidence
from wellread.core.settings import Settings
from wellread.search.searcher import Searcher
from wellread.text.chunking import Chunker
from wellread.text.terms import key_terms, terms

MOST_CHARACTERS = 200_000  # of one page
PASSAGES_KEPT = 4
PAGE_CHANCE = 0.6  # as for the first of a search's results


def web_tools(searcher: Searcher, settings: Settings, question: str) -> list[Tool]:
    """Search needs an engine. With only `web_allow` set, pages can still be fetched."""

    def web_search(query: Words, k: Count = 5) -> Findings:
        """Search the web for news, recent events and outside knowledge."""
        from wellread.web import search_web

        return Findings(tuple(search_web(query, k, settings)))

    def fetch(url: Words, about: str = "") -> Findings:
        """Read a web page."""
        from wellread.web import fetch_page

        page = fetch_page(url, settings)
        page = replace(page, markdown=page.markdown[:MOST_CHARACTERS])
        chunker = Chunker(searcher.embedder.count_tokens, settings.passage_tokens, 0)
        asked, now = set(key_terms(about or question)), datetime.now(UTC)
        best = sorted(chunker.cut(page), key=lambda each: -len(asked & set(terms(each.embedded_text))))
        return Findings(
            tuple(
                Evidence(
                    "web",
                    f"{page.uri.partition('#')[0]}#{each.anchor}" if each.anchor else page.uri,
                    page.title,
                    each.markdown,
                    each.text,
                    now,
                    heading=" > ".join(each.headings),
                    page=each.page,
                    lead=each.lead,
                    score=PAGE_CHANCE,
                    dated=page.dated,
                )
                for each in best[:PASSAGES_KEPT]
            )
        )

    if settings.web_search:
        return built_in("web", web_search, fetch)
    return built_in("web", fetch) if settings.web_allow else []
