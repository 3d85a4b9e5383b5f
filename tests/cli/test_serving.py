import json
import signal
import socket
import subprocess

import httpx2
import pytest

from tests.cli.running import COMMAND, as_json, wellread


def test_tokens_are_made_listed_and_revoked_and_users_erased():
    token = as_json("token", "create", "ada", "--group", "hr", "--group", "it")["token"]
    assert wellread("token", "create", "al", "--admin").stdout.startswith("wr_")
    assert (
        "ada  (member, in hr, it)  made" in (listed := wellread("token", "list").stdout)
        and token not in listed
    )
    [revoked] = as_json("token", "revoke", token)["tokens"]
    assert revoked["user"]["name"] == "ada" and revoked["revoked_at"]
    assert as_json("erase", "al", "--yes") == {"answers": 0, "ratings": 0, "memories": 0, "tokens": 1}
    assert "guest" in as_json("token", "create", "bo", "--role", "boss", status=2)["error"]


def test_a_server_that_cannot_start_says_why():
    assert "token create" in as_json("serve", "--host", "0.0.0.0", status=2)["error"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in as_json("serve", "--port", taken.getsockname()[1], status=1)["error"]


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_server_answers_until_it_is_told_to_stop(sent, status):
    command = [*COMMAND, "serve", "--port", "0", "--model", "none", "--json", "--log", "-"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            assert httpx2.get(f"{url}/v1/sources", trust_env=False, timeout=30).json()["documents"] == 0
            server.send_signal(sent)
            said = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == status and "Traceback" not in said
    assert [json.loads(line)["route"] for line in said.splitlines() if line.startswith("{")] == [
        "/v1/sources"
    ]
