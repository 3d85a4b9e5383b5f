"""Checks on a library and on the installation. They load no model, and contact no model's server."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from wellread import llm
from wellread.convert import ocr
from wellread.core.errors import WellreadError, install_command
from wellread.core.reports import Check, Status
from wellread.core.settings import MEGABYTE, Settings
from wellread.encoders import describe_encoders, describe_specialists, is_served
from wellread.hub import ModelState
from wellread.store import table_files, verifying
from wellread.store.catalog import Catalog
from wellread.store.keyword_index import KeywordIndex
from wellread.store.schema import FORMAT_VERSION
from wellread.store.sqlite import CATALOG_FILE
from wellread.store.vector_index import VectorIndex

LOW_DISK_MB = 200


@dataclass(frozen=True, slots=True)
class Patient:
    catalog: Catalog
    keywords: KeywordIndex
    vectors: VectorIndex
    mismatch: str | None
    """Why its vectors are of no use to the present embedder."""

    def checks(self, status: Status, rebuild: bool) -> Iterator[Check]:
        """An index is rebuilt if it is damaged, unless the catalog is too."""
        yield (catalog := self._catalog())
        if catalog.ok:
            yield self._keywords(rebuild)
            yield self._vectors(status, rebuild)
            yield self._tables(rebuild)
        for source in status.sources:
            if not source.finished:
                yield Check(
                    "source", False, f"{source.uri} is not fully read; run the same `wellread add` again."
                )
        free = shutil.disk_usage(self.catalog.home).free // MEGABYTE
        yield Check(
            "disk", free >= LOW_DISK_MB, f"{free:,} MB free" + ("; free some space." * (free < LOW_DISK_MB))
        )

    def _catalog(self) -> Check:
        database = self.catalog.database
        place = database.place if self.catalog.is_shared else self.catalog.home / CATALOG_FILE
        if faults := database.faults():
            return Check(
                "catalog", False, f"{place} is damaged ({faults[0]}); import an archive, or add again."
            )
        with self.catalog.read() as db:
            damaged = verifying.damaged_documents(db)
        for uri, fault in damaged.items():
            return Check(
                "catalog",
                False,
                f"Damaged documents: {len(damaged):,}. The first is {uri}: {fault}. "
                "Import an archive, or remove their source and add it again.",
            )
        return Check("catalog", True, f"{place}, format {FORMAT_VERSION}")

    def _keywords(self, rebuild: bool) -> Check:
        is_damaged = not self.keywords.is_sound()
        if rebuild or is_damaged:
            self.keywords.rebuild()
        return Check("keywords", True, f"{self.keywords.catch_up():,} passages{_done(rebuild, is_damaged)}")

    def _vectors(self, status: Status, rebuild: bool) -> Check:
        if self.mismatch:
            return Check("vectors", False, self.mismatch)
        is_damaged = not self.vectors.is_sound()
        if rebuild or is_damaged:
            self.vectors.rebuild()
        held = self.vectors.catch_up()
        if status.unembedded:
            return Check(
                "vectors", False, f"{status.unembedded:,} passages have none yet; run `wellread reindex`."
            )
        return Check("vectors", True, f"{held:,} passages{_done(rebuild, is_damaged)}")

    def _tables(self, rebuild: bool) -> Check:
        is_damaged = not table_files.are_sound(self.catalog)
        held = table_files.catch_up(self.catalog, afresh=rebuild or is_damaged)
        return Check("tables", True, f"of {held:,} documents{_done(rebuild, is_damaged)}")


def _done(rebuild: bool, is_damaged: bool) -> str:
    return "; it was damaged, and has been rebuilt." if is_damaged else "; rebuilt." * rebuild


def check_installation(settings: Settings) -> Iterator[Check]:
    yield from map(_model, [*describe_encoders(settings), *describe_specialists(settings)])
    yield _chat_model("chat model", settings.model, settings)
    if settings.strong_model:
        yield _chat_model("strong model", settings.strong_model, settings)
    absent = (
        "off" if settings.ocr == "never" else f"not installed; for scans and images, {install_command('ocr')}"
    )
    yield Check("OCR", True, "installed" if ocr.available(settings) else absent)
    absent = f"not installed; for pages that need JavaScript, {install_command('browser')}"
    yield Check("Playwright", True, "installed" if find_spec("playwright") else absent)


def _chat_model(role: str, spec: str, settings: Settings) -> Check:
    try:
        state = llm.describe_chat_model(spec, settings)
    except WellreadError as error:
        return Check(role, False, str(error))
    return Check(role, True, " ".join([_summary(state), *state.notes]))  # its notes are only steps down


def _model(state: ModelState) -> Check:
    return Check(state.role, not state.notes, " ".join(state.notes) or _summary(state))


def _summary(state: ModelState) -> str:
    if state.name == "none":
        return "none: answers are quotes." if state.role == "chat" else "none: search does not rerank."
    if state.path:
        return f"{state.name}, ready, on {state.device}."
    if state.role == "embedder" and is_served(state.name):
        return f"{state.name}, at {state.device}, which is sent every passage and query; not contacted."
    if state.role == "chat" and llm.is_served(state.name):
        return f"{state.name}, at {state.device}, which is sent questions and their evidence; not contacted."
    return f"{state.name}, fetched on first use."
