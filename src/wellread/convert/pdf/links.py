"""Links to the web. A PDF lays them over its text as rectangles, so they are matched up by their words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from wellread.core.documents import Link

# Code and headings are matched whole, so that a label inside them is counted but not linked.
_UNLINKABLE = re.compile(r"^(`{3,}).*?^\1$|^#+ [^\n]*", re.DOTALL | re.MULTILINE)


def with_links(markdown: str, links: Sequence[Link]) -> str:
    """One page's text, with each label linked unless there is doubt over which of its occurrences is."""
    targets: defaultdict[str, list[str]] = defaultdict(list)
    for link in links:
        is_address = "." in link.label and link.label in link.target
        if not is_address and not set("[]") & set(link.label):
            targets[link.label].append(link.target)
    if not targets:
        return markdown
    places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    labels = "|".join(map(re.escape, sorted(targets, key=len, reverse=True)))
    for found in re.finditer(rf"(?<!\w)(?:{labels})(?!\w)", markdown):
        places[found[0]].append(found.span())
    unlinkable = [range(*found.span()) for found in _UNLINKABLE.finditer(markdown)]
    certain = [
        (start, end, target)
        for label, spans in places.items()
        if len(spans) == len(targets[label])
        for (start, end), target in zip(spans, targets[label], strict=True)
        if not any(start in span for span in unlinkable)
    ]
    for start, end, target in sorted(certain, reverse=True):
        address = quote(target, safe="/?:@!$&'*+,;=%#")
        markdown = f"{markdown[:start]}[{markdown[start:end]}]({address}){markdown[end:]}"
    return markdown
