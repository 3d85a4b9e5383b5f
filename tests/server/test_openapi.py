"""Schemathesis makes requests from the OpenAPI document, and holds the replies to it."""

import subprocess
import sys

from wellread import ToolError

CONFIG = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "400", "403", "404"] # a schema cannot say which sources and tools there are
"""


def test_the_document_is_true_of_the_server(serve, guide, tmp_path, monkeypatch):
    def find_no_host(*_):
        raise ToolError("Cannot find the host.")

    monkeypatch.setattr("wellread.web.guard.Guard.addresses", find_no_host)  # a made-up URL must lead nowhere
    running = serve(requests_per_minute=10**6)
    running.library.add(guide)
    token = running.library.create_token("al", role="admin")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{running.url}/openapi.json", "--header", f"Authorization: Bearer {token}"),
        *(
            "--checks",
            "all",
            "--max-examples",
            "10",
            "--generation-deterministic",
            "--phases",
            "fuzzing",
        ),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
