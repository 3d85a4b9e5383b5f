"""The tools that read the library."""

from wellread.agent.tools.tool import Count, Findings, Tool, Words, built_in
from wellread.core.answers import SearchMode
from wellread.search.browsing import Browser
from wellread.search.searcher import Searcher
from wellread.text.language import names_to_find


def document_tools(searcher: Searcher) -> list[Tool]:
    def search(query: Words, mode: SearchMode = "auto", k: Count = 8) -> Findings:
        """Search the user's own documents: manuals, policies and notes."""
        evidence = tuple(searcher.search(query, k, mode))
        if mode != "auto":
            return Findings(evidence)
        names = names_to_find(query, evidence[0].text if evidence else "")
        return Findings(evidence, tuple(name for name in searcher.unknown_names(query) if name in names))

    def read_section(uri: Words, heading: str | None = None, near: int = 0, k: Count = 4) -> Findings:
        """Read more of the section that a passage is from."""
        return Findings(tuple(Browser(searcher).section(uri, heading, near, k)))

    def neighbours(name: Words, k: Count = 6) -> Findings:
        """Find where a name is defined, and what the graph joins to it."""
        return Findings(tuple(Browser(searcher).neighbours(name, k)))

    return built_in("documents", search, read_section, neighbours)
