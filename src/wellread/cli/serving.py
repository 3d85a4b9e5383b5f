"""The commands that serve the library to people and to other agents."""

import logging
import signal
import threading
from contextlib import closing
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, Model, StrongModel
from wellread.core.errors import WellreadError
from wellread.core.progress import Notice, Progress

Log = Annotated[str | None, typer.Option(metavar="FILE", help="Write JSON logs there, or with - to stderr.")]


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any that is free.")
    ] = 8000,
    tend: Annotated[bool, typer.Option(help="Keep the library fresh meanwhile.")] = True,
    log: Log = None,
    model: Model = None,
    strong_model: StrongModel = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Serve the web app, the HTTP API and MCP, and keep the library fresh."""
    from wellread.cli.progress import Display
    from wellread.server.running import Server, upkeep
    from wellread.server.served import Served

    def show(report: Progress | Notice) -> None:
        if isinstance(report, Notice) or report.unit == "bytes":  # upkeep's progress is nobody's news
            display.report(report)

    _log_only_faults()
    terminated = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: terminated.set())
    with (
        Display() as display,
        Served(home, db=db, on_progress=show, model=model, strong_model=strong_model, log=log) as library,
    ):
        server = Server(library, host, port)
        with upkeep(library, tends=tend), server.running() as thread:
            if as_json:
                output.print_json({"url": server.url})
            who = "Sign in with a token." if library.needs_tokens() else "Anyone on this machine can use it."
            output.notice(f"Serving at {server.url}  {who} Ctrl-C stops it.", "green")
            while not terminated.wait(1):
                if not thread.is_alive():
                    raise WellreadError("The server has stopped unexpectedly; start it again.")


def mcp(
    log: Log = None, model: Model = None, strong_model: StrongModel = None, home: Home = None, db: Db = None
) -> None:
    """Serve the library over stdio, as MCP tools for a coding assistant."""
    from wellread.server.desk import Desk
    from wellread.server.mcp import mcp_server
    from wellread.server.served import LOCAL_USER, Served

    def show(report: Progress | Notice) -> None:
        if isinstance(report, Notice):
            output.notice(report.text)

    _log_only_faults()
    with (
        Served(home, db=db, on_progress=show, model=model, strong_model=strong_model, log=log) as library,
        closing(Desk(library)) as desk,
    ):
        mcp_server(desk, lambda _: LOCAL_USER).run("stdio")


def _log_only_faults() -> None:
    """Other packages' lines may quote a request."""
    logging.basicConfig(level=logging.CRITICAL, format="%(message)s")
    logging.getLogger("wellread").setLevel(logging.WARNING)


COMMANDS = (serve, mcp)
