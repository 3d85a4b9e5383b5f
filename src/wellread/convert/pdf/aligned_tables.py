"""Tables that are marked only by how their text lines up."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from wellread.convert.pdf.geometry import FIGURES, LIST_MARKER, Box, Grid, Line, Phrase, bounds, merged_ranges

# In ems.
_NARROWEST_GUTTER = 0.5
_PLAIN_GUTTER = 1.5  # too wide to be a space in justified text, so two rows are proof enough
_WIDEST_ROW_GAP = 2.6
_WRAP_GAP = 0.45  # the most white between the lines of one cell
_PADDING = 0.15  # how much more white than that shows the start of a row

_Range = tuple[float, float]


def with_aligned_tables(lines: Sequence[Line], rules: Sequence[Box]) -> Iterator[Line | Grid]:
    """The lines of one column of text, with those that form tables replaced by them."""
    start = 0
    while start < len(lines):
        run = _aligned_run(lines, start)
        if grid := _grid(run, rules):
            yield grid
            start += len(run)
        else:
            yield lines[start]
            start += 1


def _has_cells(line: Line) -> bool:
    return len(line.phrases) > 2 or (
        len(line.phrases) == 2 and not LIST_MARKER.fullmatch(line.phrases[0].text)
    )


def _aligned_run(lines: Sequence[Line], start: int) -> list[Line]:
    """The lines from `start` on that leave the gutters between its cells open."""
    run = [lines[start]]
    if not _has_cells(run[0]) or run[0].style.monospaced:
        return []
    slack = _NARROWEST_GUTTER * run[0].style.size
    covered = merged_ranges(_extents(run[0]), slack)
    for line in lines[start + 1 :]:
        widened = merged_ranges(covered + _extents(line), slack)
        bridges = sum(sum(a <= left and right <= b for left, right in covered) > 1 for a, b in widened)
        if _gap(run[-1], line) > _WIDEST_ROW_GAP or len(widened) < 2 or (bridges and len(line.phrases) < 3):
            break
        if _changes_type(run, line) or _starts_afresh(run, line):
            break
        run.append(line)
        # A header's cells may each span several columns, so it does not count once there are rows.
        covered = (
            merged_ranges(_extents(line), slack)
            if len(run) == 2 and len(line.phrases) > len(run[0].phrases)
            else widened
        )
    while not _has_cells(run[-1]) and not _trails(run, covered):
        run.pop()
    return run


def _changes_type(run: Sequence[Line], line: Line) -> bool:
    """Whether a line is a heading after the table, or the first line was a heading or a listing's caption."""
    first, size = run[0].style, line.style.size
    if first.size > 1.4 * size or (len(run) == 1 and first.italic and line.style.monospaced):
        return True
    centred_title = line.style.bold and len(line.phrases) == 1 and line.left > run[0].phrases[0].right
    return size > 1.15 * max(first.size, run[-1].style.size) or (centred_title and _gap(run[-1], line) > 1)


def _starts_afresh(run: Sequence[Line], line: Line) -> bool:
    """Whether a gap well beyond the table's own spacing leads to a title or to another header."""
    usual = max((_gap(*pair) for pair in pairwise(run)), default=_WIDEST_ROW_GAP)
    return _gap(run[-1], line) > usual + 0.8 and len(line.phrases) != len(run[-1].phrases)


def _trails(run: Sequence[Line], covered: Sequence[_Range]) -> bool:
    """Whether the last line, which has one cell, still belongs to the table."""
    last = run[-1]
    return _gap(run[-2], last) < _WRAP_GAP and (last.left >= covered[1][0] or last.text[0].islower())


def _extents(line: Line) -> list[_Range]:
    return [(phrase.left, phrase.right) for phrase in line.phrases]


def _gap(above: Line, below: Line) -> float:
    return (below.top - above.bottom) / max(above.style.size, below.style.size)


def _grid(run: Sequence[Line], rules: Sequence[Box]) -> Grid | None:
    full = list(filter(_has_cells, run))
    if len(full) < 2:
        return None
    columns = _columns(run)
    widest = max((b[0] - a[1] for a, b in pairwise(columns)), default=0) / run[0].style.size
    if len(columns) < 2 or (len(full) < 3 and widest < _PLAIN_GUTTER):
        return None
    box = Box(*bounds(run))
    floors = [r.top for r in rules if r.width > box.width / 2 and box.holds(r)]
    cells = [_cells(line, columns) for line in run]
    rows = [cells[0]]
    for texts, wraps in zip(cells[1:], _wrapping(run, cells, floors), strict=True):
        if wraps:
            rows[-1] = [f"{above}\n{below}".strip() for above, below in zip(rows[-1], texts, strict=True)]
        else:
            rows.append(texts)
    return Grid(box.left, box.top, box.right, box.bottom, tuple(map(tuple, rows))) if len(rows) > 1 else None


def _columns(run: Sequence[Line]) -> list[_Range]:
    """Built from the narrowest phrases up, so that one which spans columns does not fuse them."""
    columns: list[_Range] = []
    for phrase in sorted(
        (phrase for line in run for phrase in line.phrases), key=lambda phrase: phrase.width
    ):
        if sum(left < phrase.right and phrase.left < right for left, right in columns) < 2:
            columns = merged_ranges([*columns, (phrase.left, phrase.right)], 0)
    # A header set left above figures set right looks like two columns that no line uses both of.
    used = [{_column_of(phrase, columns) for phrase in line.phrases} for line in run]
    groups = [[0]]
    for index in range(1, len(columns)):
        if any(index in row and not row.isdisjoint(groups[-1]) for row in used):
            groups.append([])
        groups[-1].append(index)
    return [(columns[group[0]][0], columns[group[-1]][1]) for group in groups]


def _column_of(phrase: Phrase, columns: Sequence[_Range]) -> int:
    return next((index for index, (_, right) in enumerate(columns) if phrase.left < right), len(columns) - 1)


def _cells(line: Line, columns: Sequence[_Range]) -> list[str]:
    cells = [""] * len(columns)
    for phrase in line.phrases:
        index = _column_of(phrase, columns)
        cells[index] = f"{cells[index]} {phrase.text}".strip()
    return cells


def _wrapping(run: Sequence[Line], cells: Sequence[Sequence[str]], floors: Sequence[float]) -> Iterator[bool]:
    """For each line after the first, whether it goes on with the row above."""
    gaps = [_gap(*pair) for pair in pairwise(run)]
    ruled = [any(above.middle < floor < below.middle for floor in floors) for above, below in pairwise(run)]
    row_gap = max(gaps[1:], default=0)
    for gap, parted, (above, below) in zip(gaps, ruled, pairwise(cells), strict=True):
        stacked = [(upper, lower) for upper, lower in zip(above, below, strict=True) if upper and lower]
        runs_on = all(lower[0].islower() and " " in upper for upper, lower in stacked)
        if parted or any(FIGURES.fullmatch(upper) and FIGURES.fullmatch(lower) for upper, lower in stacked):
            yield False
        elif sum(ruled) > max(1, len(run) / 4) or gap < min(_WRAP_GAP, row_gap - _PADDING):
            yield runs_on or len(stacked) < len(below)
        else:
            sparse = not below[0] or (runs_on and not all(below))
            yield gap < _WRAP_GAP and sparse and bool(stacked) and all(" " in upper for upper, _ in stacked)
