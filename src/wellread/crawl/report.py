"""What a crawl has to say for itself afterwards."""

from dataclasses import dataclass, field

from wellread.crawl import private

_MOST_NAMED = 10


@dataclass(slots=True)
class Report:
    lines: list[str] = field(default_factory=list)
    has_gaps: bool = False
    """Pages may exist that the crawl did not see, so nothing may be removed."""
    shells: list[str] = field(default_factory=list)
    shell_remedy: str = ""
    refused: list[str] = field(default_factory=list)
    endless: list[str] = field(default_factory=list)

    def add_gap(self, line: str) -> None:
        self.lines.append(line)
        self.has_gaps = True

    @property
    def shell_note(self) -> str:
        return f"These pages need JavaScript: {_some(self.shells)}. To read them, {self.shell_remedy}."

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.lines)
        if self.shells:
            notes.append(self.shell_note)
        if self.refused:
            notes.append(
                f"Access was refused to {_some(self.refused)}. To log in, {private.remedy(self.refused[0])}."
            )
        if self.endless:
            notes.append(f"Stopped following links that seem endless, at {_some(self.endless, 2)}.")
        return tuple(notes)


def _some(urls: list[str], most: int = _MOST_NAMED) -> str:
    more = f" and {len(urls) - most} more" if len(urls) > most else ""
    return ", ".join(urls[:most]) + more
