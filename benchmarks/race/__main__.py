"""Run as a folder, this has no package, so it imports the one that it lies in."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[2])
    from benchmarks.race.command import main

    main()
