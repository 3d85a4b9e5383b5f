"""Writing, and the jobs that it and reading run as."""

from contextlib import closing, suppress
from dataclasses import replace

from fastapi import APIRouter

from wellread.core.errors import NotFound
from wellread.core.events import Drafted, Finished, Outlined, Started
from wellread.core.users import User
from wellread.server.bodies import Commission
from wellread.server.jobs import Cancelled, Job, JobList, Task
from wellread.server.routes.needs import Caller, TheDesk
from wellread.server.served import Served

router = APIRouter(prefix="/v1", tags=["jobs"])


@router.post("/pieces", status_code=202)
def write_piece(asked: Commission, desk: TheDesk, user: Caller) -> Job:
    """After an interruption, the same request carries on."""
    desk.library.piece(asked, user, None).close()  # what is wrong with it is told now

    def write(task: Task) -> None:
        with closing(desk.library.piece(asked, user, task.cancel)) as events:
            for event in events:
                if task.cancel.is_set():
                    raise Cancelled
                match event:
                    case Started(id):
                        task.note(answer_id=id)
                    case Outlined(_, headings):
                        task.note(outline=headings)
                    case Drafted(heading):
                        task.note(drafted=(*task.job.drafted, heading))

    return desk.jobs.start("write", asked.topic, user, write)


@router.get("/jobs")
def list_jobs(desk: TheDesk, user: Caller) -> JobList:
    """The latest first."""
    return JobList([_as_it_stands(job, desk.library, user) for job in desk.jobs.seen_by(user)])


@router.get("/jobs/{id}")
def get_job(id: str, desk: TheDesk, user: Caller) -> Job:
    return _as_it_stands(desk.jobs.get(id, user), desk.library, user)


@router.delete("/jobs/{id}")
def cancel_job(id: str, desk: TheDesk, user: Caller) -> Job:
    """What it has stored so far stays."""
    return _as_it_stands(desk.jobs.cancel(id, user), desk.library, user)


def _as_it_stands(job: Job, library: Served, user: User) -> Job:
    """A piece is read from the library each time, so that it goes when its sources are removed or closed."""
    if not job.answer_id:
        return job
    with suppress(NotFound):
        last = library.events_of(job.answer_id, user)[-1]
        return replace(job, answer=last.answer if isinstance(last, Finished) else None)
    return replace(job, outline=(), drafted=(), error="The piece is no longer in the library.")
