"""A real PostgreSQL server on loopback, with pgvector if it is installed."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

PASSWORD = "hunter2-secret"


def missing(reason):
    """CI promises to have everything, so there a skip is a failure."""
    (pytest.fail if os.environ.get("WELLREAD_TEST_STRICT") else pytest.skip)(reason)


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


class Server:
    def __init__(self, programs, folder):
        self._programs, self.folder, self.port = programs, Path(folder), free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._names = (f"library_{n}" for n in count())
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(folder, self._user)
        init = [
            "initdb",
            "-U",
            "ada",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "-N",
            "--no-locale",
        ]
        try:  # with a locale that sorts otherwise than by bytes, as most real servers have
            self._run(*init, "--locale-provider=icu", "--icu-locale=en")
        except subprocess.CalledProcessError:
            self._run(*init)

    def url(self, name="postgres"):
        return f"postgresql://ada:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {self.port} -k '' -F")

    def stop(self):
        """As in a crash: it recovers from its log when it next starts."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def execute(self, statement, url=None):
        import psycopg

        with psycopg.connect(
            url or self.url(), autocommit=True, options="-c search_path=wellread,public"
        ) as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def database(self, options=""):
        """The URL of a new, empty one."""
        self.execute(f"CREATE DATABASE {(name := next(self._names))} {options}")
        yield self.url(name)
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


def _has_pgvector(programs):
    return any((programs.parent / folder / "vector.so").exists() for folder in ("lib", "lib/postgresql"))


@contextmanager
def running():
    try:
        import psycopg  # noqa: F401
    except ImportError:
        missing("needs the postgres extra")
    places = [*map(Path, os.get_exec_path()), *Path("/usr/lib/postgresql").glob("*/bin")]
    if not (found := [(each / "initdb").resolve().parent for each in places if (each / "initdb").exists()]):
        missing("needs PostgreSQL's server programs on the PATH")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(max(found, key=_has_pgvector), folder)
        server.start()
        try:
            yield server
        finally:
            with suppress(subprocess.CalledProcessError):
                server.stop()
