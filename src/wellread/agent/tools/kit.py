"""Which tools a question gets."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wellread.agent.tools.calculation import calculation_tools
from wellread.agent.tools.documents import document_tools
from wellread.agent.tools.guarding import Guard
from wellread.agent.tools.own import OwnTools
from wellread.agent.tools.recall import recall_tools
from wellread.agent.tools.tables import table_tools
from wellread.agent.tools.tool import Tool
from wellread.agent.tools.toolbox import Toolbox
from wellread.agent.tools.web import web_tools
from wellread.core.errors import UsageError
from wellread.core.events import Started
from wellread.search.searcher import Searcher
from wellread.store import tables as stored

if TYPE_CHECKING:
    from wellread.sql.tables import Tables

GROUPS = {
    "documents": ("search", "read_section", "neighbours"),
    "tables": ("find_tables", "sql"),
    "web": ("web_search", "fetch"),
    "calculation": ("calculate", "convert_units", "dates", "python"),
    "recall": ("recall",),
}
RESERVED = frozenset({*GROUPS, *(name for names in GROUPS.values() for name in names), "functions", "answer"})
_GO_TOGETHER = {"search": "documents", "sql": "tables", "calculator": "calculate", "units": "convert_units"}
"""What a name in a limit stands for."""


def equip(task: Started, searcher: Searcher, own: OwnTools, guard: Guard) -> tuple[Toolbox, "Tables | None"]:
    """Only the settings, the role and the asker limit the tools, so nothing that a run reads widens them."""
    settings = searcher.settings
    limits = settings.tools, settings.role_of(searcher.user).tools, task.tools

    def allowed(tools: Sequence[Tool]) -> list[Tool]:
        return [guard.around(each) for each in tools if all(permits(limit, each) for limit in limits)]

    def beyond_its_sources(tools: Sequence[Tool]) -> list[Tool]:
        """A question that is limited to some sources looks elsewhere only if it is told to."""
        is_told = task.plan or not all(name.startswith("-") for name in task.tools)
        return allowed(tools) if is_told or not task.sources else []

    tables = _tables(searcher, guard)
    tools = [
        *allowed(document_tools(searcher)),
        *allowed(table_tools(tables) if tables else []),
        *beyond_its_sources(web_tools(searcher, settings, task.question)),
        *allowed(calculation_tools(settings)),
        *beyond_its_sources([] if task.by_agent else recall_tools(searcher)),
    ]
    # With nobody there to see it, the agent calls none of the user's own tools.
    toolbox = Toolbox(
        tools, lambda: beyond_its_sources([] if task.by_agent else own.load()), settings.tool_seconds
    )
    return toolbox, tables if toolbox.has("sql") else None


def permits(limit: Sequence[str], tool: Tool) -> bool:
    """A limit lists the tools or groups to keep, or with a minus sign those to leave out."""

    def is_named(name: str) -> bool:
        return _GO_TOGETHER.get(name, name) in (tool.name, tool.group)

    kept = [name for name in limit if not name.startswith("-")]
    is_left_out = any(is_named(name[1:]) for name in limit if name.startswith("-"))
    return not is_left_out and (not kept or any(map(is_named, kept)))


def check_limit(limit: Sequence[str], own: OwnTools) -> None:
    known = {*RESERVED, *_GO_TOGETHER} - {"answer"}
    for name in (each.removeprefix("-") for each in limit):
        if name not in known and not any(name in (tool.name, tool.group) for tool in own.load()):
            listed = ", ".join([*GROUPS, *(tool.name for tool in own.load())])
            raise UsageError(f"There is no tool {name!r}; choose from {listed}, or see `wellread tools`.")


def _tables(searcher: Searcher, guard: Guard) -> "Tables | None":
    with searcher.catalog.read() as db:
        held = stored.visible(db, searcher.user, searcher.filters)
    if not any(each.table.columns for each in held):
        return None
    if guard.masker:
        from wellread.agent.tools.masked_tables import MaskedTables

        return MaskedTables(held, searcher.catalog, searcher.settings, guard.masker)
    from wellread.sql.tables import Tables

    return Tables(held, searcher.catalog, searcher.settings)
