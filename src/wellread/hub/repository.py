"""One model on the hub, and its folder in the download cache that other programs share."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wellread.core.progress import Observer, Progress, ignore
from wellread.hub.failures import explaining_hub, require_space

if TYPE_CHECKING:
    from huggingface_hub import HfApi

_ANSWER_SECONDS = 20.0
_QUIET_BYTES = 2**20  # smaller downloads are over before a progress bar could be read


class Repository:
    def __init__(self, name: str) -> None:
        self._name = name
        self.folder = _download_cache() / f"models--{name.replace('/', '--')}"

    def snapshot(self, revision: str) -> Path:
        return self.folder / "snapshots" / revision

    def newest_snapshot(self) -> Path | None:
        return max(self.folder.glob("snapshots/*/"), key=lambda path: path.stat().st_mtime, default=None)

    def list_files(self) -> tuple[str, dict[str, int]]:
        """The latest revision, and the size of each of its files: 0 where a mirror does not tell."""
        with self._client() as hub:
            model = hub.model_info(self._name, files_metadata=True, timeout=_ANSWER_SECONDS)
        return model.sha or "main", {file.rfilename: file.size or 0 for file in model.siblings or ()}

    def download(self, name: str, revision: str, observer: Observer) -> None:
        with self._client() as hub:
            from huggingface_hub import hf_hub_url

            # Asking first also fails at once when offline, where the download would retry for minutes.
            url = hf_hub_url(self._name, name, revision=revision, endpoint=hub.endpoint)
            size = hub.get_hf_file_metadata(url=url, timeout=_ANSWER_SECONDS).size or 0
            self.folder.mkdir(parents=True, exist_ok=True)
            self._remove_abandoned_downloads()
            require_space(self.folder, size, f"download {self._name}")
            task = f"Downloading {self._name}"
            hub.hf_hub_download(
                self._name,
                name,
                revision=revision,
                cache_dir=self.folder.parent,
                force_download=(self.snapshot(revision) / name).exists(),
                tqdm_class=meter(f"{task} ({name})", size, observer if size >= _QUIET_BYTES else ignore),
            )

    @contextmanager
    def _client(self) -> Iterator["HfApi"]:
        """The hub's client, without its telemetry or its log lines."""
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        from huggingface_hub import HfApi, constants

        constants.HF_HUB_DISABLE_TELEMETRY = True  # for a program that imported it before us
        client = HfApi(endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or None)
        logger = logging.getLogger("huggingface_hub")
        level = logger.level
        logger.setLevel(logging.CRITICAL)
        try:
            with explaining_hub(self._name):
                yield client
        finally:
            logger.setLevel(level)

    def _remove_abandoned_downloads(self) -> None:
        """The client names each attempt afresh, so a killed one stays. A live one holds its lock."""
        from filelock import FileLock

        for attempt in self.folder.glob("blobs/*.incomplete"):
            blob = attempt.name.partition(".")[0]
            lock = self.folder.parent / ".locks" / self.folder.name / f"{blob}.lock"
            with suppress(OSError), FileLock(lock, timeout=0):
                attempt.unlink()


def meter(task: str, size: int, observer: Observer) -> Any:
    """A class with as much of a tqdm bar as the hub's client calls, which reports to `observer`."""

    class Meter:
        def __init__(self, **_: object) -> None:
            self._written = self._received = 0
            self._report()

        def update(self, count: int) -> None:
            self._written += count
            self._report()

        def update_transfer(self, count: int) -> None:
            """Xet writes in rare bursts, and receives steadily but compressed, so both are counted."""
            self._received += count
            self._report()

        def _report(self) -> None:
            observer(Progress(task, min(max(self._written, self._received), size), size, "bytes"))

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_: object, **__: object) -> None:
            """There is nothing on the screen to close, describe or redraw."""

        close = refresh = set_postfix_str = set_transfer_postfix_str = __exit__

    return Meter


def _download_cache() -> Path:
    """Where `huggingface_hub` keeps downloads, worked out here because importing it is slow."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    return Path(os.environ.get("HF_HUB_CACHE") or f"{home}/hub").expanduser()
