"""Checks on a library and on the installation. They load no model and contact no network."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec

from wellread import llm
from wellread.convert import ocr
from wellread.core.errors import WellreadError, install_command
from wellread.core.reports import Check, Status
from wellread.core.settings import MEGABYTE, Settings
from wellread.encoders import describe_encoders, describe_specialists, is_served
from wellread.hub import ModelState
from wellread.store.catalog import CATALOG_FILE, Catalog
from wellread.store.keyword_index import KeywordIndex
from wellread.store.schema import FORMAT_VERSION

LOW_DISK_MB = 200


def check_library(
    catalog: Catalog, keywords: KeywordIndex, status: Status, mismatch: str | None
) -> Iterator[Check]:
    if faults := catalog.faults():
        yield Check(
            "catalog", False, f"{CATALOG_FILE} is damaged ({faults[0]}); restore a copy, or add again."
        )
    else:
        yield Check("catalog", True, f"{catalog.home / CATALOG_FILE}, format {FORMAT_VERSION}")
    if (indexed := keywords.catch_up()) == status.passages:
        yield Check("keywords", True, f"{indexed:,} passages")
    else:
        yield Check(
            "keywords", False, f"{indexed:,} of {status.passages:,} passages; run `wellread reindex`."
        )
    if mismatch:
        yield Check("vectors", False, mismatch)
    elif status.unembedded:
        yield Check(
            "vectors", False, f"{status.unembedded:,} passages have none yet; run `wellread reindex`."
        )
    else:
        yield Check("vectors", True, f"{status.passages:,} passages")
    for source in status.sources:
        if not source.finished:
            yield Check(
                "source", False, f"{source.uri} is not fully read; run the same `wellread add` again."
            )
    free = shutil.disk_usage(catalog.home).free // MEGABYTE
    yield Check(
        "disk", free >= LOW_DISK_MB, f"{free:,} MB free" + ("; free some space." * (free < LOW_DISK_MB))
    )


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
