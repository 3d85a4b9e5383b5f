"""A real Dask cluster on loopback, whose workers are processes that a test may kill."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.postgres import free_port, missing


class Cluster:
    def __init__(self, running, folder):
        self._running, self._folder = running, folder
        self.address = f"tcp://127.0.0.1:{(port := free_port())}"
        self.scheduler = self._start("scheduler", "--port", str(port))

    def worker(self, *more):
        """With no nanny, so that it stays dead."""
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", *more)

    def _start(self, role, *arguments):
        on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *on_loopback]
        process = self._running.enter_context(
            subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        )
        self._running.callback(process.kill)
        return process


@contextmanager
def running(folder):
    try:
        import distributed
    except ImportError:
        missing("needs the cluster extra")
    with ExitStack() as started:
        cluster = Cluster(started, folder)
        cluster.client = distributed.Client(cluster.address, timeout=120, set_as_default=False)
        started.callback(cluster.client.close, timeout=5)
        yield cluster
