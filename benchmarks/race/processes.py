"""The programs that the race starts. Linux only, for the sake of /proc."""

import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .environments import CHECKOUT, Failed

_NO_TELEMETRY = {
    "ANONYMIZED_TELEMETRY": "False",
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LOGFIRE_SEND_TO_LOGFIRE": "false",
    "OTEL_SDK_DISABLED": "true",
}


def variables(*, offline: bool) -> dict[str, str]:
    """Without the user's own settings for wellread. Offline, no peer waits for the hub."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name == "WELLREAD_CACHE" or not name.startswith(("WELLREAD_", "PYTHON"))
    }
    own = {
        "PYTHONPATH": str(CHECKOUT),
        "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', os.environ.get('NO_PROXY', ''))}",
    }
    return inherited | _NO_TELEMETRY | own | ({"HF_HUB_OFFLINE": "1"} if offline else {})


def seconds_of(*command: object) -> float:
    started = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), env=variables(offline=True), capture_output=True, check=False
    )
    if done.returncode:
        raise Failed(f"{command[0]} failed: {done.stderr.decode(errors='replace')[-300:]}")
    return time.perf_counter() - started


class Process:
    """A module of this package, which is sent `given` and replies once it is ready."""

    def __init__(self, python: Path, module: str, given: object, log: Path, *, offline: bool) -> None:
        self._module, self._log = module, log
        with log.open("a") as errors:
            self._process = subprocess.Popen(
                [python, "-m", f"{__package__}.{module}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=log.parent,
                env=variables(offline=offline),
                text=True,
                bufsize=1,
            )
        self.send(given)

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # `receive` reports it
            print(json.dumps(message), file=self._process.stdin)

    def receive(self) -> dict[str, Any]:
        for line in self._process.stdout:
            if line.startswith("{"):
                return json.loads(line)
        raise Failed(f"{self._module} stopped; see {self._log}. The same command goes on from here.")

    def peak_mb(self) -> float:
        lines = Path(f"/proc/{self._process.pid}/status").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 2**10

    def chat_weights(self) -> str:
        """The GGUF file that it has mapped, known by its first bytes: the hub's cache names files by hash."""
        lines = Path(f"/proc/{self._process.pid}/maps").read_text().splitlines()
        for path in filter(Path.is_file, {Path(line.split(maxsplit=5)[-1]) for line in lines}):
            with path.open("rb") as file:
                if file.read(4) == b"GGUF":
                    return str(path)
        raise Failed(f"{self._module} has not loaded the chat model; see {self._log}.")

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
