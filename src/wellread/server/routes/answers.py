"""Asking, and what belongs to an answer."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from pydantic_core import to_json

from wellread.core.answers import Answer
from wellread.server.bodies import Question, Rating, Review
from wellread.server.routes.needs import Caller, Limit, TheDesk, TheLibrary
from wellread.server.shapes import Answers, Quoted, Rated, Sessions, Trace, Turns
from wellread.server.streaming import EventStream, message, unless_they_leave

router = APIRouter(prefix="/v1", tags=["answers"])
OR_A_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {EventStream.media_type: {}}}}


@router.post("/query", response_model=Answer, responses=OR_A_STREAM)
async def query(asked: Question, request: Request, desk: TheDesk, user: Caller) -> Answer | EventStream:
    """Answer a question. With `stream`, send the events of its trace, each named for its `type`."""
    if not asked.stream:
        return await unless_they_leave(request, desk.answer(asked, user))
    return EventStream(
        await desk.begin(asked, user),
        told=lambda event: [message(to_json(event, inf_nan_mode="null"), event.type)],
        failed=lambda problem: message(to_json(problem), "error"),
    )


@router.post("/answers/{id}/stop", status_code=204)
async def stop_answer(id: str, desk: TheDesk, user: Caller) -> None:
    """End a run with what it has. Whoever waits for it gets that."""
    desk.stop(id, user)


@router.get("/answers/{id}")
def get_answer(id: str, library: TheLibrary, user: Caller) -> Answer:
    return library.answer(id, user)


@router.get("/answers/{id}/trace")
def get_trace(id: str, library: TheLibrary, user: Caller) -> Trace:
    return Trace(library.events_of(id, user))


@router.get("/answers/{id}/citations/{n}")
def get_citation(id: str, n: int, library: TheLibrary, user: Caller) -> Quoted:
    return library.quoted(id, n, user)


@router.post("/answers/{id}/feedback")
def rate_answer(id: str, said: Rating, library: TheLibrary, user: Caller) -> Rated:
    answer = library.answer(id, user)
    return Rated(
        library.feedback(
            answer.id, rating=said.rating, comment=said.comment or "", prefer=said.prefer, user=user
        )
    )


@router.get("/sessions")
def list_sessions(library: TheLibrary, user: Caller, limit: Limit = 100) -> Sessions:
    return Sessions(library.sessions(user=user)[:limit])


@router.get("/sessions/{id:path}")
def get_session(id: str, library: TheLibrary, user: Caller) -> Turns:
    return Turns(library.exchanges(id, user))


@router.get("/approvals")
def list_approvals(library: TheLibrary, user: Caller) -> Answers:
    """The answers that wait for a person's word on a call: one's own, or for an admin everyone's."""
    return Answers(library.approvals(user=user))


@router.post("/approvals/{id}")
async def review_call(id: str, review: Review, desk: TheDesk, user: Caller) -> Answer:
    """Approve or deny the call. Once it is approved, the run goes to its end even if the client leaves."""
    await desk.searches.run(partial(desk.library.events_of, id, user))
    settle = desk.library.approve if review.approve else desk.library.deny
    return await desk.questions.run(partial(settle, id, user=user))
