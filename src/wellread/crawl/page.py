"""What a crawl needs to know of a page: its links, its figures, and digests to compare it by."""

import re
from dataclasses import dataclass
from hashlib import sha256
from itertools import accumulate

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from wellread.core.sources import Visit
from wellread.crawl.shells import Filling, filling_of
from wellread.crawl.urls import name_of, on_site_of, path_of, resolve

HTML, NOINDEX, NOFOLLOW, LISTING, LOGIN = "html", "noindex", "nofollow", "listing", "login"

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)", re.IGNORECASE)
_DECLARED_CHARSET = re.compile(rb"""(?:charset|encoding)=["']?([\w-]+)""", re.IGNORECASE)
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]\n]*)\]\(<?([^\s<>()]+(?:\([^\s()]*\)[^\s<>()]*)?)")
_FURNITURE = "nav, body > header, footer, [role=navigation], [role=banner], [role=contentinfo]"
_DECORATION = re.compile(
    r"\b(?:logo|icon|favicon|avatar|badge|emoji|twemoji|spinner|toggler)s?\b", re.IGNORECASE
)
_SMALLEST_FIGURE_PIXELS = 48
_CAPTION_REACH = 4  # An image may sit in a link, a paragraph and a wrapper inside its figure.
# A page that forwards its visitor says little more than that it has moved.
_LONGEST_FORWARDING_TEXT = 500
_LONGEST_LOGIN_TEXT = 1000
_LONGEST_NOT_FOUND_TEXT = 400
_NOT_FOUND = re.compile(r"(?:error )?404\W*(?:(?:page )?not found\W*)?|page not found\W*", re.IGNORECASE)
_ABOUT_ERRORS = re.compile(r"404|not.?found|error|status", re.IGNORECASE)
_LONGEST_LINK_TEXT = 120
# The parser's time grows with the square of the depth: 50,000 nested elements took 5 s.
_MOST_OPEN_TAGS = 10_000
_COUNTED_BYTES = 16_384
_LINK_TAG = re.compile(rb"<(?:a|area|base|img)\s[^<>]*>", re.IGNORECASE)
_SPACE = b" \t\r\n"


@dataclass(frozen=True, slots=True)
class Scan:
    visit: Visit
    forwards_to: str | None = None
    filling: Filling = Filling.ALL
    says_not_found: bool = False


def is_html(content: bytes, media_type: str | None) -> bool:
    unlabelled = media_type in (None, "application/octet-stream")
    return media_type in _HTML_TYPES or (unlabelled and _HTML_START.match(content) is not None)


def scan_html(url: str, content: bytes, charset: str | None, *, with_texts: bool) -> Scan:
    tree = LexborHTMLParser(_shallow(as_utf8(content, charset)), options=LexborDocumentOptions.WO_EVENTS)
    base = _target(url, tree.css_first("base[href]")) or url
    links = _links(tree, url, base, with_texts=with_texts)
    canonical = _target(base, tree.css_first("link[rel=canonical][href]"))
    refresh = tree.css_first("meta[http-equiv=refresh i][content]")
    forward = _REFRESH.match(refresh.attrs.sget("content")) if refresh else None
    title = node.text(strip=True) if (node := tree.css_first("title")) else ""
    marks = _marks(tree, title)
    scripts = [script.text() for script in tree.css("script:not([type*=json])")]
    fallback = " ".join(node.text() for node in tree.css("noscript"))

    tree.strip_tags(["script", "style", "noscript", "template"])
    for node in reversed(tree.css(_FURNITURE)):
        node.decompose()
    text = tree.body.text() if tree.body else ""
    figures = _figures(tree, url, base)
    words = (title + text).encode().translate(None, _SPACE)
    if len(words) < _LONGEST_LOGIN_TEXT and tree.css_first("input[type=password i]"):
        marks += (LOGIN,)
    headings = [heading.text(strip=True) for heading in tree.css("h1, h2")[:3]]
    visit = Visit(
        links=tuple(links),
        link_texts=tuple(links.values()) if with_texts else (),
        images=tuple(figures),
        image_labels=tuple(figures.values()),
        canonical=canonical and on_site_of(url, canonical),
        marks=marks,
        digest=digest(words + "".join(map(name_of, figures)).encode() if text.strip() else content),
        headings_digest=digest("\n".join([title, *headings]).encode()) if title or headings else None,
        wording_digest=digest(words.translate(None, b"0123456789-")),
    )
    target = resolve(base, forward[1]) if forward and len(words) < _LONGEST_FORWARDING_TEXT else None
    return Scan(
        visit,
        None if target == url else target,
        filling_of(tree, text, scripts, fallback),
        len(words) < _LONGEST_NOT_FOUND_TEXT and _says_not_found(url, [*headings, title][0]),
    )


def _says_not_found(url: str, heading: str) -> bool:
    """Some servers answer 200 for a dead link. A page about that error has it in its address too."""
    return bool(_NOT_FOUND.fullmatch(heading)) and not _ABOUT_ERRORS.search(path_of(url))


def markdown_links(url: str, text: str) -> dict[str, str]:
    """Where a Markdown document's links lead, and the text of each."""
    targets = ((resolve(url, href), label) for label, href in _MARKDOWN_LINK.findall(text))
    return {on_site_of(url, target): label for target, label in targets if target}


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


def as_utf8(content: bytes, charset: str | None) -> bytes:
    try:
        content.decode()
    except UnicodeDecodeError:
        declared = _DECLARED_CHARSET.search(content[:2048])
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            charset = "utf-16"
        try:
            return content.decode(
                charset or (declared[1].decode() if declared else "cp1252"), "replace"
            ).encode()
        except (LookupError, ValueError):
            return content.decode("cp1252", "replace").encode()
    return content


def _shallow(markup: bytes) -> bytes:
    """The markup, or only its links if so many tags stay open that parsing it all might never end."""
    spans = ((start, start + _COUNTED_BYTES) for start in range(0, len(markup), _COUNTED_BYTES))
    opened = accumulate(markup.count(b"<", *span) - 2 * markup.count(b"</", *span) for span in spans)
    return markup if max(opened, default=0) < _MOST_OPEN_TAGS else b"".join(_LINK_TAG.findall(markup))


def _target(base: str, node: LexborNode | None) -> str | None:
    return resolve(base, node.attrs.sget("href")) if node else None


def _links(tree: LexborHTMLParser, url: str, base: str, *, with_texts: bool) -> dict[str, str]:
    # Most links of a reference page differ only in their fragment, so merge those before resolving any.
    hrefs: dict[str, str] = {}
    for node in tree.css("a, area, link[rel=next]"):
        href = node.attrs.sget("href").partition("#")[0]
        known = hrefs.setdefault(href, "")
        if with_texts and len(known) < _LONGEST_LINK_TEXT:
            hrefs[href] = " ".join([known, *node.text().split()]).strip()[:_LONGEST_LINK_TEXT]
    for node in tree.css("frame[src], iframe[src]"):
        hrefs.setdefault(node.attrs.sget("src"), "")
    links: dict[str, str] = {}
    for href, text in hrefs.items():
        if href and (target := resolve(base, href)):
            links.setdefault(on_site_of(url, target), text)
    return links


def _marks(tree: LexborHTMLParser, title: str) -> tuple[str, ...]:
    metas = tree.css("meta[name=robots i], meta[name=wellread i]")
    marks = [HTML, *robots_marks(",".join(meta.attrs.sget("content") for meta in metas))]
    if title.startswith(("Index of /", "Directory listing for /")):
        marks.append(LISTING)
    return tuple(marks)


def robots_marks(directives: str) -> list[str]:
    """What a robots meta tag or an X-Robots-Tag header asks of every crawler."""
    general = re.split(r"\b(?!wellread)\w*(?:bot|spider)[\w-]*\s*:", directives.lower())[0]
    words = set(re.findall(r"[\w-]+(?::\s*none)?", general))
    return [mark for mark in (NOINDEX, NOFOLLOW) if words & {mark, "none"}]


def _figures(tree: LexborHTMLParser, url: str, base: str) -> dict[str, str]:
    content = tree.css_first("main, [role=main]") or tree.body
    figures: dict[str, str] = {}
    for image in content.css("img") if content else []:
        attrs = image.attrs
        source = attrs.sget("data-src") or attrs.sget("src")
        sizes = [int(size) for side in ("width", "height") if (size := attrs.sget(side)[:9]).isdecimal()]
        if not source or source.startswith("data:") or any(size < _SMALLEST_FIGURE_PIXELS for size in sizes):
            continue
        if not _DECORATION.search(f"{attrs.sget('class')} {source.rpartition('/')[2]}") and (
            target := resolve(base, source)
        ):
            labels = dict.fromkeys(" ".join(part.split()) for part in (attrs.sget("alt"), _caption(image)))
            figures.setdefault(on_site_of(url, target), "\n".join(filter(None, labels)))
    return figures


def _caption(image: LexborNode) -> str:
    figure = image.parent
    for _ in range(_CAPTION_REACH):
        if figure is None or not figure.is_element_node:
            break
        if figure.tag == "figure" or "figure" in figure.attrs.sget("class").split():
            caption = figure.css_first("figcaption, .caption, .title")
            return caption.text().rstrip("¶#\n ") if caption else ""
        figure = figure.parent
    return image.attrs.sget("title")
