"""Puts the routes, MCP and the web app together behind the gate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp
from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.routing import Route

from wellread.core.users import User
from wellread.server import openapi, web
from wellread.server.desk import Desk
from wellread.server.gate import Gate, failure
from wellread.server.mcp import Call, mcp_server
from wellread.server.routes import ROUTERS, methods_at

DESCRIPTION = (
    "Cited, checked answers from a library of documents. A token is needed once the library has any."
)


def create_app(desk: Desk, *, is_exposed: bool) -> FastAPI:
    mcp = mcp_server(desk, _caller_of)
    mcp.streamable_http_app(  # for its session manager
        stateless_http=True,  # so each call is by the token that it brings
        json_response=True,
        json_cancel_on_disconnect=True,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # the gate's job
    )

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.session_manager.run():
            yield

    async def on_failure(request: Request, error: Exception) -> Response:
        if (
            isinstance(error, HTTPException)
            and error.status_code == 405
            and (every := methods_at(request.scope["path"]))
        ):
            error.headers = {"Allow": ", ".join(every)}  # Starlette names only the first route's
        return failure(request.scope, error, desk.library)

    app = FastAPI(
        title="wellread",
        version=version("wellread"),
        description=DESCRIPTION,
        docs_url=None,  # these two pages load scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
        exception_handlers={HTTPException: on_failure, RequestValidationError: on_failure},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    for router in ROUTERS:
        app.include_router(router)
    app.router.routes.append(Route("/mcp", StreamableHTTPASGIApp(mcp.session_manager), methods=["POST"]))
    web.mount(app)
    app.add_middleware(Gate, desk.library, is_exposed)
    app.openapi = cache(lambda: openapi.document(app))  # type: ignore[method-assign]
    desk.library.monitor.start_metrics()
    return app


def _caller_of(call: Call) -> User:
    request: Any = call.request_context.request
    user: User = request.scope["user"]
    return user
