"""What every request passes through. A route needs a token unless it is listed here as open."""

import time

from anyio import to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wellread.core.settings import MEGABYTE
from wellread.core.users import User
from wellread.server.hosts import Hosts, is_forwarded
from wellread.server.problems import Refusal, is_expected, problem_of
from wellread.server.served import LOCAL_USER, Served
from wellread.server.web import POLICY

OPEN_PATHS, OPEN_FOLDER = ("/", "/healthz", "/openapi.json"), "/static/"
UPLOAD_PATH, OPENAI_PATHS = "/v1/sources/upload", ("/v1/chat/completions", "/v1/models")
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Gate:
    def __init__(self, app: ASGIApp, library: Served, is_exposed: bool) -> None:
        self._app, self._library, self._is_exposed = app, library, is_exposed
        self._hosts = Hosts(library.settings.server_names, is_exposed)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, await self._admit(scope, receive), send_with_headers)
        except Exception as error:  # noqa: BLE001 (passed on, its message would be logged, and may be personal)
            response = failure(scope, error, self._library)
            if status is None:
                await response(scope, receive, send_with_headers)
        finally:
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            self._library.monitor.request(scope["method"], route, status or 499, seconds, scope.get("user"))

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        headers, path, settings = Headers(scope=scope), scope["path"], self._library.settings
        self._hosts.check(headers)
        if path not in OPEN_PATHS and not path.startswith(OPEN_FOLDER):
            await to_thread.run_sync(self._sign_in, scope, headers)
        if path == UPLOAD_PATH:
            require_admin(scope["user"])  # before their files are taken in
            return _within(settings.max_upload_mb * MEGABYTE, "max_upload_mb", headers, receive)
        return _within(settings.max_request_kb * 1024, "max_request_kb", headers, receive)

    def _sign_in(self, scope: Scope, headers: Headers) -> None:
        scope["user"] = self._caller(headers)
        self._library.rates.spend(scope["user"].name)

    def _caller(self, headers: Headers) -> User:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        user = self._library.holder_of(token.strip() if scheme.lower() == "bearer" else None)
        if user is LOCAL_USER and (self._is_exposed or is_forwarded(headers)):
            raise Refusal(
                401, "From another machine, a token is needed; make one with `wellread token create`."
            )
        if user is None:
            raise Refusal(401, "The token is missing, wrong or revoked; send `Authorization: Bearer TOKEN`.")
        return user


def require_admin(user: User) -> None:
    if not user.admin:
        raise Refusal(403, "Only an admin may do that; ask one.")


def failure(scope: Scope, error: Exception, library: Served) -> Response:
    problem = problem_of(error, "user" in scope and scope["user"].admin)
    if not is_expected(error) or (problem.status >= 500 and not isinstance(error, Refusal)):
        library.monitor.fault(error)
    return problem.response(getattr(error, "headers", None), for_openai=scope["path"] in OPENAI_PATHS)


def _within(most: int, setting: str, headers: Headers, receive: Receive) -> Receive:
    """A body need not say how long it is, so it is also counted as it comes."""
    too_large, received = Refusal(413, f"The request has more than {most:,} bytes ({setting}); send less."), 0
    if (declared := headers.get("content-length", "")).isdecimal() and int(declared) > most:
        raise too_large

    async def receive_counted() -> Message:
        nonlocal received
        message = await receive()
        if (received := received + len(message.get("body", b""))) > most:
            raise too_large
        return message

    return receive_counted
