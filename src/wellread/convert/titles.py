"""Choosing a title for a file whose properties were filled in by a program, or by nobody."""

import re
from pathlib import PurePosixPath

_JUNK = re.compile(
    r"^microsoft \w+ - |\.(?:docx?|pptx?|xlsx?|od[tp]|pdf|rtf|txt|tex|dvi|e?ps|indd|qx[dp]|fm|book|html?|md)$"
    r"|^[a-z]:\\|^/|^about:blank$|^[\W\d_]*$"
    r"|^\(?(?:untitled|unknown|unspecified|anonymous|no title|title|(?:word )?document|slide|layout|print"
    r"|(?:powerpoint[ -])?pr[eéä]sentation(?: powerpoint)?)(?: document| presentation)?[ -]*\d*\)?$",
    re.IGNORECASE,
)


def choose_title(stated: str | None, shown: str, file_name: str) -> str:
    """The title in the file's properties unless it is junk, else the one on its first page, else its name."""
    stated = " ".join((stated or "").split())
    if not _JUNK.search(stated):
        return stated
    return " ".join(shown.split()) or PurePosixPath(file_name).stem or file_name
