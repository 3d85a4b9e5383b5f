"""A model's files, from the Hugging Face hub or a folder, and the one-time conversions of them.

Downloads go to the hub's own cache, which other programs share. wellread's cache holds each model's
file listing, pinned to a commit, and whatever was converted. With the listing at hand, a cached
model needs neither the network nor `huggingface_hub`.
"""

import errno
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, Self

from wellread.core.errors import ModelError
from wellread.core.progress import Notice, Observer, Progress, ignore

_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_LISTING_SECONDS = 20.0
_QUIET_BYTES = 2**20  # smaller downloads are over before a progress bar could be read
_WEIGHTS, _WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"


class ModelRefused(ModelError):
    """The hub answered, and will not serve this model: asking again soon would not help."""


@dataclass(frozen=True, slots=True)
class ModelState:
    """What is known of a model without loading it or contacting the network."""

    role: Literal["embedder", "reranker", "chat"]
    name: str
    path: Path | None
    """The file that would be loaded, or `None` if it has yet to be downloaded or converted."""
    device: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Listing:
    revision: str
    sizes: Mapping[str, int]
    """Each file's size, or 0 where the hub does not tell."""


def is_hub_id(name: str) -> bool:
    """Whether `name` is spelled like a hub id. An existing path of that name still comes first."""
    return bool(_HUB_ID.fullmatch(name)) and ".." not in name and "--" not in name


def local_path(name: str) -> Path | None:
    """The file or folder that `name` means, if there is one."""
    path = os.path.expanduser(name)  # noqa: PTH111 (pathlib raises on an unknown user)
    return Path(path).resolve() if name and os.path.exists(path) else None  # noqa: PTH110 (or a long name)


class ModelFiles:
    """The files of one model. With `offline`, whatever is not cached is a `ModelError`."""

    def __init__(self, name: str, cache: Path, observer: Observer = ignore, *, offline: bool = False) -> None:
        self._local = local_path(name)
        self.name = str(self._local or name)
        self._observer = observer
        self._offline = offline
        self._repository = _hub_cache() / f"models--{name.replace('/', '--')}"
        label = f"{self._local.name}-{_digest(self.name)}" if self._local else name.replace("/", "--")
        self._home = cache / "models" / label

    @property
    def names(self) -> Sequence[str]:
        return sorted(self._listing.sizes)

    @property
    def is_file(self) -> bool:
        return self._local is not None and self._local.is_file()

    def fetch(self, name: str) -> Path:
        """The path of one file, downloaded first if it is absent or has the wrong size."""
        if name not in self._listing.sizes:
            raise ModelRefused(f"{self.name} has no file {name}; check the name, or choose another model.")
        if self._local:
            return self._local if self.is_file else self._local / name
        path = self._repository / "snapshots" / self._listing.revision / name
        if not self._is_whole(path, name):
            self._require_network()
            with _explained(self.name), self._exclusively():
                if not self._is_whole(path, name):
                    self._download(name, path)
        return path

    def read_json(self, name: str) -> Any:
        """The content of a JSON file, or `{}` if the model has no such file."""
        if name not in self._listing.sizes:
            return {}
        path = self.fetch(name)
        try:
            return json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise self.unloadable(path, error) from error

    @property
    def has_safetensors(self) -> bool:
        return _WEIGHTS in self._listing.sizes or _WEIGHTS_INDEX in self._listing.sizes

    def fetch_safetensors(self) -> list[Path]:
        if _WEIGHTS in self._listing.sizes:
            return [self.fetch(_WEIGHTS)]
        shards = set(self.read_json(_WEIGHTS_INDEX).get("weight_map", {}).values())
        return [self.fetch(shard) for shard in sorted(shards)]

    def converted(self, name: str, write: Callable[[Path], None]) -> Path:
        """A file that `write` makes from this revision of the model, once. It appears whole or not at all."""
        path = self._home / f"{self._listing.revision[:12]}-{name}"
        if not path.exists():
            self._require_network()
            with _explained(self.name), self._exclusively():
                if not path.exists():
                    _write_whole(path, write)
                for outdated in set(self._home.glob(f"*-{name}")) - {path}:
                    outdated.unlink()
        return path

    def unloadable(self, path: Path, error: Exception) -> ModelError:
        """The error for a file that is there but cannot be used."""
        if path.is_relative_to(self._home):
            remedy = "delete it, and it will be converted again"
        elif self._local:
            remedy = "replace it, or choose another model"
        else:
            remedy = f"delete {self._repository} to download it again, or choose another model"
        return ModelError(f"Cannot load {path} ({first_line(error)}); {remedy}.")

    @cached_property
    def _listing(self) -> _Listing:
        if self._local and self.is_file:
            return _Listing("", {self._local.name: 0})
        if self._local:
            with _explained(self.name):
                return _list_folder(self._local)
        if not is_hub_id(self.name):
            raise ModelError(f"There is no model at {self.name}; give a folder or a hub id (owner/name).")
        path = self._home / "listing.json"
        with suppress(OSError, ValueError, TypeError):
            return _Listing(**json.loads(path.read_bytes()))
        try:
            self._require_network()
            with _explained(self.name):
                listing = _list_repository(self.name)
        except ModelError:
            if downloaded := self._list_snapshot():
                return downloaded
            raise
        with _explained(self.name), self._exclusively():
            _write_whole(path, lambda draft: draft.write_text(json.dumps(asdict(listing))))
        return listing

    def _list_snapshot(self) -> _Listing | None:
        """What another program left in the hub's cache, for a machine that cannot reach the hub."""
        with suppress(OSError):
            revision = (self._repository / "refs" / "main").read_text().strip()
            if sizes := _list_folder(self._repository / "snapshots" / revision).sizes:
                return _Listing(revision, sizes)
        return None

    def _is_whole(self, path: Path, name: str) -> bool:
        return path.is_file() and self._listing.sizes[name] in (0, path.stat().st_size)

    def _require_network(self) -> None:
        if self._offline:
            raise ModelError(f"{self.name} is not cached yet; use it once while online.")

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        """Keep other threads and processes from writing this model's files. A kill frees the lock."""
        from filelock import FileLock, Timeout

        self._home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._home / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            self._observer(Notice(f"Waiting for another wellread to finish preparing {self.name}."))
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _download(self, name: str, path: Path) -> None:
        size = self._listing.sizes[name]
        self._repository.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_downloads(self._repository)
        require_space(self._repository, size, f"download {self.name}")
        observer = self._observer if size == 0 or size >= _QUIET_BYTES else ignore
        with _hub_client() as hub:
            hub.hf_hub_download(
                self.name,
                name,
                revision=self._listing.revision,
                cache_dir=self._repository.parent,
                force_download=path.exists(),
                tqdm_class=partial(_Meter, f"Downloading {self.name} ({name})", observer),
            )


