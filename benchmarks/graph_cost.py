"""How much the graph adds to `wellread add`.

Its work is timed apart, since it is less than the difference between two whole runs: finding each
passage's phrases and links, and the whole build of the index that holds its edges. That index also holds
the keywords, and is built while embedding goes on, so the figure is an upper bound.
"""

import argparse
import tempfile
import time

from sqlalchemy import select

from wellread import Library
from wellread.store.catalog import Catalog
from wellread.store.keyword_index import KeywordIndex
from wellread.store.schema import passages
from wellread.text import concepts, inline
from wellread.text.names import candidate_phrases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        report = library.add(parser.parse_args().source)
        catalog = Catalog(library.home)
        with catalog.read() as db:
            texts = db.execute(select(passages.c.text, passages.c.markdown)).all()
        concepts.key.cache_clear()
        started = time.perf_counter()
        for text, markdown in texts:
            candidate_phrases(text)
            list(inline.links(markdown or text))
        KeywordIndex(catalog).rebuild()
        graph = time.perf_counter() - started
    print(f"{len(texts):,} passages in {report.seconds:.1f} s; the graph took at most {graph:.1f} s")
    print(f"it adds at most {graph / (report.seconds - graph):.1%}")


if __name__ == "__main__":
    main()
