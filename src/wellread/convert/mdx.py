"""Reducing MDX to the Markdown that its reader sees. Every line stays where it was."""

import re

_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|{_BRACES})"""
_SYNTAX = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++)(?:(?!\n\n).)+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<comment>\{\s*/\*(?:(?!\*/|\{/\*).)*+\*/\s*\})"
    r"|(?P<space>\{[\"'] [\"']\})"
    r"|(?<!\\)<(?P<closing>/?)(?P<name>[A-Z][\w.]*+|(?:div|span|section|details|summary|center)\b|(?=>))"
    rf"(?P<attributes>(?:\s++(?:[\w:-]++(?:\s*=\s*{_VALUE})?|{_BRACES}))*+)\s*/?>",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([\w:-]+)\s*=\s*({_VALUE})|{_BRACES}")
_STRING = re.compile(r"""\{?\s*(["'`])((?:(?!\1).)*)\1\s*\}?""", re.DOTALL)
_TAB_LABELS = re.compile(r"""label:\s*["']([^"']+)["'],\s*value:\s*["']([^"']+)["']""")
_ITEMS = re.compile(r"""\{\s*\[((?:\s*(?:"[^"]*"|'[^']*')\s*,?)+)\s*\]\s*\}""")
_ANCHOR_COMMENT = re.compile(r"\{\s*/\*\s*#([\w-]+)\s*\*/\s*\}")
_MODULE_LINE = re.compile(
    r"""import\s+(?:["'{*]|(?:type\s+)?[\w$]+\s*(?:,|from\s+["']))"""
    r"|export\s+(?:const|let|var|default|function|async|class|[{*])"
)

_ADMONITIONS = {"Caution", "Check", "Danger", "Important", "Info", "Note", "Tip", "Warning"}
_TYPED_ADMONITIONS = {"Admonition", "Alert", "Aside", "Callout"}
_LABELS = ("label", "title", "heading", "header", "summary", "name", "path", "query", "body", "term")
_TEXTS = ("description", "caption", "alt", "text", "default")


def without_jsx(text: str) -> str:
    """MDX that holds no code fence, without imports, exports, comments and components' tags."""
    text = "\n".join(_without_module_lines(text.split("\n")))
    tab_labels = {value: label for label, value in _TAB_LABELS.findall(text)}

    def replace(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if anchor := _ANCHOR_COMMENT.fullmatch(found[0]):
            shown = f"{{#{anchor[1]}}}"
        elif found["name"] and not found["closing"]:
            shown = _shown(found["name"], found["attributes"], tab_labels)
            shown += " " if shown and text[found.end() : found.end() + 1].strip() else ""
        else:
            parts_siblings = found["closing"] and text.startswith("<", found.end())
            shown = " " if found["space"] or parts_siblings else ""
        return shown + "\n" * found[0].count("\n")

    return _SYNTAX.sub(replace, text)


def _without_module_lines(lines: list[str]) -> list[str]:
    """A block of JavaScript lasts until a blank line that is outside all its brackets."""
    kept: list[str] = []
    depth, start = 0, None
    for place, line in enumerate(lines):
        if start is None and _MODULE_LINE.match(line):
            depth, start = 0, place
        if start is not None:
            depth += sum(map(line.count, "{[(")) - sum(map(line.count, "}])"))
            if depth <= 0 and (not line.strip() or line.startswith("#")):
                start = None
        kept.append(line if start is None else "")
    # Brackets that never balance were miscounted; keeping some code is better than losing the text.
    return kept[:start] + lines[start:] if start is not None and depth > 0 else kept


def _shown(component: str, source: str, tab_labels: dict[str, str]) -> str:
    """The words that a component's opening tag puts on the page."""
    values = dict(_ATTRIBUTE.findall(source))
    strings = {
        name: " ".join(found[2].split())
        for name, value in values.items()
        if (found := _STRING.fullmatch(value))
    }
    kind = component if component in _ADMONITIONS else ""
    if component in _TYPED_ADMONITIONS:
        kind = strings.get("type", "note").capitalize()
    label = next((strings[name] for name in _LABELS if strings.get(name)), "")
    if not label and component.startswith("Tab") and (value := strings.get("value")):
        label = tab_labels.get(value, value)
    if not label and (items := _ITEMS.fullmatch(values.get("items", ""))):
        label = ", ".join(found[2] for found in _STRING.finditer(items[1]))
    if label and "href" in strings:
        label = f"[{label}]({strings['href']})"
    lead = ": ".join(filter(None, (kind, label)))
    details = [strings.get("type", "")] if label and not kind else []
    details += (strings.get(name, "") for name in _TEXTS)
    return " ".join(filter(None, (lead and f"**{lead}**", *details)))
