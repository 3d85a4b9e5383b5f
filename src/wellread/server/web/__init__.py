"""The web app: static files that talk to the public API, and the policy that they run under."""

from pathlib import Path

from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

_STATIC = Path(__file__).parent / "static"

# `mimetypes` reads the registry on Windows, where .js is often text/plain, and browsers refuse such a module.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def mount(app: FastAPI) -> None:
    """Serve the page at `/` and its files under `/static/`. They hold no data, so they need no token."""
    files = {
        path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in _TYPES
    }

    @app.api_route("/static/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
    async def file(name: str) -> FileResponse:
        if (path := files.get(name)) is None:
            raise HTTPException(404, "The web app has no such file.")
        return FileResponse(path, media_type=_TYPES[path.suffix], headers={"Cache-Control": "no-cache"})

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return await file("index.html")
