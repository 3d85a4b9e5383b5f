"""The web app: static files that talk to the public API, and the policy that they run under."""

from importlib.metadata import distribution
from pathlib import Path

from fastapi import FastAPI, HTTPException, Request, Response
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
    files = _files()

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page(request: Request) -> Response:
        return _send(files["index.html"], request)

    @app.api_route("/static/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
    async def file(name: str, request: Request) -> Response:
        if name not in files:
            raise HTTPException(404, "The web app has no such file.")
        return _send(files[name], request)


def _files() -> dict[str, Path]:
    """By their names under `/static/`. A request picks one of these, and never makes a path."""
    own = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*") if path.suffix in _TYPES}
    charts = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return own | {"plotly.min.js": Path(str(charts))}


def _send(path: Path, request: Request) -> Response:
    """Browsers keep a file but ask whether it has changed, so an upgrade never mixes old and new modules."""
    headers = {"Cache-Control": "no-cache"}
    whole = FileResponse(path, headers=headers, media_type=_TYPES[path.suffix], stat_result=path.stat())
    if request.headers.get("If-None-Match") == whole.headers["ETag"]:
        return Response(status_code=304, headers=headers | {"ETag": whole.headers["ETag"]})
    return whole
