"""Who is asking, and what they may do."""

from dataclasses import dataclass
from datetime import datetime

from wellread.core.arguments import strings


@dataclass(frozen=True, slots=True)
class User:
    """Sees the documents that have no group or share one with them. An admin sees all."""

    name: str
    groups: tuple[str, ...] = ()
    admin: bool = False
    role: str | None = None
    """Without one, only the settings limit what they may do."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", strings("group", self.groups))


OWNER = User("owner", admin=True)
"""Whoever has the library's files, and so can read everything anyway."""

_BUILT_IN_TOOLS = ("documents", "tables", "web", "calculation", "recall")


@dataclass(frozen=True, slots=True, kw_only=True)
class Role:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    tools: tuple[str, ...] = _BUILT_IN_TOOLS
    """Written as the setting `tools` is, so none means all."""
    sees_pii: bool = True
    approves: bool = False
    """They may approve their own calls to tools that write."""


ROLES = {
    "admin": Role(tools=(), approves=True),
    "member": Role(),
    "guest": Role(tools=("documents", "calculation"), sees_pii=False),
}


@dataclass(frozen=True, slots=True)
class Token:
    """What is known of one, which is not the token itself."""

    id: str
    user: User
    created_at: datetime
    revoked_at: datetime | None


@dataclass(frozen=True, slots=True)
class Erased:
    """How much of one user's there was."""

    answers: int
    ratings: int
    memories: int
    tokens: int
