"""OpenAI's chat completions, so that a chat front end can use the library as if it were a model."""

from functools import partial

from anyio import to_thread
from fastapi import APIRouter, Request
from pydantic_core import to_json

from wellread.core.errors import NotFound
from wellread.server.completions import (
    MODEL,
    Chat,
    Chunks,
    Completion,
    Model,
    Models,
    completion,
    question_in,
)
from wellread.server.routes.answers import OR_A_STREAM
from wellread.server.routes.needs import Caller, TheDesk
from wellread.server.streaming import EventStream, message, unless_they_leave

router = APIRouter(prefix="/v1", tags=["OpenAI-compatible"])


@router.get("/models")
async def list_models() -> Models:
    return Models()


@router.get("/models/{id}")
async def get_model(id: str) -> Model:
    if id != MODEL:
        raise NotFound(f"The only model is {MODEL}.")
    return Model()


@router.post("/chat/completions", response_model=Completion, responses=OR_A_STREAM)
async def complete_chat(
    chat: Chat, request: Request, desk: TheDesk, user: Caller
) -> Completion | EventStream:
    """Answer the last message. Only the server's own record of the earlier ones counts."""
    asked = await to_thread.run_sync(question_in, chat, partial(desk.library.turns_asking, user=user))
    if not chat.stream:
        return completion(await unless_they_leave(request, desk.answer(asked, user)))
    return EventStream(
        await desk.begin(asked, user),
        told=Chunks(with_usage=bool(chat.stream_options and chat.stream_options.include_usage)).of,
        failed=lambda problem: message(to_json(problem.as_openai_has_it())),
    )
