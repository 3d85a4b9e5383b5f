import errno
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hub.mock_hub import COMMIT, serving_hub
from wellread.core.errors import ModelError
from wellread.core.progress import Progress
from wellread.hub import ModelFiles, ModelRefused

MODEL = "acme/tiny"
WEIGHTS = bytes(range(256)) * 8192
FETCH = """
import sys
from pathlib import Path
from wellread.hub import ModelFiles

files = ModelFiles("acme/tiny", Path(sys.argv[1]), lambda report: print(type(report).__name__, flush=True))
files.read_json("absent.json")
print(files.fetch("weights.bin").stat().st_size, "huggingface_hub" in sys.modules)
"""
CONVERT_FOR_EVER = """
import sys
from pathlib import Path
from wellread.hub import ModelFiles

def write(target):
    target.write_text("half")
    print("started", flush=True)
    sys.stdin.read()

ModelFiles("acme/tiny", Path(sys.argv[1])).converted("graph", write)
"""


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with serving_hub(monkeypatch, tmp_path / "downloads") as hub:
        hub.models[MODEL] = {"config.json": b'{"layers": 2}', "weights.bin": WEIGHTS}
        yield hub


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def start(script, cache):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", script, cache], text=True, **pipes)


def one_line(caught):
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_download_reports_its_size_and_progress_and_prints_nothing(hub, cache, capfd):
    reports = []
    assert ModelFiles(MODEL, cache, reports.append).fetch("weights.bin").read_bytes() == WEIGHTS
    task = "Downloading acme/tiny (weights.bin)"
    assert reports[0] == Progress(task, 0, len(WEIGHTS), "bytes")
    assert reports[-1] == Progress(task, len(WEIGHTS), len(WEIGHTS), "bytes")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("tells_sizes", [True, False])
def test_a_small_file_gets_no_progress_bar(hub, cache, tells_sizes):
    hub.tells_sizes = tells_sizes
    reports = []
    assert ModelFiles(MODEL, cache, reports.append).read_json("config.json") == {"layers": 2}
    assert reports == []


def test_only_the_listing_and_the_wanted_file_are_requested(hub, cache):
    start(FETCH, cache).communicate()
    assert {path for _, path in hub.requests} == {
        "/api/models/acme/tiny",
        f"/acme/tiny/resolve/{COMMIT}/weights.bin",
    }


def test_a_cached_model_needs_no_network_and_no_hub_client_even_for_absent_files(hub, cache):
    ModelFiles(MODEL, cache).fetch("weights.bin")
    hub.requests.clear()
    assert start(FETCH, cache).communicate() == (f"{len(WEIGHTS)} False\n", "")
    assert hub.requests == []


def test_a_killed_download_is_repeated_and_leaves_no_litter(hub, cache, tmp_path):
    hub.may_finish.clear()
    for _ in range(2):
        hub.halfway.clear()
        with start(FETCH, cache) as process:
            assert hub.halfway.wait(60)
            process.kill()
        assert len(list(tmp_path.rglob("*.incomplete"))) == 1
    hub.may_finish.set()
    assert ModelFiles(MODEL, cache).fetch("weights.bin").read_bytes() == WEIGHTS
    assert not list(tmp_path.rglob("*.incomplete"))


def test_a_second_process_waits_for_the_first_and_shares_its_download(hub, cache, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "600")  # the first is held for as long as the second takes
    hub.may_finish.clear()
    first = start(FETCH, cache)
    assert hub.halfway.wait(60)
    second = start(FETCH, cache)
    assert second.stdout.readline() == "Notice\n"
    hub.may_finish.set()
    assert all(str(len(WEIGHTS)) in process.communicate()[0] for process in (first, second))
    assert hub.downloads("weights.bin") == 1


def test_a_killed_conversion_is_repeated_and_leaves_no_litter(hub, cache):
    with start(CONVERT_FOR_EVER, cache) as process:
        assert process.stdout.readline() == "started\n"
        process.kill()
    path = ModelFiles(MODEL, cache).converted("graph", lambda target: target.write_text("whole"))
    assert path.read_text() == "whole"
    assert {each.name for each in path.parent.iterdir()} - {"lock"} == {path.name, "listing.json"}


def test_a_conversion_is_made_once_and_outlives_its_source(hub, cache, tmp_path):
    files = ModelFiles(MODEL, cache)
    first = files.converted("graph", lambda target: shutil.copy(files.fetch("weights.bin"), target))
    shutil.rmtree(tmp_path / "downloads")
    assert ModelFiles(MODEL, cache).converted("graph", pytest.fail) == first
    assert first.read_bytes() == WEIGHTS


def test_a_new_version_of_the_converter_replaces_the_old_conversion(hub, cache):
    old, new = (ModelFiles(MODEL, cache).converted("graph", Path.touch, version) for version in (1, 2))
    assert (old.exists(), new.exists()) == (False, True)


