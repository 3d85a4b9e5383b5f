"""Debian's built manuals, served on loopback, against a crawl that shares no code with ours."""

import html
import os
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.crawl.reading import read
from tests.crawl.website import listening


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def reachable_pages(root):
    found, pending = {root / "index.html"}, [root / "index.html"]
    while pending:
        page = pending.pop()
        for href in set(re.findall(r'<a\s[^>]*?href="([^"#?:]+)["#?]', page.read_text())):
            path = unquote(html.unescape(href))
            target = Path(os.path.normpath(root / path[1:] if path[0] == "/" else page.parent / path))
            target = target / "index.html" if target.is_dir() else target
            if (
                target not in found
                and target.suffix == ".html"
                and target.is_relative_to(root)
                and target.exists()
            ):
                found.add(target)
                pending.append(target)
    return sorted(f"/{page.relative_to(root)}" for page in found)


@pytest.mark.parametrize("manual", ["mkdocs", "postgresql-doc-15", "python3.11"])
def test_every_reachable_page_is_read_exactly_once(manual):
    root = Path("/usr/share/doc", manual, "html")
    if not root.is_dir():
        pytest.skip(f"needs Debian's documentation package for {manual}")
    with listening(partial(QuietHandler, directory=root)) as server:
        reading = read(f"http://127.0.0.1:{server.server_port}/")
    pages = [re.sub("/$", "/index.html", path) for path in reading.kept]
    assert sorted(page for page in pages if page.endswith(".html")) == reachable_pages(root)
    assert not [page for page in pages if "_sources" in page or page.endswith((".css", ".js"))]
    assert (reading.failed, reading.reader.complete) == ({}, True)
