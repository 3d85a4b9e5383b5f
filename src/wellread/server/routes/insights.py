"""How the library and the server are doing."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from wellread.core.insights import Stats
from wellread.server.routes.needs import Admin, Caller, Limit, TheDesk, TheLibrary
from wellread.server.shapes import Alerts, Health, Runs

router = APIRouter(tags=["insights"])


@router.head("/healthz", name="probe_health")
@router.get("/healthz")
async def get_health() -> Health:
    """It needs no token, and waits for nothing."""
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(library: TheLibrary, _: Admin) -> PlainTextResponse:
    """For Prometheus."""
    return PlainTextResponse(library.monitor.metrics(), media_type="text/plain; version=0.0.4")


@router.get("/v1/stats")
async def get_stats(desk: TheDesk, user: Caller, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Stats:
    """Of one's own questions, or for an admin of everyone's."""
    return await desk.surveys.run(lambda: desk.library.stats(days=days, user=user))


@router.get("/v1/runs")
def list_runs(library: TheLibrary, user: Caller, limit: Limit = 50) -> Runs:
    """The latest first. Each has a trace."""
    return Runs(library.runs(limit=limit, user=user))


@router.get("/v1/alerts")
def list_alerts(library: TheLibrary, user: Caller) -> Alerts:
    """Only an admin is shown any."""
    return Alerts(library.alerts(user=user))
