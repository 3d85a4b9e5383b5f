"""Real `ollama` and `llama-server` processes, each on a loopback port with a home of its own."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException

import pytest

PATIENCE = 300
_STARTS = 3  # another process may take the port first
# Ollama offers tools only where the template has a place for them.
_WITH_TOOLS = """{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ . }}{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""


@contextmanager
def running_ollama(gguf, home):
    """It serves `plain`, whose template has no tools, and `tooled`."""
    program = _find("ollama")
    with _running(lambda port: [program, "serve"], "/api/version", home) as host:
        for name, template in [("plain", ""), ("tooled", f'TEMPLATE """{_WITH_TOOLS}"""')]:
            (home / name).write_text(f"FROM {gguf}\nPARAMETER num_thread 1\n{template}")
            command = [program, "create", name, "-f", home / name]
            subprocess.run(
                command, env=_environment(home, host), check=True, capture_output=True, timeout=PATIENCE
            )
        yield host


@contextmanager
def running_llama_server(gguf, home, window):
    command = [_find("llama-server"), "-m", gguf, "-c", str(window), "-t", "1", "-np", "1", "--offline"]
    with _running(lambda port: [*command, "--host", "127.0.0.1", "--port", port], "/health", home) as host:
        yield host


def _find(program):
    if os.name != "posix" or not shutil.which(program):
        pytest.skip(f"put {program} on PATH to run this test; .ci/run shows how to install it")
    return shutil.which(program)


def _environment(home, host):
    """One thread: several that wait for each other crawl on a busy machine."""
    ollama = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(home / "models"), "OLLAMA_NO_CLOUD": "1"}
    return {"PATH": os.defpath, "HOME": str(home), "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"} | ollama


@contextmanager
def _running(command, health, home):
    log = home / "log"
    for _ in range(_STARTS):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        host = f"127.0.0.1:{port}"
        with log.open("wb") as output:
            process = subprocess.Popen(
                command(port),
                env=_environment(home, host),
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            if _becomes_ready(process, host, health):
                yield host
                return
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # Ollama runs each model in a child process
            process.wait()
    pytest.fail(f"The server did not start:\n{log.read_text(errors='replace')[-2000:]}")


def _becomes_ready(process, host, health):
    give_up = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < give_up:
        with suppress(OSError, HTTPException), closing(HTTPConnection(host, timeout=10)) as connection:
            connection.request("GET", health)
            if connection.getresponse().status == 200:
                return True
        time.sleep(0.1)
    return False