def test_a_changed_folder_is_converted_again_in_place_of_the_old(cache, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    paths = []
    for content in ("first", "retrained"):
        (folder / "weights.bin").write_text(content)
        files = ModelFiles(str(folder), cache)
        paths.append(files.converted("graph", lambda target: shutil.copy(folder / "weights.bin", target)))
    assert not paths[0].exists()
    assert paths[1].read_text() == "retrained"


@pytest.mark.parametrize("tells_sizes", [True, False])
def test_a_cached_file_that_was_cut_short_is_downloaded_again(hub, cache, tells_sizes):
    hub.tells_sizes = tells_sizes
    ModelFiles(MODEL, cache).fetch("weights.bin").write_bytes(WEIGHTS[:100])
    assert ModelFiles(MODEL, cache).fetch("weights.bin").read_bytes() == WEIGHTS


def test_a_corrupt_cached_file_names_the_folder_to_delete(hub, cache, tmp_path):
    ModelFiles(MODEL, cache).fetch("config.json").write_text('{"layers"; 2}')
    with pytest.raises(ModelError) as caught:
        ModelFiles(MODEL, cache).read_json("config.json")
    folder = tmp_path / "downloads" / "models--acme--tiny"
    assert f"delete {folder} " in one_line(caught)
    shutil.rmtree(folder)
    assert ModelFiles(MODEL, cache).read_json("config.json") == {"layers": 2}


@pytest.mark.parametrize("damage", ["", "[1]", '{"revision": 1, "sizes": 2}'])
def test_a_corrupt_listing_is_fetched_again(hub, cache, damage):
    ModelFiles(MODEL, cache).fetch("config.json")
    next(cache.rglob("listing.json")).write_text(damage)
    assert ModelFiles(MODEL, cache).names == ["config.json", "weights.bin"]


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        (404, ModelRefused, "has no acme/tiny; check the name"),
        (401, ModelRefused, "HF_TOKEN"),
        (403, ModelRefused, "refuses to serve acme/tiny"),
        (503, ModelError, "(HTTP 503); check the connection"),
    ],
)
def test_a_refusal_is_told_from_an_outage(hub, cache, status, kind, words):
    hub.models[MODEL] = status
    with pytest.raises(ModelError) as caught:
        ModelFiles(MODEL, cache).fetch("weights.bin")
    assert caught.type is kind
    assert words in one_line(caught)


def test_a_listed_file_that_is_refused_is_a_refusal(hub, cache):
    files = ModelFiles(MODEL, cache)
    assert files.names
    hub.models[MODEL] = 403
    with pytest.raises(ModelRefused, match="HTTP 403"):
        files.fetch("weights.bin")


def test_an_unreachable_hub_is_one_line(hub, cache, monkeypatch, capfd):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(ModelError) as caught:
            ModelFiles(MODEL, cache).fetch("weights.bin")
    assert "Cannot download acme/tiny" in one_line(caught)
    assert "check the connection" in one_line(caught)
    assert capfd.readouterr() == ("", "")


def test_another_programs_download_serves_when_the_hub_is_down(hub, cache):
    import huggingface_hub

    huggingface_hub.hf_hub_download(
        MODEL, "weights.bin", endpoint=hub.url, cache_dir=os.environ["HF_HUB_CACHE"]
    )
    hub.models[MODEL] = 503
    assert ModelFiles(MODEL, cache).fetch("weights.bin").read_bytes() == WEIGHTS


def test_a_download_that_another_program_has_only_begun_is_not_taken_for_the_model(hub, cache):
    import huggingface_hub

    huggingface_hub.hf_hub_download(
        MODEL, "config.json", endpoint=hub.url, cache_dir=os.environ["HF_HUB_CACHE"]
    )
    with pytest.raises(ModelError, match="not cached"):
        ModelFiles(MODEL, cache, cached_only=True).fetch("weights.bin")


def test_asking_for_cached_files_only_never_asks_the_hub(hub, cache):
    with pytest.raises(ModelError, match="not cached"):
        ModelFiles(MODEL, cache, cached_only=True).fetch("weights.bin")
    assert hub.requests == []


def test_a_download_larger_than_the_free_space_is_refused_at_the_start(hub, cache, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=len(WEIGHTS) - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    hub.tells_sizes = False
    with pytest.raises(ModelError) as caught:
        ModelFiles(MODEL, cache).fetch("weights.bin")
    assert "Not enough disk space to download acme/tiny: 2 MB" in one_line(caught)
    assert hub.downloads("weights.bin") == 0


def test_a_disk_that_fills_during_conversion_is_one_line_and_keeps_nothing(hub, cache):
    def write(target):
        target.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(ModelError) as caught:
        ModelFiles(MODEL, cache).converted("graph", write)
    assert "disk filled up" in one_line(caught)
    assert {path.name for path in cache.glob("models/*/*")} - {"lock"} == {"listing.json"}


def test_a_cache_that_cannot_be_written_names_the_setting(hub, cache):
    cache.write_text("a file, where a folder should be")
    with pytest.raises(ModelError) as caught:
        ModelFiles(MODEL, cache).fetch("weights.bin")
    assert "WELLREAD_CACHE" in one_line(caught)


@pytest.mark.parametrize("name", ["./missing", "/no/such/folder", "~nobody-here/x", "a/b/c", "a b", ""])
def test_a_missing_path_is_never_sent_to_the_hub(hub, cache, name):
    with pytest.raises(ModelError, match="There is no model at"):
        ModelFiles(name, cache).fetch("config.json")
    assert hub.requests == []
