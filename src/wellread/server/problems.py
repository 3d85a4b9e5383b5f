"""Every failure as `application/problem+json` (RFC 9457)."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from wellread.core.errors import Forbidden, ModelError, NotFound, StorageError, ToolError, WellreadError
from wellread.core.events import Decided, Event, ModelFinished
from wellread.core.users import User

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5

# These name the server's files and its other servers, which only an admin is told of.
_INNER: dict[type[Exception], tuple[int, str]] = {
    ModelError: (502, "A model failed; try again, or tell an admin."),
    ToolError: (502, "A tool failed; try again, or tell an admin."),
    StorageError: (503, "The library cannot be used just now; try again shortly."),
}


class Refusal(HTTPException):
    """A reply with a status of its own."""

    def __init__(self, status: int, detail: str, retry_after: int | None = None) -> None:
        super().__init__(status, detail, {"Retry-After": str(retry_after)} if retry_after else None)


@dataclass(frozen=True, slots=True)
class Problem:
    title: str
    status: int
    detail: str
    """What failed, and what to do next."""

    def response(self, headers: Mapping[str, str] | None = None, *, for_openai: bool = False) -> JSONResponse:
        needed = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_SECONDS)}}
        body = asdict(self) | (self.as_openai_has_it() if for_openai else {})
        return JSONResponse(body, self.status, {**needed.get(self.status, {}), **(headers or {})}, MEDIA_TYPE)

    def as_openai_has_it(self) -> dict[str, object]:
        return {"error": {"message": self.detail, "type": self.title, "code": self.status}}


def is_expected(error: BaseException) -> bool:
    return isinstance(error, WellreadError | HTTPException | RequestValidationError)


def problem_of(error: BaseException, is_for_admin: bool) -> Problem:
    status, detail = _explained(error, is_for_admin)
    return Problem(HTTPStatus(status).phrase, status, detail.encode(errors="replace").decode())


def discreet(event: Event, user: User) -> Event:
    """In a trace too, only an admin is told how a model failed."""
    if not user.admin and isinstance(event, ModelFinished) and event.error:
        return replace(event, error=_INNER[ModelError][1])
    if not user.admin and isinstance(event, Decided) and event.about == "model":
        return replace(event, reason=re.sub(r"(?s)(?<= failed): .*", "", event.reason))
    return event


def _explained(error: BaseException, is_for_admin: bool) -> tuple[int, str]:
    for kind, (status, in_short) in _INNER.items():
        if isinstance(error, kind):
            return status, str(error) if is_for_admin else in_short
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            if first["type"] == "json_invalid" or isinstance(first.get("input"), bytes):
                return 422, "The body is not JSON; send a JSON object, with Content-Type: application/json."
            return 422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}."
        case NotFound():
            return 404, str(error)
        case Forbidden():
            return 403, str(error)
        case WellreadError():
            return 400, str(error)
    return 500, f"Unexpected {type(error).__name__}; the server's log says where."
