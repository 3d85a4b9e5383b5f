"""Which element of a page holds what the page is about."""

from selectolax.lexbor import LexborNode

_LANDMARKS = "main, [role=main]"
_USUAL_NAMES = (
    "#content, #main, #main-content, #maincontent, #mainContent, #doc-content, .main-content, .markdown-body"
)
# The share of the prose that an element must hold to be taken for the content. Declaring itself the main
# part is nearly enough; an <article> may be one card of many, and a name is only a hint.
_LANDMARK_SHARE = 0.1
_ARTICLE_SHARE = 0.6
_NAMED_SHARE = 0.7


def find_content(body: LexborNode) -> LexborNode:
    landmark = _only(body, _LANDMARKS)
    if landmark is not None and not _is_misplaced(landmark, body):
        return _part(landmark, "article", _ARTICLE_SHARE) or landmark
    return _part(body, "article", _ARTICLE_SHARE) or _part(body, _USUAL_NAMES, _NAMED_SHARE) or body


def text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def prose_length(node: LexborNode) -> int:
    """How much of an element's text is neither a link nor a script."""
    return text_length(node) - sum(map(text_length, node.css("a[href], script, style")))


def _is_misplaced(landmark: LexborNode, body: LexborNode) -> bool:
    if landmark.css_first("h1, h2, p, pre") is not None:
        return False
    return prose_length(landmark) <= _LANDMARK_SHARE * prose_length(body)


def _part(whole: LexborNode, selector: str, share: float) -> LexborNode | None:
    """The one element that matches, if nothing that matters lies outside it."""
    part = _only(whole, selector)
    if part is None or part.mem_id == whole.mem_id or len(part.css("pre")) < len(whole.css("pre")):
        return None
    if part.css_first("h1") is None and whole.tag != "body" and whole.css_first("h1") is not None:
        return None
    return part if _paragraph_length(part) >= share * _paragraph_length(whole) > 0 else None


def _paragraph_length(node: LexborNode) -> int:
    return sum(map(text_length, node.css("p, td, dd")))


def _only(whole: LexborNode, selector: str) -> LexborNode | None:
    """The first match, provided that any others are inside it."""
    found = whole.css(selector)
    if len(found) > 1:
        inside = {node.mem_id for node in (found[0], *found[0].css(selector))}
        if any(node.mem_id not in inside for node in found):
            return None
    return found[0] if found else None
