"""Tables whose cells are drawn with lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from wellread.convert.pdf.geometry import (
    FIGURES,
    Box,
    Grid,
    Line,
    Page,
    Phrase,
    bounds,
    lines_of,
    merged_ranges,
)

_SNAP = 3.0  # points by which rules that meet, or that double each other, may miss
_MOST_CELLS = 10_000
_LEAST_FILLED = 0.25  # of the cells; emptier lattices are charts and diagrams

_Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Lattice:
    across: list[Box]
    down: list[Box]


def with_ruled_tables(page: Page) -> Page:
    """The page with the text inside each lattice of rules turned into a table."""
    for lattice in _lattices(page.rules):
        box = Box(*bounds(lattice.across + lattice.down))
        rows = _rows(
            lattice, box, list(filter(box.holds, page.phrases)), list(filter(box.holds, page.sideways))
        )
        if rows:
            page = replace(
                page,
                phrases=tuple(phrase for phrase in page.phrases if not box.holds(phrase)),
                sideways=tuple(phrase for phrase in page.sideways if not box.holds(phrase)),
                grids=(*page.grids, Grid(box.left, box.top, box.right, box.bottom, rows)),
            )
    return page


def _lattices(rules: Sequence[Box]) -> list[_Lattice]:
    """The groups of rules that cross or touch, smallest first so that a frame comes after its contents."""
    level = [(rule.top, rule.left, rule.right) for rule in rules if rule.width > rule.height]
    upright = [(rule.left, rule.top, rule.bottom) for rule in rules if rule.width < rule.height]
    across = [Box(start, at, end, at) for at, start, end in _joined(level)]
    lattices: list[_Lattice] = []
    for at, start, end in _joined(upright):
        met = {
            r
            for r in across
            if start - _SNAP <= r.top <= end + _SNAP and r.left - _SNAP <= at <= r.right + _SNAP
        }
        down = [Box(at, start, at, end)]
        for other in [lattice for lattice in lattices if not met.isdisjoint(lattice.across)]:
            lattices.remove(other)
            met.update(other.across)
            down += other.down
        if met:
            lattices.append(_Lattice(list(met), down))
    return sorted(lattices, key=lambda lattice: max(rule.width for rule in lattice.across))


def _joined(pieces: Sequence[tuple[float, float, float]]) -> Iterator[tuple[float, float, float]]:
    """Whole rules, from the pieces that are drawn cell by cell."""
    places = _distinct([at for at, _, _ in pieces])
    by_place = defaultdict(list)
    for at, start, end in pieces:
        by_place[places[bisect_right(places, at) - 1]].append((start, end))
    for at, ranges in by_place.items():
        for start, end in merged_ranges(ranges, _SNAP):
            yield at, start, end


def _distinct(places: Sequence[float]) -> list[float]:
    return [start for start, _ in merged_ranges([(place, place) for place in places], _SNAP)]


def _rows(
    lattice: _Lattice, box: Box, phrases: Sequence[Phrase], sideways: Sequence[Phrase]
) -> tuple[tuple[str, ...], ...]:
    xs = _distinct([box.left, box.right, *(rule.left for rule in lattice.down)])
    ys = _distinct([box.top, box.bottom, *(rule.top for rule in lattice.across)])
    if not phrases or len(xs) < 3 or len(ys) < 3 or len(xs) * len(ys) > _MOST_CELLS:
        return ()
    owners = _owners(lattice, xs, ys)
    contents: defaultdict[_Place, list[Phrase]] = defaultdict(list)
    for phrase in (*phrases, *sideways):
        row, column = bisect_right(ys[:-1], phrase.middle) - 1, bisect_right(xs[:-1], phrase.centre) - 1
        contents[owners[row, column]].append(phrase)
    cells = {place: lines_of(held) for place, held in contents.items()}
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    if min(len(rows), len(columns)) < 2 or len(cells) < _LEAST_FILLED * len(set(owners.values())):
        return ()
    if any(map(_is_a_layout, cells.values())):
        return ()
    bands = [[cells.get(owners[row, column], []) for column in columns] for row in rows]
    return _with_one_header([row for band in bands for row in _split(band, len(bands))], bands)


def _owners(lattice: _Lattice, xs: Sequence[float], ys: Sequence[float]) -> dict[_Place, _Place]:
    """For each square of the lattice, the top left square of the merged cell that it is part of."""
    walls = [[rule for rule in lattice.down if abs(rule.left - x) <= _SNAP] for x in xs]
    floors = [[rule for rule in lattice.across if abs(rule.top - y) <= _SNAP] for y in ys]
    owners: dict[_Place, _Place] = {}
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        x, y = (xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2
        if column and not any(rule.top <= y <= rule.bottom for rule in walls[column]):
            owners[row, column] = owners[row, column - 1]
        elif row and not any(rule.left <= x <= rule.right for rule in floors[row]):
            owners[row, column] = owners[row - 1, column]
        else:
            owners[row, column] = (row, column)
    return owners


def _is_a_layout(cell: Sequence[Line]) -> bool:
    """Whether a cell has columns of its own, so that the rules only frame parts of the page."""
    spread = sum(
        any(
            b.left - a.right > 2 * line.style.size
            for a, b in zip(line.phrases, line.phrases[1:], strict=False)
        )
        for line in cell
        if not line.style.monospaced
    )
    return spread >= max(3, len(cell) / 3)


def _split(band: Sequence[Sequence[Line]], band_count: int) -> list[tuple[str, ...]]:
    """The rows between two rules: one, unless its lines are plainly records and not wrapped text."""
    filled = [cell for cell in band if cell]
    tallest = max(filled, key=len, default=())
    stacks = [cell for cell in filled if len(cell) > 1 and all(FIGURES.fullmatch(line.text) for line in cell)]
    if stacks and sum(len(cell) >= len(stacks[0]) for cell in filled) > 1:
        starts = max(stacks, key=len)
    elif band_count <= 3 and len(band[0]) >= 3 and all(len(cell) == len(tallest) for cell in filled):
        starts = tallest
    else:
        return [tuple("\n".join(line.text for line in cell) for cell in band)]
    tops = [line.top for line in starts[1:]]
    return [
        tuple(
            # One line beside a stack of them is the subject of them all.
            "\n".join(
                line.text
                for line in cell
                if bisect_right(tops, line.middle) == row
                or (len(cell) == 1 and _is_subject(line, starts, cell is band[0]))
            )
            for cell in band
        )
        for row in range(len(starts))
    ]


def _is_subject(line: Line, starts: Sequence[Line], first_column: bool) -> bool:
    return first_column or all(abs(line.middle - start.middle) > line.height / 4 for start in starts)


def _with_one_header(
    rows: Sequence[tuple[str, ...]], bands: Sequence[Sequence[Sequence[Line]]]
) -> tuple[tuple[str, ...], ...]:
    """Fold a header of two tiers, known by a cell that is merged through both, into one row."""
    if len(bands) > 2 and any(upper and upper is lower for upper, lower in zip(*bands[:2], strict=True)):
        header = tuple(a if a == b else f"{a} {b}".strip() for a, b in zip(*rows[:2], strict=True))
        if not any(map(FIGURES.fullmatch, rows[1])):
            return (header, *rows[2:])
    return tuple(rows)
