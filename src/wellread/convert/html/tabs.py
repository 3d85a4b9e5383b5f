"""Tabs: each label moves from the strip at the top to just before its own panel."""

from collections.abc import Iterable

from selectolax.lexbor import LexborNode

_STRIPS = "[role=tablist], .tabbed-labels, .nav-tabs, .tabs"
_LABELS = ("[role=tab]", "label", "a[href^='#'], button")
_PANELS = "[role=tabpanel], .tabbed-block, .tab-pane, .tab-panel, .blocks > div"
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
_OWN_LABELS = ("aria-label", "data-label", "data-title", "data-tab-name", "title")
# How far above a strip's labels the element that also holds the panels may be.
_MOST_WRAPPERS = 4
# How far along from them, in elements and the white space between, the last panel may be.
_MOST_SIBLINGS = 120


def label_tabs(content: LexborNode) -> None:
    unlabelled = {panel.mem_id: panel for panel in content.css(_PANELS)}
    if not unlabelled:
        return
    # Last and innermost first, so that the panels left after a strip are its own.
    for strip in reversed(_distinct(content.css(_STRIPS))):
        if strip.css_first(f"{_PANELS}, pre") is None:
            _move_labels(next(filter(None, map(strip.css, _LABELS)), []), unlabelled)
    for holder in reversed(_distinct(tab.parent for tab in content.css("[role=tab]"))):
        _move_labels([tab for tab in holder.iter() if tab.attributes.get("role") == "tab"], unlabelled)
    for panel in unlabelled.values():
        if text := next(filter(None, map(panel.attributes.get, _OWN_LABELS)), None):
            _put_label(text, panel)


def _move_labels(labels: list[LexborNode], unlabelled: dict[int, LexborNode]) -> None:
    if not labels or not (panels := _panels_after(labels[0], unlabelled)):
        return
    by_id = {panel.id: panel for panel in panels if panel.id}
    for position, label in enumerate(labels):
        attributes = label.attributes
        pointers = ((attributes.get(name) or "").lstrip("#") for name in _POINTERS)
        panel = next((by_id[pointer] for pointer in pointers if pointer in by_id), None)
        if panel is None and len(panels) >= len(labels):
            panel = panels[position]
        elif panel is None and len(panels) == 1 and attributes.get("aria-selected") == "true":
            panel = panels[0]  # the others are loaded by a script
        if panel is not None and unlabelled.pop(panel.mem_id, None) is not None:
            _put_label(label.text(), panel)
        label.decompose(recursive=False)


def _panels_after(label: LexborNode, unlabelled: dict[int, LexborNode]) -> list[LexborNode]:
    branch: LexborNode | None = label
    for _ in range(_MOST_WRAPPERS):
        if branch is None:
            break
        if panels := _panels_beside(branch, unlabelled):
            return panels
        branch = branch.parent
    return []


def _panels_beside(branch: LexborNode, unlabelled: dict[int, LexborNode]) -> list[LexborNode]:
    """The unlabelled panels in the elements that follow, as far as the next set of tabs."""
    found: list[LexborNode] = []
    sibling = branch.next
    for _ in range(_MOST_SIBLINGS):
        if sibling is None or sibling.tag == "legend":
            break
        if sibling.is_element_node:
            panels = _distinct([sibling, *sibling.css(_PANELS)])
            found += [panel for panel in panels if panel.mem_id in unlabelled]
        sibling = sibling.next
    return found


def _distinct(nodes: Iterable[LexborNode | None]) -> list[LexborNode]:
    """A query gives an element once for each selector that matches it."""
    return list({node.mem_id: node for node in nodes if node is not None}.values())


def _put_label(text: str, panel: LexborNode) -> None:
    label = panel.parser.create_node("legend")
    label.insert_child(text)
    panel.insert_before(label)
    panel.attrs["role"] = "tabpanel"
