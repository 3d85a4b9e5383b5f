"""No engine builds the image here. These run what it would, with loopback in place of its network."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
import yaml

from tests.cli.running import COMMAND, wellread
from tests.postgres import PASSWORD, free_port
from tests.server.serving import eventually, ok

ROOT = Path(__file__).parent.parent
DOCKERFILE = re.findall(
    r"^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.MULTILINE
)
LAST = dict(DOCKERFILE)
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


def test_it_does_not_run_as_root_and_publishes_only_to_its_own_machine():
    assert int(LAST["USER"]) > 0 and f"--uid {LAST['USER']} " in LAST["RUN"]
    assert [port for each in SERVICES.values() for port in each.get("ports", ())] == ["127.0.0.1:8000:8000"]


def test_the_files_that_it_copies_make_a_whole_package(tmp_path):
    let_in = (ROOT / ".dockerignore").read_text().split()
    for name in (name for word, rest in DOCKERFILE if word == "COPY" for name in rest.split()[:-1]):
        assert f"!{name}" in let_in
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True)
    [wheel] = map(zipfile.ZipFile, tmp_path.glob("dist/*.whl"))
    source = [e for e in (ROOT / "src/wellread").rglob("*") if e.is_file() and "__pycache__" not in e.parts]
    assert {str(each.relative_to(ROOT / "src")) for each in source} <= set(wheel.namelist())
    [metadata] = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("/METADATA"))
    [extras] = re.findall(r"pip install .*\[(.*)\]", (ROOT / "Dockerfile").read_text())
    assert all(f"Provides-Extra: {extra}" in metadata for extra in extras.split(","))


@pytest.mark.models
def test_the_steps_of_the_deployment_page_lead_to_a_healthy_server(tmp_path, new_database, monkeypatch):
    given = dict(each.split("=") for each in LAST["ENV"].replace("=/data", f"={tmp_path}").split())
    given |= SERVICES["wellread"]["environment"]
    assert given["WELLREAD_DB"] == "postgresql://{0}@postgres:5432/{0}".format(
        SERVICES["postgres"]["environment"]["POSTGRES_USER"]
    )
    given |= {"WELLREAD_DB": new_database().replace(f":{PASSWORD}", ""), "PGPASSWORD": PASSWORD}
    given |= {"WELLREAD_MODEL": re.sub(r"\$\{\w+:-(.*)\}", r"\1", given["WELLREAD_MODEL"])}
    given |= {"OLLAMA_HOST": f"127.0.0.1:{free_port()}"}
    for name in given.keys() - {"HF_HOME", "WELLREAD_CACHE"}:  # or the models would be fetched again
        monkeypatch.setenv(name, given[name])
    port = str(free_port())
    serve = [each.replace("8000", port) for each in json.loads(LAST["CMD"])]
    assert json.loads(LAST["ENTRYPOINT"]) == ["wellread"] and "token create" in wellread(*serve).stderr

    page = (ROOT / "docs/deployment.md").read_text()
    [first] = re.findall(r"docker compose run --rm wellread (token .*?)(?: +#.*)?\n", page)
    token = json.loads(wellread(*shlex.split(first), "--json").stdout)["token"]
    _, *probe = json.loads(LAST["HEALTHCHECK"].partition("CMD ")[2].replace("8000", port))

    def is_healthy():
        return subprocess.run([sys.executable, *probe], stderr=subprocess.DEVNULL).returncode == 0

    assert not is_healthy()
    with ExitStack() as running:
        on_loopback = [each.replace("0.0.0.0", "127.0.0.1") for each in serve]
        server = running.enter_context(subprocess.Popen([*COMMAND, *on_loopback]))
        running.callback(server.kill)
        eventually(is_healthy)
        http = running.enter_context(
            httpx2.Client(headers={"Authorization": f"Bearer {token}"}, trust_env=False)
        )
        assert ok(http.get(f"http://127.0.0.1:{port}/v1/sources"))["documents"] == 0
        server.terminate()
        assert server.wait(60) == 0
    assert (tmp_path / "home").is_dir() and not (tmp_path / "home/catalog.sqlite").exists()
