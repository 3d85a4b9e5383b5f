"""Tabs: each label moves from the strip at the top to just before its own panel."""

from selectolax.lexbor import LexborNode

_STRIPS = "[role=tablist], .tabbed-labels, .nav-tabs, .tabs"
_LABELS = ("[role=tab]", "label", "a[href^='#'], button")
_PANELS = "[role=tabpanel], .tabbed-block, .tab-pane, .tab-panel, .blocks > div"
_POINTERS = ("aria-controls", "data-bs-target", "data-target", "href")
# How far above the strip the element that also holds the panels may be.
_MOST_WRAPPERS = 3


def label_tabs(content: LexborNode) -> None:
    # Innermost first, so that an outer set sees which panels are already spoken for.
    labelled: set[int] = set()
    strips = {strip.mem_id: strip for strip in content.css(_STRIPS)}
    for strip in reversed(strips.values()):
        if strip.css_first(f"{_PANELS}, pre") is None and (pairs := _pairs(strip, labelled)):
            for label, panel in pairs:
                _put_label(label, panel)
                labelled.add(panel.mem_id)
            strip.inner_html = ""


def _pairs(strip: LexborNode, labelled: set[int]) -> list[tuple[str, LexborNode]]:
    labels = next(filter(None, map(strip.css, _LABELS)), [])
    panels = _panels(strip, labelled) if labels else []
    by_id = {panel.id: panel for panel in panels if panel.id}
    pairs = []
    for position, label in enumerate(labels):
        attributes = label.attributes
        pointers = ((attributes.get(name) or "").lstrip("#") for name in _POINTERS)
        panel = next((by_id[pointer] for pointer in pointers if pointer in by_id), None)
        if panel is None and len(panels) >= len(labels):
            panel = panels[position]
        elif panel is None and len(panels) == 1 and attributes.get("aria-selected") == "true":
            panel = panels[0]  # the others are loaded by a script
        if panel is not None:
            pairs.append((label.text(), panel))
    return pairs


def _panels(strip: LexborNode, labelled: set[int]) -> list[LexborNode]:
    """The unlabelled panels nearest to a strip. Later sets have taken theirs, so its own come last."""
    holder = strip.parent
    for _ in range(_MOST_WRAPPERS):
        if holder is None:
            break
        found = {node.mem_id: node for node in holder.css(f"{_PANELS}, {_STRIPS}")}
        order = list(found)
        after = order[order.index(strip.mem_id) + 1 :]
        wanted = {node.mem_id for node in holder.css(_PANELS)} - labelled
        if panels := [found[key] for key in after if key in wanted]:
            return panels
        holder = holder.parent
    return []


def _put_label(text: str, panel: LexborNode) -> None:
    label = panel.parser.create_node("legend")
    label.insert_child(text)
    panel.insert_before(label)
    panel.attrs["role"] = "tabpanel"
