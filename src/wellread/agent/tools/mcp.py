"""The tools of users' MCP servers."""

import os
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import Any, TextIO

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from wellread.agent.tools.functions import returned
from wellread.agent.tools.tool import Findings, Tool
from wellread.core.errors import ToolError
from wellread.core.tools import McpServer

MOST_PAGES = 20
LONGEST_DESCRIPTION = 300  # characters


@contextmanager
def connected(group: str, server: McpServer, seconds: float) -> Iterator[list[Tool]]:
    """The SDK is asynchronous, so the connection lives on a thread of its own."""
    with start_blocking_portal() as portal, TemporaryFile("w+", errors="replace") as log:
        connection = portal.wrap_async_context_manager(_client(server, log, seconds))
        try:
            client, listed = connection.__enter__()
        except Exception as error:
            log.seek(0)
            why = log.read().strip().rpartition("\n")[2] or _cause(error)
            raise ToolError(
                f"The MCP server {group} did not start ({why[:200]}); check mcp_servers."
            ) from error

        def call(name: str, /, **arguments: Any) -> Findings:
            try:
                reply = portal.call(client.call_tool, name, arguments)
            except Exception as error:
                raise ToolError(f"The MCP server {group} failed ({_cause(error)}).") from error
            texts = [each.text for each in reply.content if isinstance(each, types.TextContent)]
            if reply.is_error:
                raise ToolError(f"{name} failed ({' '.join(' '.join(texts).split())[:300]}).")
            return returned(
                name, arguments, texts if texts[1:] else next(iter(texts), reply.structured_content)
            )

        try:
            yield [_tool(group, server, each, partial(call, each.name)) for each in listed]
        finally:
            connection.__exit__(None, None, None)


def _tool(group: str, server: McpServer, listed: types.Tool, run: partial[Findings]) -> Tool:
    says_it_reads = bool(listed.annotations and listed.annotations.read_only_hint)
    reads = says_it_reads if server.read_only is None else listed.name in server.read_only
    description = " ".join((listed.description or listed.name).split())[:LONGEST_DESCRIPTION]
    return Tool(listed.name, group, description, run, lambda: listed.input_schema, writes=not reads)


@asynccontextmanager
async def _client(
    server: McpServer, log: TextIO, seconds: float
) -> AsyncIterator[tuple[Client, list[types.Tool]]]:
    async with AsyncExitStack() as stack:
        starting = stack.enter_context(anyio.fail_after(seconds))
        if server.url:
            http = httpx2.AsyncClient(headers=_expanded(server.headers), timeout=seconds)
            transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
        else:
            program = StdioServerParameters(
                command=server.command or "", args=[*server.args], env=_expanded(server.env)
            )
            transport = stdio_client(program, log)
        client = await stack.enter_async_context(Client(transport, read_timeout_seconds=seconds))
        pages = [await client.list_tools()]
        while pages[-1].next_cursor and len(pages) < MOST_PAGES:
            pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
        starting.deadline = float("inf")
        yield client, [each for page in pages for each in page.tools]


def _expanded(values: dict[str, str]) -> dict[str, str]:
    """`$NAME` keeps a secret out of the settings file."""
    return {name: os.path.expandvars(value) for name, value in values.items()}


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return " ".join(str(error).split()) or type(error).__name__
