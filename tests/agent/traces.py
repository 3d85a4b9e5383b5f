"""What the last run asked of its tools."""

from wellread.core.events import ToolStarted


def calls(library):
    return [(e.tool_name, e.arguments) for e in library.trace() if isinstance(e, ToolStarted)]


def queries(library):
    return [arguments["query"] for name, arguments in calls(library) if name == "search"]
