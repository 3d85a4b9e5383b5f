"""Looking into the library without asking a question."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from wellread.core.answers import Judgement
from wellread.core.reports import StoredDocument
from wellread.server.bodies import Draft, Search
from wellread.server.routes.needs import Caller, Limit, TheDesk, TheLibrary, Uri
from wellread.server.shapes import Documents, Hits, Neighbourhood, Topics
from wellread.server.streaming import unless_they_leave

router = APIRouter(prefix="/v1", tags=["finding"])


@router.post("/search")
async def search(asked: Search, request: Request, desk: TheDesk, user: Caller) -> Hits:
    return await unless_they_leave(request, desk.search(asked, user))


@router.post("/check")
async def check(draft: Draft, request: Request, desk: TheDesk, user: Caller) -> Judgement:
    """Judge each sentence of a text."""
    return await unless_they_leave(request, desk.check(draft, user))


@router.get("/documents")
def list_documents(
    library: TheLibrary,
    user: Caller,
    source: Annotated[str, Query(max_length=4000)] = "",
    limit: Limit = 100,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Documents:
    return Documents(*library.documents(source, limit, offset, user))


@router.get("/documents/content")
def get_document(uri: Uri, library: TheLibrary, user: Caller) -> StoredDocument:
    return library.document(uri, user)


@router.get("/graph")
async def list_topics(desk: TheDesk, user: Caller, k: Limit = 10) -> Topics:
    return Topics(await desk.surveys.run(lambda: desk.library.known_graph(user).topics(k=k)))


@router.get("/graph/concept")
async def get_concept(
    name: Annotated[str, Query(min_length=1, max_length=200)], desk: TheDesk, user: Caller, k: Limit = 15
) -> Neighbourhood:
    def explore() -> Neighbourhood:
        graph = desk.library.known_graph(user)
        return Neighbourhood(graph.concept(name), graph.neighbours(name, k=k))

    return await desk.surveys.run(explore)
