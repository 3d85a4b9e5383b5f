"""A crew of Dask workers. The scheduler gives a lost worker's tasks to another."""

import logging
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import distributed

from wellread.core.errors import ClusterError, Unreadable, UsageError, WellreadError
from wellread.core.progress import Notice, Observer
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.encoders import Embedder, Vectors, is_served
from wellread.ingest import tasks
from wellread.ingest.crew import Prepared

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 2.0  # between two counts of the workers

T = TypeVar("T")


@contextmanager
def cluster_crew(
    address: str, settings: Settings, embedder: Embedder, observer: Observer
) -> Iterator["Cluster"]:
    with _quiet():
        client = _connect(address, min(_CONNECT_SECONDS, settings.cluster_seconds))
        crew = Cluster(client, address, settings, embedder, observer)
        try:
            yield crew
        finally:
            crew.dismiss()
            with suppress(OSError):  # which a timeout is
                client.close(_LOOK_SECONDS)  # the scheduler then drops our tasks


class Cluster:
    def __init__(
        self, client: Any, address: str, settings: Settings, embedder: Embedder, observer: Observer
    ) -> None:
        self._client, self._address, self._observer = client, address, observer
        self._executor: Executor = client.get_executor(pure=False)
        self._recipe, self._seconds = tasks.Recipe.of(settings), settings.cluster_seconds
        # A model server is sent its texts from here, where its key is and personal data is taken out.
        self._own_embedder = embedder if is_served(settings.embedder) else None
        self._is_dismissed = False
        self._threads, self._counted_at = 0, -_LOOK_SECONDS
        self._empty_since: float | None = None

    @property
    def width(self) -> int:
        """Workers may come and go."""
        if time.monotonic() - self._counted_at >= _LOOK_SECONDS:
            self._counted_at = time.monotonic()
            with self._explained():
                self._threads = sum(self._client.nthreads(callback_timeout=self._seconds).values())
        return max(1, self._threads)

    def prepare(self, resource: Resource, furniture: frozenset[str]) -> Iterable[Prepared]:
        future = self._submit(partial(tasks.prepare, self._recipe, resource, furniture))

        def results() -> Iterator[Prepared]:
            try:
                yield from self._result(future)
            except distributed.KilledWorker:
                raise Unreadable(
                    "each worker that read it died; give them more memory, or leave it out"
                ) from None

        return results()

    def embed(self, texts: Sequence[str]) -> Callable[[], Vectors]:
        if self._own_embedder:
            return partial(self._own_embedder.embed_passages, texts)
        future = self._submit(partial(tasks.embed, self._recipe, texts))

        def result() -> Vectors:
            try:
                return self._result(future)
            except distributed.KilledWorker:
                raise self._failed("its workers keep dying as they embed; see their logs") from None

        return result

    def dismiss(self) -> None:
        self._is_dismissed = True

    def _submit(self, task: "partial[T]") -> Future[T]:
        """As a `partial`, whose arguments Dask does not search for tasks of its own."""
        with self._explained():
            return self._executor.submit(task)

    def _result(self, future: Future[T]) -> T:
        while not wait([future], 0.2).done:
            if self._is_dismissed:
                raise self._failed("the reading was stopped")
            self._expect_workers()
        with self._explained():
            return future.result()

    def _expect_workers(self) -> None:
        if self.width and self._threads:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            self._observer(Notice(f"The cluster at {self._address} has no worker; waiting for one."))
        elif time.monotonic() - self._empty_since > self._seconds:
            raise self._failed(f"it has had no worker for {self._seconds:g} s; start one")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (WellreadError, distributed.KilledWorker):
            raise
        except Exception as error:  # a worker's may be of any class, and so are Dask's own
            is_lost = isinstance(error, CancelledError | TimeoutError) or self._client.status != "running"
            detail = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            raise self._failed(
                "the connection to it was lost" if is_lost else f"{detail}; check that it has this wellread"
            ) from error

    def _failed(self, why: str) -> ClusterError:
        return ClusterError(
            f"Cannot use the cluster at {self._address}: {why}. "
            "What was stored is safe, and the same command carries on from there."
        )


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks of what it also raises."""
    levels = {each: each.level for each in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _connect(address: str, seconds: float) -> Any:
    warnings.filterwarnings(
        "ignore", "Sending large graph"
    )  # a file's bytes, since workers have no shared disk
    try:
        return distributed.Client(address, timeout=seconds, set_as_default=False)  # type: ignore[no-untyped-call]
    except (ValueError, TypeError):
        raise UsageError(f"{address!r} is not a scheduler's address; write it as tcp://host:8786.") from None
    except (OSError, RuntimeError) as error:
        why = "no answer" if isinstance(error, OSError) else str(error).partition("\n")[0]
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {address} ({why}); start it, or leave out --cluster."
        ) from None
