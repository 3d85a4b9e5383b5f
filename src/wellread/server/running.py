"""Starts the server, and stops it without losing anything."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import uvicorn

from wellread.core.errors import UsageError, WellreadError
from wellread.server.app import create_app
from wellread.server.desk import Desk
from wellread.server.hosts import is_loopback
from wellread.server.served import Served

GRACE_SECONDS = 5
WATCH_SECONDS, REST_SECONDS = 30.0, 60.0


class Server(uvicorn.Server):
    """It takes its address when it is made, and answers while it is `running`."""

    def __init__(self, library: Served, host: str, port: int) -> None:
        is_exposed = not is_loopback(host)
        if (is_exposed or library.settings.server_names) and all(e.revoked_at for e in library.tokens()):
            reached = f"at {host}" if is_exposed else "by its server_names"
            raise UsageError(
                f"Other machines could reach the server {reached}, and the library has no token; "
                "make one with `wellread token create NAME --admin`."
            )
        self.desk = Desk(library)
        app = create_app(self.desk, is_exposed=is_exposed)
        self._socket = _listen(host, port)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        super().__init__(
            uvicorn.Config(
                app,
                log_config=None,
                log_level="critical",  # its lines have addresses and URLs
                access_log=False,
                server_header=False,
                proxy_headers=False,
                ws="none",
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )

    @contextmanager
    def running(self) -> Iterator[threading.Thread]:
        """On a thread, which leaves signals to the caller. At the end, answers are cut short and stored."""
        thread = threading.Thread(target=self.run, args=[[self._socket]], name="wellread-server", daemon=True)
        with closing(self._socket), closing(self.desk):
            thread.start()
            try:
                yield thread
            finally:
                self.should_exit = True
                self.desk.stop_all()
                thread.join()


@contextmanager
def upkeep(library: Served, *, tends: bool = True) -> Iterator[None]:
    """Spikes are looked for on a thread of their own, since one refresh may take many minutes."""
    stop = threading.Event()

    def tend() -> None:
        for goal in library.watch(stop=stop):
            library.monitor.goal(goal)

    def keep_at(work: Callable[[], object], pause: float) -> None:
        while not stop.is_set():
            try:
                work()
            except Exception as error:  # noqa: BLE001 (upkeep must outlive it)
                library.monitor.fault(error)
            stop.wait(pause)

    chores = [(library.monitor.look_for_spikes, WATCH_SECONDS), *[(tend, REST_SECONDS)] * tends]
    threads = [threading.Thread(target=keep_at, args=e, name="wellread-upkeep", daemon=True) for e in chores]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(GRACE_SECONDS)  # a goal that takes longer is taken up next time


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise WellreadError(
            f"Cannot listen on {host}:{port} ({reason}); choose another --host or --port."
        ) from None
