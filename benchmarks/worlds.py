"""Runs `wellread eval` on one of the small worlds in benchmarks/tools, with its web pages served on loopback.

    python benchmarks/worlds.py report routes.jsonl --model none
    python benchmarks/worlds.py report two_tools.jsonl --config strategy=auto --config strategy=react

Further arguments go to `wellread eval --answers`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.web.engine import search_engine
from wellread import Library

if __name__ == "__main__":
    name, questions, *further = sys.argv[1:]
    world = Path(__file__).parent / "tools" / name
    pages = [json.loads(line) for line in (world / "web.jsonl").read_text(encoding="utf-8").splitlines()]
    with search_engine(pages) as web, tempfile.TemporaryDirectory() as home:
        with Library(home) as library:
            library.add(world / "library")
        settings = {"WELLREAD_HOME": home, "WELLREAD_WEB_SEARCH": web.url, "WELLREAD_WEB_ALLOW": web.host}
        command = [sys.executable, "-m", "wellread", "eval", str(world / questions), "--answers", *further]
        sys.exit(subprocess.run(command, env=os.environ | settings, check=False).returncode)
