"""Move the Pydantic AI docs from old to new, refresh, and compare with a library that is built afresh.

python benchmarks/refresh.py DATA folder|site
"""

import argparse
import html
import json
import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from hosting import Site, hosted
from markdown_it import MarkdownIt

from wellread import Library

QUESTIONS = Path(__file__).with_name("documentation") / "report.jsonl"
DOCUMENTS = "SELECT uri, title, markdown FROM documents JOIN versions ON versions.id = version_id"
PASSAGES = "SELECT uri, span_start, context, text FROM passages JOIN documents ON documents.id = document_id"
LINKS = """SELECT uri, span_start, target, label FROM links
    JOIN passages ON passages.id = passage_id JOIN documents ON documents.id = document_id"""
TEXTS = "SELECT text_hash FROM passages"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("form", choices=["folder", "site"])
    options = parser.parse_args()
    docs = options.data / "pydantic-ai-docs"
    with TemporaryDirectory() as scratch, hosted() as site:
        work = Path(scratch)
        if options.form == "site":
            compare(work, f"{site.url}/", lambda edition: publish(docs / edition, site), site)
        else:
            compare(work, str(work / "docs"), lambda edition: put(docs / edition, work / "docs"), site)


def compare(work: Path, source: str, move_to: Callable[[str], None], site: Site) -> None:
    with Library(work / "kept", model="none") as kept, Library(work / "fresh", model="none") as fresh:
        move_to("old")
        kept.add(source)
        old, old_texts = {uri: rest for uri, *rest in rows(kept, DOCUMENTS)}, rows(kept, TEXTS)
        move_to("new")
        report, built = kept.refresh(), fresh.add(source)
        new = {uri: rest for uri, *rest in rows(fresh, DOCUMENTS)}
        truth = {
            "added": new.keys() - old.keys(),
            "changed": {uri for uri in new.keys() & old.keys() if new[uri] != old[uri]},
            "removed": old.keys() - new.keys(),
        }
        listed = {kind: {each.uri for each in kept.changes() if each.kind == kind} for kind in truth}
        print("true changes     ", {kind: len(uris) for kind, uris in truth.items()})
        print(
            "reported         ",
            report.added,
            report.updated,
            report.removed,
            "listed alike:",
            listed == truth,
        )
        print(
            "embedded         ",
            report.embedded,
            "new texts:",
            len(rows(fresh, TEXTS).keys() - old_texts.keys()),
        )
        print("time beside fresh", f"{report.seconds / built.seconds:.2f}")
        for name, query in (("documents", DOCUMENTS), ("passages", PASSAGES), ("links", LINKS)):
            print(f"same {name:12}", rows(kept, query) == rows(fresh, query), rows(fresh, query).total())
        print("same edges       ", edges(kept) == edges(fresh), edges(fresh).total())
        print(
            "same top 10      ", f"{fmean(len(top(kept, q) & top(fresh, q)) / 10 for q in questions()):.1%}"
        )
        site.answered.clear()
        again = kept.refresh()
        print("unchanged again  ", again.unchanged, "embedded:", again.embedded)
        print("its requests     ", dict(Counter(status for _, status in site.answered)))


def put(edition: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(edition, folder, copy_function=shutil.copyfile)


def publish(edition: Path, site: Site) -> None:
    """Each file as a page, with a list of them all for a start page."""
    markdown, pages = MarkdownIt("commonmark").enable("table"), {}
    for file in sorted(edition.rglob("*.md")):
        body = markdown.render(file.read_text()).replace('.md"', '.html"').replace(".md#", ".html#")
        path = f"/docs/{file.relative_to(edition).with_suffix('.html')}"
        pages[path] = f"<!doctype html><title>{html.escape(file.stem)}</title><main>{body}</main>"
    menu = "".join(f'<a href="{path}">{path}</a>' for path in pages)
    site.pages = pages | {
        "/": f"<!doctype html><title>Docs</title><nav>{menu}</nav><main>All the pages.</main>"
    }


def rows(library: Library, query: str) -> Counter[tuple[object, ...]]:
    with closing(sqlite3.connect(library.home / "catalog.sqlite")) as db:
        return Counter(db.execute(query))


def edges(library: Library) -> Counter[tuple[str, str, str]]:
    network = library.graph().to_networkx()
    return Counter((start, end, its["kind"]) for start, end, its in network.edges(data=True))


def top(library: Library, question: str) -> set[tuple[str, str]]:
    return {(hit.uri, hit.text) for hit in library.search(question, k=10)}


def questions() -> list[str]:
    every = map(json.loads, QUESTIONS.read_text().splitlines())
    return [each["text"] for each in every if each["corpus"] == "pydantic-ai"]


if __name__ == "__main__":
    main()
