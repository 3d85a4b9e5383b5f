"""What is written within a line: emphasis, links, images and formulas."""

import re
from collections.abc import Callable
from functools import partial

from selectolax.lexbor import LexborNode

from wellread.convert.html.content import stands_alone
from wellread.convert.html.writer import LINE_BREAK, Attributes, Rule, Writer, tidy

LINK = "link"
IMAGE = "image"
EMPHASIS = ("*", "**")
"""Styles that `Writer.blocks_of` can be told to do without."""

_TITLES = ("h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary")
_SPACE = f" \t\n\r\f\xa0{LINE_BREAK}"
_PERMALINK_SIGNS = frozenset("¶#§🔗⚓↩↑^") | {"↩︎", "↩️"}
_FOOTNOTE_NUMBER = re.compile(r"\[?\^?(\w{1,4}|[*†‡])\]?")
_FOOTNOTE_LINK = re.compile(r"footnote|noteref|fnref|citation-ref")
_BRACKETS_AND_CODE = re.compile(r"`[^`]*`|\[[^\[\]]*\]|([\[\]])")
_IMAGE_PATH = re.compile(r"(?:\S*/)?([^/\s]+)\.(?:png|jpe?g|gif|svg|webp)", re.I)


def _wrap(writer: Writer, node: LexborNode, style: str, decorate: Callable[[str], str]) -> None:
    """Write an element's contents and decorate them, unless they turn out to span blocks."""
    if style in writer.styles:
        writer.write_inside(node)
        return
    run, start = writer.run, len(writer.run)
    writer.styles.add(style)
    writer.write_inside(node)
    writer.styles.discard(style)
    if writer.run is not run:
        return
    text = "".join(run[start:])
    if core := text.strip(_SPACE):
        before, _, after = text.partition(core)
        run[start:] = [before, decorate(core), after]


def _emphasis(mark: str, writer: Writer, node: LexborNode, _: Attributes) -> None:
    def decorate(text: str) -> str:
        needless = LINE_BREAK in text or text[0] == text[-1] == "`" or not any(map(str.isalnum, text))
        return text if needless and mark != "~~" else f"{mark}{text}{mark}"

    _wrap(writer, node, mark, decorate)


def _link(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    reference = attributes.get("href")
    if reference is None:
        writer.write_inside(node)
        return
    target = None if LINK in writer.styles else writer.addresses.resolve(reference)

    def decorate(label: str) -> str:
        if "#" in reference:
            if label in _PERMALINK_SIGNS or not tidy(label) or (reference[0] == "#" and _is_arrow(label)):
                return ""
            if (number := _FOOTNOTE_NUMBER.fullmatch(label)) and _is_footnote(node, attributes, label):
                return f"[{number[1]}]"
        if target is None or "![" in label:
            return label
        return f"[{_label(label)}]({target})"

    if (before := node.prev) is not None and before.tag == "a" and writer.run[-1:] == [""]:
        writer.run.append(" ")  # links that touch are set apart by the style sheet
    _wrap(writer, node, "a", decorate)


def _is_arrow(label: str) -> bool:
    return label.lower().startswith(("![top]", "![up]", "![back", "![permalink", "![link"))


def _is_footnote(link: LexborNode, attributes: Attributes, label: str) -> bool:
    if label[0] in "[^" or (link.parent is not None and link.parent.tag == "sup"):
        return True
    return _FOOTNOTE_LINK.search(f"{attributes.get('class')} {attributes.get('role')}") is not None


def _label(text: str) -> str:
    """Text for between square brackets, where only a bracket without its partner needs escaping."""
    if "[" in text or "]" in text:
        text = _BRACKETS_AND_CODE.sub(lambda match: f"\\{match[1]}" if match[1] else match[0], text)
    return text.replace(LINE_BREAK, " ")


def _image(writer: Writer, _: LexborNode, attributes: Attributes) -> None:
    description = tidy(attributes.get("alt") or attributes.get("title") or "")
    classes = attributes.get("class") or ""
    if path := _IMAGE_PATH.fullmatch(description):  # Sphinx's stand-in for missing alt text
        description = path[1]
    if "emoji" in classes or "math" in classes or len(description) < 2:
        writer.run.append(description)
    elif IMAGE not in writer.styles and any(map(str.isalnum, description)):
        target = writer.addresses.resolve(attributes.get("data-src") or attributes.get("src") or "data:")
        writer.run.append(f"![{_label(description)}]({target})" if target else description)


def _drawing(writer: Writer, node: LexborNode, _: Attributes) -> None:
    """A diagram's words. An icon has none."""
    if words := [part.text() for part in node.css("text, foreignObject")]:
        writer.run.append(f" {' '.join(words)} ")


def _superscript(writer: Writer, node: LexborNode, _: Attributes) -> None:
    """Without a sign, 2 to the 31st would read as 231."""

    def decorate(text: str) -> str:
        if text[0] == "[" or text in ("st", "nd", "rd", "th") or not any(map(str.isalnum, text)):
            return text
        return f"^({text})" if " " in text else f"^{text}"

    _wrap(writer, node, "^", decorate)


def _formula(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    source = node if node.tag == "script" else node.css_first("annotation[encoding*=tex]")
    tex = source.text() if source is not None else attributes.get("alttext")
    writer.run.append(f"${tex.strip()}$" if tex else node.text(separator=" "))


def _quotation(writer: Writer, node: LexborNode, _: Attributes) -> None:
    _wrap(writer, node, "“", lambda text: f"“{text}”")


def _pronunciation(writer: Writer, node: LexborNode, _: Attributes) -> None:
    _wrap(writer, node, "(", lambda text: f"({text})")


def _button(writer: Writer, node: LexborNode, attributes: Attributes) -> None:
    """A button that unfolds an answer holds the question; any other only says what it does."""
    unfolds = {"aria-expanded", "aria-controls"} <= attributes.keys() and "aria-label" not in attributes
    if unfolds or (node.parent is not None and node.parent.tag in _TITLES and stands_alone(node)):
        writer.write_inside(node)


def _checkbox(writer: Writer, _: LexborNode, attributes: Attributes) -> None:
    writer.run.append("[x] " if "checked" in attributes else "[ ] ")


def _line_break(writer: Writer, _node: LexborNode, _attributes: Attributes) -> None:
    writer.run.append(LINE_BREAK)


def _nothing(_writer: Writer, _node: LexborNode, _attributes: Attributes) -> None:
    """A player's contents are its message to browsers that cannot play it."""


RULES: dict[str, Rule] = {
    **dict.fromkeys(("em", "i"), partial(_emphasis, "*")),
    **dict.fromkeys(("strong", "b"), partial(_emphasis, "**")),
    **dict.fromkeys(("del", "s", "strike"), partial(_emphasis, "~~")),
    **dict.fromkeys(("math", "script"), _formula),
    **dict.fromkeys(("video", "audio"), _nothing),
    "a": _link,
    "br": _line_break,
    "button": _button,
    "img": _image,
    "input": _checkbox,
    "q": _quotation,
    "rt": _pronunciation,
    "sup": _superscript,
    "svg": _drawing,
}
