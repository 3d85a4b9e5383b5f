"""A model's files, and the one-time conversions of them.

Downloads go to the hub's own cache. wellread's cache holds each model's file listing, pinned to a
revision, and whatever was converted. With the listing at hand, a cached model needs neither the
network nor the hub's client.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from wellread.core.errors import ModelError
from wellread.core.progress import Notice, Observer, ignore
from wellread.hub.failures import ModelRefused, explaining_disk, first_line
from wellread.hub.repository import Repository

_HUB_ID = re.compile(r"\w[\w.-]{0,95}(/\w[\w.-]{0,95})?", re.ASCII)
_WEIGHTS, _WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"
_WEIGHT_KINDS = (".safetensors", ".onnx", ".gguf", ".bin")
_LISTING = "listing.json"
_SILENT_WAIT_SECONDS = 1


@dataclass(frozen=True, slots=True)
class ModelState:
    """What is known of a model without loading it or contacting the network."""

    role: Literal["embedder", "reranker", "reader", "checker", "chat"]
    name: str
    path: Path | None
    """The file that would be loaded, or `None` if it has yet to be downloaded or converted."""
    device: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Listing:
    revision: str
    sizes: dict[str, int]
    """Each file's size, or 0 while it is unknown."""


def is_hub_id(name: str) -> bool:
    """Whether `name` is spelled like a hub id. An existing path of that name still comes first."""
    return bool(_HUB_ID.fullmatch(name)) and ".." not in name and "--" not in name


def local_path(name: str) -> Path | None:
    """The file or folder that `name` means, if there is one."""
    with suppress(OSError, RuntimeError, ValueError):
        if name and (path := Path(name).expanduser()).exists():
            # A link to a file keeps its own name, which is how the parts of a split model are found.
            return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    return None


class NotCached(ModelError):
    """Nothing is wrong with the model, but it has yet to be downloaded or converted."""


