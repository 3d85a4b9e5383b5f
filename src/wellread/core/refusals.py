"""One line for what went wrong at a model server. It never holds a secret."""

import json
from contextlib import suppress
from http.client import responses

from wellread.core.endpoints import Endpoint

_LONGEST_QUOTE = 200


def unreachable(endpoint: Endpoint, cause: object) -> str:
    reason = quote(endpoint, str(cause))
    return f"Cannot reach {endpoint} ({reason}); start the server, or check {endpoint.variable}."


def refusal(endpoint: Endpoint, model: str, status: int, content: bytes, purpose: str) -> str:
    said = quote(endpoint, complaint(content))
    if status in (401, 403):
        said = ""  # OpenAI quotes a part of the key
        remedy = f"check {endpoint.key_variable or endpoint.variable}"
    elif status == 404:
        remedy = endpoint.if_not_found.format(model=model)
    elif 300 <= status < 400:
        remedy = f"set {endpoint.variable} to the address that it redirects to"
    elif is_out_of_credit(content):
        remedy = "add credit to the account"
    elif status >= 500 or status in (408, 429):
        remedy = "try again when the server is ready"
    else:
        remedy = f"check that it serves this model for {purpose}"
    cause = f"HTTP {status} {responses.get(status, '')}".rstrip() + (f": {said}" if said else "")
    return f"{endpoint} did not run {model} ({cause}); {remedy}."


def is_out_of_credit(content: bytes) -> bool:
    """OpenAI gives this the status of a rate limit, but waiting does not help."""
    return b"insufficient_quota" in content or b"credit balance" in content


def complaint(content: bytes) -> str:
    """The message in an error's JSON. A proxy's page of HTML gives none."""
    with suppress(ValueError, AttributeError, RecursionError):
        body = json.loads(content)
        error = body.get("error") or body.get("message") or body.get("detail") or ""
        return str(error.get("message", error) if isinstance(error, dict) else error)
    return ""


def quote(endpoint: Endpoint, said: str) -> str:
    """A server's words, fit to go inside a line of ours."""
    line = "".join(filter(str.isprintable, " ".join(said.split())))
    return endpoint.without_secrets(line).rstrip(".")[:_LONGEST_QUOTE]
