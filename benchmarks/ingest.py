"""Times `wellread add` against sentence-transformers and Chroma on the very same passages.

Each runs in a fresh process, with its model already downloaded. wellread also converts, cuts and
builds a keyword index; the baseline is handed the finished passages.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from measuring import measure

BASELINE = Path(__file__).parent / "baselines" / "embed.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--baseline-python", required=True, help="a Python with baselines/requirements.txt")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, passages = Path(scratch, "home"), Path(scratch, "passages.json")
        add = (sys.executable, "-m", "wellread", "add", options.folder, "--home", home, "--json")
        first, second = measure(*add), measure(*add)
        with closing(sqlite3.connect(home / "catalog.sqlite")) as db:
            texts = [
                f"{context}\n{text}" for context, text in db.execute("SELECT context, text FROM passages")
            ]
        passages.write_text(json.dumps(texts))
        baseline = measure(options.baseline_python, BASELINE, passages, Path(scratch, "chroma"))

    working, embedded = float(baseline.stdout), json.loads(second.stdout)["embedded"]
    print(f"{len(texts):,} passages")
    print(f"baseline:   {baseline.seconds:.1f} s ({working:.1f} s after loading), {baseline.peak_mb:.0f} MB")
    print(f"add:        {first.seconds:.1f} s, {first.peak_mb:.0f} MB")
    print(f"second add: {second.seconds:.1f} s, {second.peak_mb:.0f} MB, embedded {embedded}")
    print(f"ratio:      {baseline.seconds / first.seconds:.1f} ({working / first.seconds:.1f} after loading)")


if __name__ == "__main__":
    main()
