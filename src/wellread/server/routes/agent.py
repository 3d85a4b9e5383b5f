"""What the agent is doing, and what it knows of the caller."""

from typing import Annotated

from fastapi import APIRouter, Path

from wellread.core.learning import Memory
from wellread.core.users import Erased
from wellread.server.bodies import Note
from wellread.server.gate import require_admin
from wellread.server.routes.needs import Caller, Limit, TheDesk, TheLibrary
from wellread.server.served import LOCAL_USER
from wellread.server.shapes import AgentState, Gaps, Goals, Me, Memories

router = APIRouter(prefix="/v1", tags=["agent"])
Number = Annotated[int, Path(ge=0, le=2**31 - 1)]


@router.get("/me")
async def get_caller(library: TheLibrary, user: Caller) -> Me:
    settings = library.settings
    return Me(
        name=user.name,
        groups=user.groups,
        role=user.role or "admin",
        admin=user.admin,
        approves=settings.role_of(user).approves,
        signed_in=user is not LOCAL_USER,
        model=settings.model,
        strong_model=settings.strong_model,
        folders=settings.source_folders if user.admin else (),
    )


@router.get("/state")
def get_state(library: TheLibrary, user: Caller) -> AgentState:
    return AgentState(library.state(user))


@router.get("/goals")
def list_goals(library: TheLibrary, user: Caller, limit: Limit = 20) -> Goals:
    """Those that are open, and then the latest."""
    return Goals(library.goals(limit=limit, user=user))


@router.get("/gaps")
async def list_gaps(desk: TheDesk, user: Caller) -> Gaps:
    return Gaps(await desk.surveys.run(lambda: desk.library.gaps(user=user)))


@router.get("/memory")
def list_memories(library: TheLibrary, user: Caller) -> Memories:
    return Memories(library.memories(user=user))


@router.post("/memory", status_code=201)
def remember(note: Note, library: TheLibrary, user: Caller) -> Memory:
    """It takes the place of any memory that it contradicts."""
    return library.remember(note.text, user=user)


@router.put("/memory/{id}")
def edit_memory(id: Number, note: Note, library: TheLibrary, user: Caller) -> Memory:
    return library.remember(note.text, replacing=id, user=user)


@router.delete("/memory/{id}", status_code=204)
def forget(id: Number, library: TheLibrary, user: Caller) -> None:
    library.forget(id, user=user)


@router.delete("/users/{name:path}")
def erase_user(name: str, desk: TheDesk, user: Caller) -> Erased:
    """Erase one's own answers, ratings and memories. An admin may erase another's, and their tokens."""
    if name != user.name:
        require_admin(user)
    desk.jobs.forget(name)
    return desk.library.erase_own(user) if name == user.name else desk.library.erase(name)
