"""The OpenAPI document, with what the gate adds to every route: tokens, and its refusals."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from wellread.server.gate import OPEN_PATHS
from wellread.server.problems import MEDIA_TYPE, Problem

_OF_ANY_ROUTE = {
    403: "The caller's role does not allow it, or it comes from another site's page.",
    413: "The request is too large.",
    421: "The server does not go by the name in Host.",
}
_OF_DATA_ROUTES = {
    400: "The library cannot do what was asked.",
    401: "The token is missing, wrong or revoked.",
    404: "There is no such thing, or the caller may not see it.",
    422: "The request does not fit its schema.",
    429: "The caller has made too many requests.",
    502: "A model failed.",
    503: "Too much work is waiting, or the library is locked.",
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds.", "required": True, "schema": {"type": "integer"}}}


def document(app: FastAPI) -> dict[str, Any]:
    whole = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
    schemas = whole["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = TypeAdapter(Problem).json_schema() | {"description": "As in RFC 9457."}
    whole["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in whole["paths"].items():
        refusals = _OF_ANY_ROUTE | ({} if path in OPEN_PATHS else _OF_DATA_ROUTES)
        for operation in operations.values():
            operation["responses"] |= {str(n): _refusal(n, refusals[n]) for n in sorted(refusals)}
            operation["security"] = [] if path in OPEN_PATHS else [{"token": []}]
    for schema in schemas.values():
        if schema.get("description", "").startswith(f"{schema.get('title')}("):  # a dataclass's own docstring
            del schema["description"]
    return whole


def _refusal(status: int, description: str) -> dict[str, Any]:
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    headers = {"headers": _RETRY_AFTER} if status in (429, 503) else {}
    return {"description": description, "content": content, **headers}
