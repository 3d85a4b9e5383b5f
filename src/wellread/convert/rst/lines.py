"""Indented runs of lines, from which all of the format's structure is made."""

from collections.abc import Sequence

Lines = Sequence[str]


def indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def dedented(lines: Lines) -> list[str]:
    margin = min((indent(line) for line in lines if line), default=0)
    return [line[margin:] for line in lines]


def end_of_indented(lines: Lines, start: int) -> int:
    """Where the indented lines from `start` end, not counting blank lines after them."""
    end = start
    for position in range(start, len(lines)):
        if lines[position]:
            if lines[position][0] != " ":
                break
            end = position + 1
    return end


def end_of_paragraph(lines: Lines, start: int) -> int:
    return next((position for position in range(start, len(lines)) if not lines[position]), len(lines))


def next_text(lines: Lines, start: int) -> int:
    return next((position for position in range(start, len(lines)) if lines[position]), len(lines))


def hanging(lines: Lines, start: int, marker: int) -> tuple[list[str], int]:
    """What follows a marker of some width, with the lines indented under it, and where they end."""
    end = end_of_indented(lines, start + 1)
    rest = lines[start + 1 : end]
    # Lines indented beyond the text on the marker's line, such as its code, must stay so.
    margin = min([marker, *(indent(line) for line in rest if line)])
    return [lines[start][marker:], *(line[margin:] for line in rest)], end