def require_space(folder: Path, size: int, purpose: str) -> None:
    """Refuse at the start what would fill the disk after minutes of work."""
    free = shutil.disk_usage(folder).free
    if free < size:
        raise ModelError(
            f"Not enough disk space to {purpose}: {size / 1e6:,.0f} MB is needed in {folder}, "
            f"which has {free / 1e6:,.0f} MB; free some space and try again."
        )


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")[:200]


class _Meter:
    """As much of a tqdm bar as `huggingface_hub` calls, reporting to an observer instead."""

    def __init__(self, task: str, observer: Observer, total: int | None = None, **_: object) -> None:
        self._task, self._observer = task, observer
        self.total, self.n = total, 0
        self.update(0)

    def update(self, count: float = 1) -> None:
        self.n += int(count)
        self._observer(Progress(self._task, self.n, self.total, "bytes"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There is nothing on the screen to close, describe or redraw."""

    close = refresh = set_postfix_str = set_transfer_postfix_str = update_transfer = __exit__


def _hub_cache() -> Path:
    """Where `huggingface_hub` keeps downloads, worked out here because importing it is slow."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    return Path(os.environ.get("HF_HUB_CACHE") or f"{home}/hub").expanduser()


@contextmanager
def _hub_client() -> Iterator[Any]:
    """The hub's client, without its telemetry or its log lines."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub

    client = huggingface_hub.HfApi(endpoint=os.environ.get("HF_ENDPOINT", "").rstrip("/") or None)
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield client
    finally:
        logger.setLevel(level)


def _list_repository(name: str) -> _Listing:
    with _hub_client() as hub:
        model = hub.model_info(name, files_metadata=True, timeout=_LISTING_SECONDS)
    return _Listing(model.sha, {file.rfilename: file.size or 0 for file in model.siblings or ()})


def _list_folder(folder: Path) -> _Listing:
    """The revision changes with any file, so that retrained weights are converted afresh."""
    paths = sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/*")])
    found = {path.relative_to(folder).as_posix(): path.stat() for path in paths if path.is_file()}
    stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in found.items()]
    return _Listing(_digest(repr(stamps)), {name: stat.st_size for name, stat in found.items()})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _write_whole(path: Path, write: Callable[[Path], object]) -> None:
    # One name for every attempt, so that each overwrites what a killed one left.
    draft = path.with_name("draft")
    try:
        write(draft)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_downloads(repository: Path) -> None:
    """`huggingface_hub` names each attempt afresh, and a killed one stays. A live one holds its lock."""
    from filelock import FileLock

    for attempt in repository.glob("blobs/*.incomplete"):
        blob = attempt.name.partition(".")[0]
        lock = repository.parent / ".locks" / repository.name / f"{blob}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            attempt.unlink()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Turn what the network, the hub and the disk raise into one line."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the hub's clients raise anything from OSError to RuntimeError
        raise _explain(name, error) from error


def _explain(name: str, error: Exception) -> ModelError:
    cause = error.__cause__ or error  # the hub's client hides a refusal behind "not in the cache"
    responses = (getattr(each, "response", None) for each in (error, cause))
    status = next((response.status_code for response in responses if response is not None), None)
    if status in (401, 404):
        return ModelRefused(f"The model hub has no {name}; check the name, or set HF_TOKEN if it is private.")
    if status in (403, 451):
        return ModelRefused(
            f"The model hub refuses to serve {name} (HTTP {status}); choose another model, "
            "or set HF_TOKEN if it is gated."
        )
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error):
        return ModelError(f"The disk filled up while preparing {name}; free some space and try again.")
    if isinstance(error, OSError) and (error.filename or error.errno == errno.EFBIG):
        return ModelError(
            f"Cannot prepare {name}: {error.strerror} ({error.filename or 'in the cache'}); "
            "correct that, or set WELLREAD_CACHE and HF_HOME to folders that can be written."
        )
    reason = f"HTTP {status}" if status else first_line(cause).partition(". ")[0]
    return ModelError(
        f"Cannot download {name} ({reason}); check the connection and try again, or name a local folder."
    )
