"""A real MCP server: on stdio, or with a port on loopback. What it writes goes to the file in NOTES."""

import os
import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("notes", log_level="ERROR")


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def search(word: str) -> list[str]:
    """Find notes."""
    if word == "boom":
        raise ValueError(word)
    return [f"{word} one", f"{word} two"]


@server.tool()
def add_note(text: str) -> str:
    """Add a note."""
    with Path(os.environ["NOTES"]).open("a") as notes:
        notes.write(text)
    return "saved"


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
    else:
        server.run()
