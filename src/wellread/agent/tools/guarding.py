"""Keeps personal data from tools that run elsewhere, and from users who may not see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from wellread.agent.tools.tool import Findings, Tool
from wellread.core.endpoints import Endpoint
from wellread.core.privacy import MASK
from wellread.core.settings import Settings
from wellread.privacy import Privacy

if TYPE_CHECKING:
    from wellread.privacy.masking import Masker


@dataclass(frozen=True, slots=True)
class Guard:
    """For one question."""

    privacy: Privacy
    settings: Settings
    masker: "Masker | None"
    seen: Callable[[], object]
    """What the run has read so far, which tells what a bare value in a call's arguments is."""

    def around(self, tool: Tool) -> Tool:
        def run(**arguments: Any) -> Findings:
            if self.masker and tool.name == "read_section" and MASK.search(str(arguments.get("heading"))):
                del arguments["heading"]  # no stored heading has a mask; `near` finds the place
            found = (
                self._redacted(tool, arguments) if self._redacts(tool, arguments) else tool.run(**arguments)
            )
            return self.masker.for_the_agent(found) if self.masker else found

        return replace(tool, run=run)

    def _redacted(self, tool: Tool, arguments: dict[str, Any]) -> Findings:
        from wellread.privacy.calls import call_redacted

        return call_redacted(tool.run, arguments, self.seen(), self.privacy.finder(), self.privacy.key())

    def _redacts(self, tool: Tool, arguments: Mapping[str, Any]) -> bool:
        if tool.name == "web_search":
            from wellread.web.engines import engine_from

            return self.privacy.redacts(
                is_local=engine_from(self.settings.web_search or "").endpoint.is_local
            )
        if tool.name == "fetch":
            return self.privacy.redacts(is_local=_is_local(str(arguments.get("url"))))
        if server := self.settings.mcp_servers.get(tool.group):
            return self.privacy.redacts(is_local=not server.url or _is_local(server.url))
        return False


def _is_local(url: str) -> bool:
    try:
        return Endpoint("", urlsplit(url.strip()), "").is_local
    except ValueError:
        return False
