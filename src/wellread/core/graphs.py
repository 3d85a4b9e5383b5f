"""What the knowledge graph tells of its concepts."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["mentions", "mentioned by", "links to", "linked from", "occurs with"]


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    aliases: tuple[str, ...]
    defined_in: tuple[str, ...]
    """URIs."""
    passages: int
    """How many mention it."""


@dataclass(frozen=True, slots=True)
class Connection:
    """`source` `relation` `target`, as the passage at `uri` shows."""

    source: str
    relation: Relation
    target: str
    uri: str
    passages: int
    """How many connect the two."""


@dataclass(frozen=True, slots=True)
class Topic:
    concepts: tuple[str, ...]
    """The most typical of it first."""
    documents: int
