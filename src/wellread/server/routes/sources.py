"""The sources, and what has changed in them. Only admins add, refresh and remove."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Query, Request, UploadFile

from wellread.core.errors import UsageError
from wellread.core.reports import Status
from wellread.crawl import source_uri
from wellread.server import intake, uploading
from wellread.server.bodies import NewSource, Refresh
from wellread.server.jobs import Job, Task
from wellread.server.routes.needs import Admin, Caller, Limit, TheDesk, TheLibrary, Uri
from wellread.server.shapes import Changes, Removed, StaleAnswers

router = APIRouter(prefix="/v1", tags=["sources"])


@router.get("/sources")
def list_sources(library: TheLibrary, user: Caller) -> Status:
    return library.status(user=user)


@router.post("/sources", status_code=202)
def add_source(new: NewSource, desk: TheDesk, user: Admin) -> Job:
    """Read a URL, or a path under the setting `source_folders`."""
    intake.check_source(new.location, desk.library.settings)
    groups = None if new.groups is None else [each.strip() for each in new.groups]

    def add(task: Task) -> None:
        intake.check_source(new.location, desk.library.settings)  # it may have waited long
        task.note(report=desk.library.add(new.location, groups=groups, max_pages=new.max_pages))

    return desk.jobs.start("add", source_uri(new.location), user, add)


async def _no_other_fields(request: Request, _: Admin) -> None:
    """A misspelt `groups` would open the files to everyone."""
    if unknown := ({*await request.form()} - {"files", "groups"}) | {*request.query_params}:
        raise UsageError(f"An upload has no {min(unknown)[:50]!r}; send the form fields files and groups.")


@router.post("/sources/upload", status_code=202, dependencies=[Depends(_no_other_fields)])
def upload_files(
    files: Annotated[list[UploadFile], File(min_length=1)],
    desk: TheDesk,
    user: Admin,
    groups: Annotated[list[str], Form(default_factory=list)],
) -> Job:
    """Each file becomes a source, in the place of any of the same name and groups."""
    names = [name.strip() for each in groups for name in each.split(",") if name.strip()]
    paths = [uploading.path_for(each.filename or "", names, desk.library.home) for each in files]
    if len(set(paths)) < len(paths):
        raise UsageError("Two of the files have the same name; rename one.")
    for each, path in zip(files, paths, strict=True):
        uploading.keep(each.file, path)
    subject = ", ".join(path.name for path in paths)
    written = {path: uploading.identity(path) for path in paths}
    return desk.jobs.start("add", subject, user, partial(uploading.add, desk.library, written, names))


@router.post("/sources/refresh", status_code=202)
def refresh_sources(desk: TheDesk, user: Admin, asked: Refresh | None = None) -> Job:
    uris = desk.library.source_uris(asked.sources if asked else [], user)
    subject = ", ".join(uris) or "All sources"
    return desk.jobs.start(
        "refresh", subject, user, lambda task: task.note(report=desk.library.refresh(*uris))
    )


@router.delete("/sources")
async def remove_source(uri: Uri, desk: TheDesk, _: Admin, lift_groups: bool = False) -> Removed:
    """Erase a source, with its documents and the answers that quote them."""

    def remove() -> Removed:
        removed = desk.library.remove(uri, lift_groups=lift_groups)
        uploading.discard(source_uri(uri), desk.library.home)
        return Removed(removed)

    return await desk.surveys.run(remove)


@router.get("/changes")
def list_changes(
    library: TheLibrary, user: Caller, since: Annotated[str, Query(max_length=50)] = "", limit: Limit = 200
) -> Changes:
    """The latest first. `since` is a date, and otherwise 30 days ago."""
    return Changes(library.changes(since=since or None, user=user)[:limit])


@router.get("/stale")
async def list_stale_answers(desk: TheDesk, user: Caller) -> StaleAnswers:
    """The earlier answers that no longer hold."""
    return StaleAnswers(await desk.surveys.run(partial(desk.library.stale, user=user)))
