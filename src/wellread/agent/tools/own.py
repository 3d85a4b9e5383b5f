"""The user's own tools, loaded when they are first needed and kept until the library closes."""

import atexit
import threading
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace

from wellread.agent.tools.functions import function_tool
from wellread.agent.tools.tool import Tool
from wellread.core.errors import ToolError, UsageError
from wellread.core.progress import Notice, Observer
from wellread.core.settings import Settings


class OwnTools:
    """Threads may share it."""

    def __init__(self, settings: Settings, reserved: Collection[str], observer: Observer) -> None:
        self._settings, self._reserved, self._observer = settings, reserved, observer
        self._tools: list[Tool] | None = None
        self._connections = ExitStack()
        self._loading = threading.Lock()

    def load(self) -> list[Tool]:
        with self._loading:
            if self._tools is None:
                tools = self._functions()
                for tool in self._served():
                    is_taken = tool.name in {*self._reserved, *(each.name for each in tools)}
                    tools.append(replace(tool, name=f"{tool.group}_{tool.name}") if is_taken else tool)
                self._tools = tools
            return self._tools

    def close(self) -> None:
        with self._loading:
            self._tools = None
            self._connections.close()
        atexit.unregister(self.close)

    def _functions(self) -> list[Tool]:
        tools: list[Tool] = []
        for tool in (function_tool(each, self._settings.home) for each in self._settings.functions):
            if tool.name in {*self._reserved, *(each.name for each in tools)}:
                raise UsageError(f"There is already a tool or group named {tool.name}; rename the function.")
            tools.append(tool)
        return tools

    def _served(self) -> Iterator[Tool]:
        """A server that is down stops no question."""
        for name, server in self._settings.mcp_servers.items():
            from wellread.agent.tools import mcp

            atexit.register(self.close)
            try:
                yield from self._connections.enter_context(
                    mcp.connected(name, server, self._settings.tool_seconds)
                )
            except ToolError as error:
                self._observer(Notice(str(error)))
