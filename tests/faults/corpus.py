"""A folder in two editions, and all that can be compared of a library that has read it."""

import json
import random
import shutil
from collections import Counter

WORDS = [
    "horse",
    "river",
    "lantern",
    "copper",
    "meadow",
    "engine",
    "harbour",
    "violet",
    "timber",
    "saddle",
    "orchard",
    "granite",
    "compass",
    "barley",
    "falcon",
    "kettle",
    "thunder",
    "ribbon",
    "glacier",
    "cellar",
    "anchor",
    "pepper",
    "marble",
    "willow",
    "furnace",
]
NAMES = ["Kestrel Works", "Heron Valley", "Osprey Mill", "Plover Dock", "Merlin Yard"]
PAGES, NOTES, ROWS = 32, 8, 120


def prose(seed, sentences):
    chance = random.Random(seed)
    return " ".join(
        f"{chance.choice(NAMES)} has the {' '.join(chance.sample(WORDS, 8))}." for _ in range(sentences)
    )


def write(folder, edition):
    """Web pages in a shared frame, Markdown, a table, and one file of many documents.

    From edition 0 to edition 1, a few of each go, a few come, and a third change."""

    def text(name, n, sentences):
        return prose(f"{name} {n} {edition * (n % 3 == 0)}", sentences)

    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for n in range(3 * edition, PAGES + 3 * edition):
        parts = "".join(f"<h2 id='p{at}'>Part {at}</h2><p>{text(f'page {at}', n, 4)}</p>" for at in range(3))
        (folder / f"page-{n:02}.html").write_text(
            f"<title>Page {n}</title><p>This handbook is kept by the works council of the valley.</p>{parts}"
            f"<p>For more on this, see <a href='page-{n + 1:02}.html#p1'>the next page</a> of it.</p>"
            "<p>Printed copies of this handbook are not kept up to date.</p>"
        )
    for n in range(edition, NOTES + edition):
        (folder / f"note-{n}.md").write_text(
            f"# Note {n}\n\n{text('note', n, 30)}\n\n[Page](page-1{n}.html)\n"
        )
    rows = ({"id": f"r{n}", "text": text("row", n, 1)} for n in range(9 * edition, ROWS + 9 * edition))
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "stock.csv").write_text("item,count\n" + "".join(f"{w},{len(w) + edition}\n" for w in WORDS))


def documents(library):
    """Each with its passages, links and rows."""
    parts = {
        "text": "SELECT uri, title, markdown FROM documents JOIN versions ON versions.id = version_id",
        "passage": """SELECT uri, span_start, context, text FROM documents
            JOIN passages ON document_id = documents.id""",
        "link": """SELECT uri, span_start, target, label FROM documents
            JOIN passages ON document_id = documents.id JOIN links ON passage_id = passages.id""",
        "row": """SELECT uri, position, CAST(cells AS text) FROM documents
            JOIN data_tables ON document_id = documents.id JOIN data_rows ON table_id = data_tables.id""",
    }
    found = {}
    with library._catalog.read() as db:
        for part, query in parts.items():
            for uri, *facts in db.exec_driver_sql(query):
                found.setdefault(uri, Counter())[part, *facts] += 1
    return found


def everything(library):
    """The indexes too."""
    network = library.graph().to_networkx()
    return {
        "documents": documents(library),
        "edges": Counter((start, end, its["kind"]) for start, end, its in network.edges(data=True)),
        "by keyword": Counter(
            (e.uri, e.text) for e in library.search(" ".join(WORDS), k=9999, mode="keyword")
        ),
        "by vector": library._vectors.size(),
        "faults": [check for check in library.doctor()[:5] if not check.ok and check.name != "disk"],
    }
