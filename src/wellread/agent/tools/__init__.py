"""The tools that a planner can call. Each is bound to the asking user before the loop gets it."""

from wellread.agent.tools.documents import document_tools
from wellread.agent.tools.toolbox import Findings, Tool, Toolbox

__all__ = ["Findings", "Tool", "Toolbox", "document_tools"]
