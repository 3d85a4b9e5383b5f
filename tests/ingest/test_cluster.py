"""Against a real scheduler and real workers, with the real embedder."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import cluster
from tests.cli.running import as_json, wellread
from tests.faults import corpus
from tests.postgres import free_port
from tests.server.serving import eventually
from wellread import ClusterError, Library, Notice, Progress, UsageError
from wellread.ingest import reading, tasks

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with cluster.running(tmp_path_factory.mktemp("dask")) as running:
        running.worker(), running.worker()
        running.client.wait_for_workers(2, timeout=120)
        yield running


@pytest.fixture
def opened(tmp_path):
    return lambda home="home", **settings: Library(tmp_path / home, model="none", reranker="none", **settings)


def test_add_and_refresh_make_the_same_library_as_one_machine_does(dask, opened, tmp_path, monkeypatch):
    with opened("alone") as alone, opened(cluster=dask.address) as spread:
        for edition, read in enumerate([lambda it: it.add(tmp_path / "docs"), Library.refresh]):
            corpus.write(tmp_path / "docs", edition)
            (tmp_path / "docs/torn.pdf").write_bytes(b"%PDF-1.4 torn")
            (tmp_path / "docs/empty.md").write_text("")
            expected = read(alone)
            with monkeypatch.context() as patch:
                patch.setattr("wellread.convert.convert", None)
                patch.setattr(spread._embedder, "embed_passages", None)
                report = read(spread)
            for name in ("added", "updated", "unchanged", "removed", "failed", "skipped", "passages"):
                assert getattr(report, name) == getattr(expected, name)
            assert report.failed and corpus.everything(spread) == corpus.everything(alone)
    loads = dask.client.run(
        lambda: __import__("wellread.ingest.tasks").ingest.tasks._opened.cache_info().misses
    )
    assert list(loads.values()) == [1, 1]


def test_the_flags_reach_the_cluster(dask, folder):
    assert as_json("add", folder({"a.md": "A horse."}), "--cluster", dask.address)["embedded"] == 1
    folder({"a.md": "A zebra."})
    assert as_json("refresh", "--cluster", dask.address)["updated"] == 1
    for command in ("refresh", "reindex"):
        done = wellread(
            command,
            "--cluster",
            f"127.0.0.1:{free_port()}",
            env={**os.environ, "WELLREAD_CLUSTER_SECONDS": "0.5"},
        )
        assert done.returncode == 1 and "Cannot reach a Dask scheduler" in done.stderr


def test_the_source_is_read_only_a_little_ahead_of_the_workers(dask, opened, folder, monkeypatch):
    most, receive = [], reading.Reading._receive
    monkeypatch.setattr(
        reading.Reading, "_receive", lambda it, job: (most.append(len(it._in_hand)), receive(it, job))
    )
    with opened(cluster=dask.address) as library:
        assert library.add(folder({f"{n}.md": f"Page {n}." for n in range(40)})).added == 40
    assert max(most) == 2 * reading.RESOURCES_FOR_EACH


def test_a_site_gets_the_same_requests_as_without_a_cluster(dask, opened, serve_folder, tmp_path):
    corpus.write(site := tmp_path / "site", 0)
    (site / "robots.txt").write_text("User-agent: *\nDisallow: /page-1\n")
    url, answered = serve_folder(site)
    with opened("alone") as alone, opened(cluster=dask.address) as spread:
        alone.add(url)
        expected, answered[:] = sorted(answered), []
        assert spread.add(url).added > 20
    assert sorted(answered) == expected and not any(path.startswith("/page-1") for path, _ in answered)


def test_no_secret_is_sent_to_the_workers(opened):
    with opened(
        alert_webhook="https://example.com/hunter2", mcp_servers={"a": {"url": "http://hunter2"}}
    ) as library:
        assert "hunter2" not in repr(tasks.Recipe.of(library._settings).settings)


def test_a_worker_of_another_version_is_refused(dask, opened, folder, monkeypatch):
    monkeypatch.setattr("wellread.text.chunking.VERSION", "other")
    with (
        opened(cluster=dask.address) as library,
        pytest.raises(ClusterError, match="same version and extras"),
    ):
        library.add(folder({"a.md": "A horse."}))


def test_an_address_that_is_none_is_named(dask, opened, folder):
    with opened(cluster="nonsense://") as library, pytest.raises(UsageError, match="tcp://host:8786"):
        library.add(folder({"a.md": "A horse."}))


def test_a_cluster_with_no_worker_is_waited_for_and_then_named(opened, folder, tmp_path):
    reports, docs = [], folder({"a.md": "A horse."})
    with cluster.running(tmp_path) as empty:
        library = opened(cluster=empty.address, cluster_seconds=2, on_progress=reports.append)
        with library, pytest.raises(ClusterError, match="no worker for 2 s"):
            library.add(docs)
    assert sum(isinstance(each, Notice) and "has no worker" in each.text for each in reports) == 1
    with opened() as library:
        assert library.add(docs).added == 1


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP])
def test_a_scheduler_that_dies_or_freezes_gets_one_line(tmp_path, folder, monkeypatch, blow):
    monkeypatch.setenv("WELLREAD_CLUSTER_SECONDS", "4")
    with cluster.running(tmp_path) as doomed, ThreadPoolExecutor(1) as thread:
        adding = thread.submit(wellread, "add", folder({"a.md": "A horse."}), "--cluster", doomed.address)
        eventually(lambda: doomed.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        doomed.client.close()
        doomed.scheduler.send_signal(blow)
        done = adding.result()
    assert done.returncode == 1 and "connection to it was lost" in " ".join(done.stderr.split())


def test_a_scheduler_that_dies_is_named_and_loses_nothing(opened, tmp_path):
    corpus.write(docs := tmp_path / "docs", 0)
    with cluster.running(tmp_path) as doomed:

        def kill_it_half_way(report):
            if isinstance(report, Progress) and report.task == "Reading" and report.done == 10:
                doomed.scheduler.kill()

        doomed.worker()
        doomed.client.close()
        library = opened(cluster=doomed.address, on_progress=kill_it_half_way)
        with library, pytest.raises(ClusterError, match=r"was lost.*carries on"):
            library.add(docs)
    assert not [each for each in threading.enumerate() if each.name.startswith("wellread-embedding")]
    with opened() as library:
        report = library.add(docs)
        assert report.unchanged >= 10 and report.added and not library.status().unembedded
