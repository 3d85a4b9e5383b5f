"""Jupyter notebooks: their Markdown, their code, and the text that the code printed."""

import json
from collections.abc import Iterator
from typing import Any

from wellread.convert.decoding import decode
from wellread.convert.markdown import fenced_lines, title_of, without_embedded_files
from wellread.core.documents import Document
from wellread.core.errors import Unreadable
from wellread.core.settings import Settings
from wellread.core.sources import Resource
from wellread.text import writing

_Json = dict[str, Any]

# A training log can dwarf the notebook. Its start says what ran and its end says how that went.
_OUTPUT_LINES = 40
_OUTPUT_LINE_LENGTH = 500


def convert(resource: Resource, settings: Settings) -> Iterator[Document]:
    notebook = _parse(decode(resource.content, resource.charset))
    metadata = notebook.get("metadata") or {}
    language = _language(metadata)
    sheets = notebook.get("worksheets") or [notebook]  # format 3 kept its cells a level deeper
    blocks = [
        block for sheet in sheets for cell in sheet.get("cells", []) for block in _blocks(cell, language)
    ]
    markdown = "\n\n".join(blocks)
    yield Document(resource.uri, str(metadata.get("title") or title_of(markdown)), markdown, "notebook")


def _parse(text: str) -> _Json:
    try:
        notebook = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if "\n<<<<<<< " in text:
            raise Unreadable("it holds a merge conflict; resolve that first") from None
        raise Unreadable(
            f"cut short or damaged at line {error.lineno}; restore it or save it again"
        ) from None
    if not isinstance(notebook, dict) or not {"cells", "worksheets"} & notebook.keys():
        raise Unreadable("JSON, but not a notebook; name it .json")
    return notebook


def _language(metadata: _Json) -> str:
    named = (metadata.get("language_info") or {}).get("name") or (metadata.get("kernelspec") or {}).get(
        "language"
    )
    return "".join(str(named or "python").lower().split())


def _blocks(cell: _Json, language: str) -> Iterator[str]:
    source = _joined(cell.get("source") or cell.get("input")).strip("\n")
    if source.strip():
        match cell.get("cell_type"):
            case "markdown":
                yield _markdown(source)
            case "heading":
                yield writing.heading(cell.get("level", 1), source)
            case "code":
                yield writing.fence(source, language)
            case _:
                yield writing.fence(source)
    if printed := "\n".join(filter(None, map(_output, cell.get("outputs") or []))):
        yield writing.fence(_shortened(without_embedded_files(printed)), "output")


def _markdown(source: str) -> str:
    """A cell's end closes a fence that was left open. In one document it would swallow the cells below."""
    source = without_embedded_files(source)
    *_, (_, open_fence) = fenced_lines(f"{source}\n")
    return f"{source}\n{open_fence}" if open_fence else source


def _output(output: _Json) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data") or {}
    text = _joined(output.get("text") or data.get("text/markdown") or data.get("text/plain")).rstrip()
    is_placeholder = bool(data) and text.startswith("<") and text.endswith(">") and len(data) > 1
    return "" if is_placeholder else text


def _shortened(printed: str) -> str:
    # A progress bar redraws its line after each carriage return, and only the last drawing is seen.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in printed.split("\n")]
    if (extra := len(lines) - _OUTPUT_LINES) > 1:
        half = _OUTPUT_LINES // 2
        lines = [*lines[:half], f"… {extra:,} more lines …", *lines[-half:]]
    return "\n".join(
        line if len(line) <= _OUTPUT_LINE_LENGTH else f"{line[:_OUTPUT_LINE_LENGTH]}…" for line in lines
    )


def _joined(text: str | list[str] | None) -> str:
    return "".join(text or "")
