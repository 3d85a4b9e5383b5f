"""Which element of a page holds what the page is about."""

from selectolax.lexbor import LexborNode

_LANDMARKS = "main, [role=main]"
_USUAL_NAMES = (
    "#content, #main, #main-content, #maincontent, #mainContent, #doc-content, .main-content, .markdown-body"
)
# The share of the prose that an element must hold to be taken for the content. Declaring itself the main
# part is nearly enough, and an <article> may have comments beside it, but a guess must leave little out.
_LANDMARK_SHARE = 0.1
_ARTICLE_SHARE = 0.6
_GUESSED_SHARE = 0.85


def find_content(body: LexborNode) -> LexborNode:
    landmark = _only(body, _LANDMARKS)
    if landmark is not None and not _is_misplaced(landmark, body):
        content = _part(landmark, "article", _GUESSED_SHARE) or landmark
    else:
        content = _part(body, "article", _ARTICLE_SHARE) or _part(body, _USUAL_NAMES, _GUESSED_SHARE) or body
    if content.tag != "body" and content.css_first("h1") is None:
        _bring_in_title(body, content)
    return content


def names_the_page(heading: LexborNode) -> bool:
    """Whether a heading starts as `<title>` does. A site's name comes last there, and links to its home."""
    title = heading.parser.css_first("title")
    declared = title.text().split() if title is not None else []
    words = heading.text().split()
    shared = min(len(declared), len(words))
    return shared > 0 and declared[:shared] == words[:shared] and prose_length(heading) > 0


def text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def prose_length(node: LexborNode) -> int:
    """How much of an element's text is neither a link nor a script."""
    return text_length(node) - sum(map(text_length, node.css("a[href], script, style")))


def stands_alone(node: LexborNode) -> bool:
    """Whether there is no text directly before or after an element."""
    return not any(
        side is not None and side.is_text_node and side.text(strip=True) for side in (node.prev, node.next)
    )


def _bring_in_title(body: LexborNode, content: LexborNode) -> None:
    """Themes often set the heading and a summary in a band above the content."""
    heading = next(filter(names_the_page, body.css("h1")), None)
    if heading is None or (first := content.first_child) is None or _holds(heading, content):
        return
    band = heading.parent
    first.insert_before(heading if band is None or _holds(band, content) else band, move=True)


def _holds(outer: LexborNode, inner: LexborNode) -> bool:
    node: LexborNode | None = inner
    while node is not None and node.mem_id != outer.mem_id:
        node = node.parent
    return node is not None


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
