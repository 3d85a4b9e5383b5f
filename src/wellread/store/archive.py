"""A library as one file: a ZIP of a manifest, the catalog in SQLite, and any files that were uploaded.

So an archive of an earlier format is opened by the same migrations as a library of that format.
"""

import json
import os
import shutil
import uuid
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import filelock
from sqlalchemy import Connection, inspect

from wellread.core.clock import now
from wellread.core.errors import NotFound, StorageError, UsageError
from wellread.core.progress import Notice, Observer
from wellread.core.reports import Archived
from wellread.core.users import OWNER
from wellread.store import (
    changes,
    copying,
    documents,
    passages,
    properties,
    runs,
    sources,
    uploads,
    verifying,
)
from wellread.store.catalog import Catalog
from wellread.store.schema import FORMAT_VERSION
from wellread.store.sqlite import CATALOG_FILE, Sqlite

LAYOUT = 1  # of the archive itself
MANIFEST = "wellread.json"
_IMPORTED = "imported"


@dataclass(frozen=True, slots=True)
class _Manifest:
    layout: int
    format: int
    id: str
    made_at: str


def export(catalog: Catalog, path: Path, observer: Observer) -> Archived:
    """`path` is whole or as it was. It takes the place of an earlier archive, and of nothing else."""
    with _explained(f"Cannot write {path}"):
        if is_replacing := path.exists():
            _refuse_unless_archive(path)
        with _scratch(path.with_name(f".{path.name}.partial")) as folder:
            copying.snapshot(catalog, folder, observer)
            with closing(Catalog(folder)) as copy, copy.read() as db:
                contents, uploaded = _contents(db), [unquote(place) for place in uploads.every(db)]
                faults = copy.database.faults()
                is_damaged = faults or verifying.damaged_documents(db)
            # A nightly job must not wipe out the backup on the very night that it is needed.
            if is_damaged or not contents.sources:
                doubt = (
                    "is damaged; run `wellread doctor`"
                    if is_damaged
                    else "has no source; check --home and --db"
                )
                doubt = f"The library in {catalog.database.place} {doubt}."
                if faults or is_replacing:
                    raise StorageError(f"{doubt} Nothing was written to {path}.")
                observer(Notice(doubt))
            _pack(folder / "archive", {CATALOG_FILE: folder} | dict.fromkeys(uploaded, catalog.home))
            (folder / "archive").replace(path)
    return contents


def restore(catalog: Catalog, path: Path, observer: Observer) -> Archived:
    """In one transaction, and only into a library that holds nothing."""
    with _explained(f"Cannot import {path} into {catalog.home}"), _opened(path) as (archive, manifest):
        with catalog.read() as db:
            if properties.get(db, _IMPORTED) == _receipt(db, manifest):
                observer(Notice("This archive has already been imported here, so nothing was copied."))
                return _contents(db)
            _refuse_unless_blank(db, catalog)
        with _scratch(catalog.home / ".importing") as folder:
            archive.extractall(folder)
            with _unpacked(folder) as original, catalog.write() as db:
                _refuse_unless_blank(db, catalog)
                copying.copy_rows(original, catalog, db, observer)
                if not catalog.is_shared:
                    _take_uploads(db, folder, catalog.home)
                properties.put(db, _IMPORTED, _receipt(db, manifest))
                return _contents(db)


def _pack(path: Path, files: Mapping[str, Path]) -> None:
    """`files` has each one's name, and the folder that it is in."""
    manifest = _Manifest(LAYOUT, FORMAT_VERSION, uuid.uuid4().hex, now().isoformat(timespec="seconds"))
    with open(path, "wb", opener=lambda name, how: os.open(name, how, 0o600)) as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps(asdict(manifest)))
            for name, folder in files.items():
                with suppress(FileNotFoundError):  # a shared library keeps no uploads
                    archive.write(folder / name, name)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _unpacked(folder: Path) -> Iterator[Catalog]:
    with closing(Sqlite(folder)) as file:
        try:
            with file.read() as db:
                is_a_catalog = inspect(db).has_table("alembic_version")
            faults = file.faults() if is_a_catalog else ["it has no catalog"]
        except StorageError:
            faults = ["its catalog cannot be read"]
    if faults:
        raise BadZipFile(faults[0])
    with closing(Catalog(folder)) as catalog:
        yield catalog


def _take_uploads(db: Connection, folder: Path, home: Path) -> None:
    """Only those that a source names, which is then moved to this home."""
    arrived = {each.relative_to(folder).as_posix(): each for each in folder.glob(f"{uploads.FOLDER}/*/*")}
    for place, uri in uploads.every(db).items():
        if file := arrived.get(unquote(place)):
            (target := home / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target)
            uploads.bring_home(db, uri, home)


def _receipt(db: Connection, manifest: _Manifest) -> str:
    """By which an import that was killed after its commit is told from one into a library in use."""
    return f"{manifest.id} {changes.latest(db, changes.ALL_CHANGES).change} {_contents(db).answers}"


def _contents(db: Connection) -> Archived:
    return Archived(
        len(sources.every(db, OWNER)), documents.count(db, OWNER), passages.count(db, OWNER), runs.count(db)
    )


def _refuse_unless_blank(db: Connection, catalog: Catalog) -> None:
    if not copying.is_blank(db):
        raise UsageError(
            f"The library in {catalog.database.place} is not empty, and an import would write over it; "
            "import into a new --home, or a new database with --db."
        )


def _refuse_unless_archive(path: Path) -> None:
    try:
        with _opened(path):
            pass
    except (UsageError, StorageError):
        raise UsageError(f"{path} exists and is not a wellread archive; name another file.") from None


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, _Manifest]]:
    if not path.exists():
        raise NotFound(f"There is no file {path}; name one that `wellread export` wrote.")
    try:
        archive = ZipFile(path)
        facts = json.loads(archive.read(MANIFEST))
        is_newer = facts["layout"] > LAYOUT or facts["format"] > FORMAT_VERSION
        manifest = None if is_newer else _Manifest(**facts)
        archive.getinfo(CATALOG_FILE)
    except (BadZipFile, KeyError, ValueError, TypeError, IsADirectoryError, zlib.error):
        raise UsageError(
            f"{path} is not a whole wellread archive; name one that `wellread export` wrote."
        ) from None
    with archive:
        if manifest is None:
            raise StorageError(f"{path} was made by a newer wellread; upgrade wellread to import it.")
        try:
            yield archive, manifest
        except (BadZipFile, EOFError, zlib.error) as error:
            raise StorageError(
                f"{path} is damaged ({error}), and nothing was imported; use another."
            ) from None


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """For its owner's eyes. It has a fixed name, so that what a killed run left goes with the next."""
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        with filelock.FileLock(folder / "lock", timeout=0):
            try:
                shutil.rmtree(folder / "work", ignore_errors=True)
                (folder / "work").mkdir()
                yield folder / "work"
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except filelock.Timeout:
        raise StorageError(
            f"Another process is at work in {folder}; try again when it has finished."
        ) from None


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{what} ({error.strerror or error}); check the path, its permissions and the free space."
        ) from None
