"""The tools that a planner can call. Each is bound to the asking user before the loop gets it."""

from wellread.agent.tools.tool import Findings, Tool
from wellread.agent.tools.toolbox import Toolbox

__all__ = ["Findings", "Tool", "Toolbox"]
