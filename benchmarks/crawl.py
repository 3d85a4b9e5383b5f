"""Times crawling and converting a built site, served on loopback, without embedding.

With a folder, it is against a requests, BeautifulSoup and markdownify loop. With --scale, it is a
generated site against one ten times its size. Each run is a fresh process.
"""

import argparse
import random
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import accumulate
from pathlib import Path

from measuring import Measured, measure

BASELINE = Path(__file__).parent / "baselines" / "crawl.py"


def convert_site(url: str) -> int:
    """Crawl and convert, which is all that the baseline does."""
    from wellread import convert, crawl
    from wellread.core.errors import Unreadable
    from wellread.core.settings import Settings
    from wellread.core.sources import Resource, SourceOptions

    settings, pages = Settings(), 0
    reader = crawl.open_reader(url, SourceOptions(), settings, wants=convert.wants, images=False)
    for found in reader.read(lambda uri: None):
        if isinstance(found, Resource):
            try:
                pages += len(list(convert.convert(found, settings)))
            except Unreadable:
                continue
    return pages


def index_site(url: str) -> int:
    """All of `add` but embedding: also cut into passages, store, and index by keyword."""
    from wellread.core.progress import ignore
    from wellread.core.reports import Tally
    from wellread.core.settings import Settings
    from wellread.core.sources import SourceOptions
    from wellread.encoders import open_embedder
    from wellread.ingest.crew import OwnHands
    from wellread.ingest.cutting import Cutting
    from wellread.ingest.pipeline import Request, read_source
    from wellread.ingest.reading import Workshop
    from wellread.store.catalog import Catalog
    from wellread.store.keyword_index import KeywordIndex

    settings, tally = Settings(ocr="never"), Tally()
    with tempfile.TemporaryDirectory() as home, closing(Catalog(Path(home))) as catalog:
        cutting = Cutting(catalog, embedder := open_embedder(settings), settings)
        read_source(
            Request(url, SourceOptions()),
            Workshop(catalog, settings, cutting, ignore, lambda _: None, tally, OwnHands(settings, embedder)),
        )
        KeywordIndex(catalog).catch_up()
    return tally.documents["added"]


JOBS = {"convert": convert_site, "index": index_site}


@contextmanager
def served(folder: str) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-u", "-m", "http.server", "-b", "127.0.0.1", "-d", folder, str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            server.stdout.readline()  # it is listening once it says so
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def generate(folder: Path, pages: int) -> None:
    """Pages of about 900 Zipf-distributed words, each linking to ten others."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 8))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for page in range(pages):
        texts = (" ".join(rng.choices(words, cum_weights=weights, k=150)) for _ in range(6))
        sections = "".join(f'<h2 id="s{n}">Part {n}</h2><p>{text}.</p>' for n, text in enumerate(texts))
        links = "".join(f'<a href="p{(page * 10 + n) % pages}.html">More</a>' for n in range(1, 11))
        html = f"<title>Page {page}</title><nav>{links}</nav><main><h1>Page {page}</h1>{sections}</main>"
        (folder / (f"p{page}.html" if page else "index.html")).write_text(html)


def ours(job: str, url: str) -> Measured:
    return measure(sys.executable, __file__, "--job", job, url)


def line(name: str, run: Measured) -> str:
    return f"{name}: {int(run.stdout):,} documents, {run.seconds:.1f} s, {run.peak_mb:.0f} MB"


def race(folder: str, baseline_python: str) -> None:
    with served(folder) as url:
        baseline = measure(baseline_python, BASELINE, url)
        print(line("baseline", baseline))
        for job in JOBS:
            run = ours(job, url)
            print(f"{line(job, run)}, {baseline.seconds / run.seconds:.1f} times as fast")


def scale(pages: int) -> None:
    runs = []
    for count in (pages, 10 * pages):
        with tempfile.TemporaryDirectory() as folder, served(folder) as url:
            generate(Path(folder), count)
            runs.append(ours("index", url))
            print(line("index", runs[-1]))
    small, large = runs
    print(f"time × {large.seconds / small.seconds:.1f}, memory × {large.peak_mb / small.peak_mb:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", help="the folder of a built site")
    parser.add_argument(
        "--baseline-python", default=sys.executable, help="a Python with baselines/requirements.txt"
    )
    parser.add_argument("--scale", type=int, metavar="PAGES")
    parser.add_argument("--job", choices=JOBS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        print(JOBS[options.job](options.site))
    elif options.scale:
        scale(options.scale)
    elif options.site:
        race(options.site, options.baseline_python)
    else:
        parser.error("give a site's folder, or --scale")


if __name__ == "__main__":
    main()