class ModelFiles:
    """The files of one model. With `cached_only`, whatever would take work is a `ModelError`."""

    def __init__(
        self, name: str, cache: Path, observer: Observer = ignore, *, cached_only: bool = False
    ) -> None:
        self._local = local_path(name)
        self.name = str(self._local or name)
        self._observer = observer
        self._cached_only = cached_only
        self._repository = Repository(name)
        label = f"{self._local.name}-{_digest(self.name)}" if self._local else name.replace("/", "--")
        self._home = cache / "models" / label

    @property
    def names(self) -> Sequence[str]:
        return sorted(self._listing.sizes)

    @property
    def is_file(self) -> bool:
        return self._local is not None and self._local.is_file()

    @property
    def has_safetensors(self) -> bool:
        return _WEIGHTS in self._listing.sizes or _WEIGHTS_INDEX in self._listing.sizes

    def fetch(self, name: str) -> Path:
        """The path of one file, downloaded first if it is absent or has the wrong size."""
        listing = self._listing
        if name not in listing.sizes:
            raise ModelRefused(f"{self.name} has no file {name}; check the name, or choose another model.")
        if self._local:
            return self._local if self.is_file else self._local / name
        path = self._repository.snapshot(listing.revision) / name
        if not _has_size(path, listing.sizes[name]):
            with self._preparing():
                if not _has_size(path, listing.sizes[name]):
                    self._repository.download(name, listing.revision, self._observer)
                    listing.sizes[name] = path.stat().st_size
                    self._save(listing)
        return path

    def fetch_safetensors(self) -> list[Path]:
        if _WEIGHTS in self._listing.sizes:
            return [self.fetch(_WEIGHTS)]
        shards = set(self.read_json(_WEIGHTS_INDEX).get("weight_map", {}).values())
        return [self.fetch(shard) for shard in sorted(shards)]

    def read_json(self, name: str) -> Any:
        """The content of a JSON file, or `{}` if the model has no such file."""
        if name not in self._listing.sizes:
            return {}
        path = self.fetch(name)
        try:
            return json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise self.unloadable(path, error) from error

    def converted(self, name: str, write: Callable[[Path], object], version: int = 1) -> Path:
        """A file that `write` makes, once for each revision of the model and `version` of the converter.

        It appears whole or not at all, and replaces earlier ones.
        """
        path = self._home / f"{self._listing.revision[:12]}.v{version}-{name}"
        if not _has_size(path, 0):
            with self._preparing():
                for outdated in set(self._home.glob(f"*-{name}*")) - {path}:
                    outdated.unlink()
                if not path.exists():
                    _write_whole(path, write)
        return path

    def unloadable(self, path: Path, error: Exception) -> ModelError:
        """The error for a file that is there but cannot be used."""
        if path.is_relative_to(self._home):
            remedy = "delete it, and it will be converted again"
        elif self._local:
            remedy = "replace it, or choose another model"
        else:
            remedy = f"delete {self._repository.folder} to download it again, or choose another model"
        return ModelError(f"Cannot load {path} ({first_line(error)}); {remedy}.")

    @cached_property
    def _listing(self) -> _Listing:
        if self._local:
            with explaining_disk(self.name):
                return _Listing("", {self._local.name: 0}) if self.is_file else _list_folder(self._local)
        if not is_hub_id(self.name):
            raise ModelError(f"There is no model at {self.name}; give a folder or a hub id (owner/name).")
        with suppress(OSError, ValueError, TypeError, KeyError):
            saved = json.loads((self._home / _LISTING).read_bytes())
            return _Listing(str(saved["revision"]), dict(saved["sizes"]))
        try:
            self._allow_work()
            listing = _Listing(*self._repository.list_files())
        except ModelError:
            # A machine that cannot reach the hub may have been given a copy of the download cache.
            snapshot = self._repository.newest_snapshot()
            sizes = _list_folder(snapshot).sizes if snapshot else {}
            if snapshot and any(name.endswith(_WEIGHT_KINDS) for name in sizes):  # or it was only begun
                return _Listing(snapshot.name, sizes)
            raise
        with self._preparing():
            self._save(listing)
        return listing

    def _save(self, listing: _Listing) -> None:
        _write_whole(self._home / _LISTING, lambda draft: draft.write_text(json.dumps(asdict(listing))))

    def _allow_work(self) -> None:
        if self._cached_only:
            raise NotCached(f"{self.name} is not cached yet; it is prepared when first used.")

    @contextmanager
    def _preparing(self) -> Iterator[None]:
        """Keep other threads and processes from writing this model's files. A kill frees the lock."""
        self._allow_work()
        from filelock import FileLock, Timeout

        with explaining_disk(self.name):
            self._home.mkdir(parents=True, exist_ok=True)
            lock = FileLock(
                self._home / "lock", is_singleton=True
            )  # a conversion downloads while it holds it
            try:
                held = lock.acquire(timeout=_SILENT_WAIT_SECONDS)
            except Timeout:
                self._observer(Notice(f"Waiting for another wellread to finish preparing {self.name}."))
                held = lock.acquire()
            with held:
                yield


def _has_size(path: Path, size: int) -> bool:
    """A size of 0 stands for any."""
    with suppress(OSError):
        return size in (path.stat().st_size, 0)
    return False


def _list_folder(folder: Path) -> _Listing:
    """The revision changes with any file, so that retrained weights are converted afresh."""
    paths = sorted([*folder.glob("[!.]*"), *folder.glob("[!.]*/*")])
    found = {path.relative_to(folder).as_posix(): path.stat() for path in paths if path.is_file()}
    stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in found.items()]
    return _Listing(_digest(repr(stamps)), {name: stat.st_size for name, stat in found.items()})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _write_whole(path: Path, write: Callable[[Path], object]) -> None:
    draft = path.with_name(f"{path.name}.draft")  # the same for each attempt, so killed ones do not pile up
    try:
        write(draft)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
