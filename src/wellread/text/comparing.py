"""How two versions of a document differ."""

from collections import defaultdict

from wellread.core.changes import SectionChange
from wellread.core.documents import Document
from wellread.text.sections import sections


def section_changes(old: Document | None, new: Document | None) -> list[SectionChange]:
    """In the new version's order, and then those that were removed."""
    before, after = by_heading(old), by_heading(new)
    return [
        *(
            SectionChange(heading, "changed" if heading in before else "added")
            for heading, text in after.items()
            if before.get(heading) != text
        ),
        *(SectionChange(heading, "removed") for heading in before if heading not in after),
    ]


def by_heading(document: Document | None) -> dict[str, str]:
    """The Markdown under each heading path."""
    if document is None:
        return {}
    blocks = defaultdict[str, list[str]](list)
    for section in sections(document):
        blocks[" > ".join(section.headings)] += [document.markdown[b.start : b.end] for b in section.blocks]
    return {heading: "\n\n".join(its) for heading, its in blocks.items()}
