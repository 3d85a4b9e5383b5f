"""The command line: it parses, calls the library, and shows what comes back."""

from wellread.cli import interrupts


def main() -> None:
    with interrupts.ending_quietly():
        from wellread.cli.app import run  # here, so that even the earliest Ctrl-C is quiet

        run()
