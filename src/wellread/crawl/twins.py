"""Copies of pages that sites publish for machines. Reading them would index a page twice."""

import re

_COPY = re.compile(
    r"/_sources/.*\.(?:txt|rst|md|ipynb)$|/llms(?:-[\w-]+)?\.txt$|/search/search_index\.json$|/sitemap[^/]*\.xml$"
)
_LIST = re.compile(r"/llms\.txt$|/[^/]*sitemap[^/]*\.xml(?:\.gz)?$")
_MARKDOWN = re.compile(r"\.mdx?$")


def is_machine_copy(url: str) -> bool:
    return _COPY.search(url) is not None


def pages_copied_by(url: str) -> list[str]:
    """For a Markdown URL, where the same page would be as HTML."""
    stem, is_markdown = _MARKDOWN.subn("", url)
    if not is_markdown:
        return []
    return [
        stem,
        f"{stem}/",
        f"{stem}.html",
        re.sub(r"/(?:index|README)$", "/", stem),
        stem.removesuffix("/index"),
    ]


def is_list_of_pages(url: str) -> bool:
    return _LIST.search(url) is not None
