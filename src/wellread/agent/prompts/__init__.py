"""Prompts, one Markdown file each."""

from collections.abc import Sequence
from importlib import resources

from wellread.llm import Message


def messages(question: str, sources: Sequence[str], request: str) -> list[Message]:
    """Every strategy asks in the same words, so that they differ only in their evidence."""
    text = read("question").format(sources="\n\n".join(sources), question=question, request=request)
    return [Message("system", read("system")), Message("user", text)]


def examples(name: str) -> list[Message]:
    """Turns of the user and the model, parted by blank lines."""
    turns = read(name).split("\n\n")
    return [Message("assistant" if at % 2 else "user", turn) for at, turn in enumerate(turns)]


def read(name: str) -> str:
    return resources.files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()
