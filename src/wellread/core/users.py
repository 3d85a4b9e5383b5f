"""Who is asking."""

from dataclasses import dataclass

from wellread.core.arguments import strings


@dataclass(frozen=True, slots=True)
class User:
    """Sees the documents that have no group or share one with them. An admin sees all."""

    name: str
    groups: tuple[str, ...] = ()
    admin: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "groups", strings("group", self.groups))


OWNER = User("owner", admin=True)
"""Whoever has the library's files, and so can read everything anyway."""
