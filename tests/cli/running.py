import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "wellread"]


def wellread(*arguments, **options):
    """Runs the real command. No outcome may show a traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert "Traceback" not in done.stderr
    return done


def as_json(*arguments, status=0):
    done = wellread(*arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def imported_by(*arguments):
    """The top-level modules that the command imports."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *map(str, arguments)],
        capture_output=True,
        text=True,
        check=True,
    )
    lines = [line for line in done.stderr.splitlines() if line.startswith("import time:")]
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
