import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, anchors, code_spans, links

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def leads_somewhere(link, page):
    parts = urlsplit(link)
    target = (page.parent / unquote(parts.path)).resolve() if parts.path else page
    return target.exists() and (not parts.fragment or unquote(parts.fragment) in anchors(target))


@every_page
def test_every_relative_link_and_anchor_leads_somewhere(page):
    relative = [link for link in links(page) if not urlsplit(link).scheme]
    assert [link for link in relative if not leads_somewhere(link, page)] == []


def test_the_readme_links_to_every_page():
    readme, *manual = PAGES
    assert {f"docs/{page.name}" for page in manual} <= set(links(readme))


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "Dockerfile", ROOT / "compose.yaml"]
    files += [each for each in (ROOT / "src").rglob("*") if each.suffix in (".py", ".js", ".html")]
    named = {
        link
        for file in files
        for link in re.findall(r"(?<![\w/])docs/\w+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
    }
    assert named and [link for link in named if not leads_somewhere(link, PAGES[0])] == []


def test_every_path_in_the_architecture_exists():
    to_be_written = {"convert/subtitles.py", "agent/tools/counting.py", "llm/served/gateway.py"}
    spans = code_spans(ROOT / "docs/architecture.md")
    paths = {span for span in spans if re.fullmatch(r"[\w.]+/[\w./]*", span)} - to_be_written
    roots = ROOT, ROOT / "src/wellread"
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
