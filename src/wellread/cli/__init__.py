"""The command line: it parses, calls the library, and shows what comes back."""

import sys

INTERRUPTED = 130


def main() -> None:
    try:
        from wellread.cli.app import run  # here, so that even the earliest Ctrl-C is quiet

        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
