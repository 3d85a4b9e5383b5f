"""The tools that a planner can call. Each is bound to the asking user before the loop gets it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wellread.agent.actions import CallTool
from wellread.agent.scratchpad import milliseconds_since
from wellread.core.answers import Evidence, SearchMode
from wellread.core.events import ToolFinished
from wellread.search.searcher import Searcher
from wellread.text.language import names_to_find


@dataclass(frozen=True, slots=True)
class Findings:
    evidence: tuple[Evidence, ...]
    unknown_names: tuple[str, ...] = ()


Tool = Callable[..., Findings]


@dataclass(frozen=True, slots=True)
class Toolbox:
    tools: Mapping[str, Tool]

    def run(self, call: CallTool) -> ToolFinished:
        started = time.perf_counter()
        findings = self.tools[call.name](**call.arguments)
        return ToolFinished(call.name, findings.evidence, milliseconds_since(started), findings.unknown_names)


def search_tool(searcher: Searcher) -> Tool:
    def search(query: str, mode: SearchMode, k: int) -> Findings:
        evidence = tuple(searcher.search(query, k, mode))
        if mode != "auto":
            return Findings(evidence)
        names = names_to_find(query, evidence[0].text if evidence else "")
        return Findings(evidence, tuple(name for name in searcher.unknown_names(query) if name in names))

    return search
