import json
from dataclasses import fields

from tests.cli.running import wellread
from wellread.core.insights import Stats


def test_the_command_prints_json_and_leaves_prometheus_alone(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = wellread("stats", "--days", 2, "--json")
    assert list(json.loads(done.stdout)) == [*(each.name for each in fields(Stats)), "alerts"]
    assert "sqlalchemy" in done.stderr and "prometheus_client" not in done.stderr
