"""Elements and attributes by their local names, because Strict Open XML renames every namespace."""

from typing import Any

Element = Any
"""lxml's stubs cannot say that a child is an element, or that an attribute is text."""


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in any namespace; nothing if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.rpartition("}")[2] == name), "")


def value(element: Element, path: str) -> str:
    """The `val` of the descendant at a path such as `pPr/numPr/ilvl`."""
    return attribute(find(element, path), "val")


def is_on(element: Element, path: str) -> bool:
    """Whether a switch such as `rPr/b` is present and not turned off."""
    return find(element, path) is not None and value(element, path) not in ("0", "false", "off")


def find(element: Element, path: str) -> Element:
    return None if element is None else element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def number(text: str, default: int = 0) -> int:
    return int(text) if text.removeprefix("-").isdecimal() else default
