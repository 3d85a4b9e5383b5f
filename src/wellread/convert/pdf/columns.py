"""Reading order: a page cut at the gutters between its columns of text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from wellread.convert.pdf.geometry import FIGURES, Box, Line, Phrase, bounds, level_with, lines_of

# In ems.
_GUTTER = 0.6
_PLAIN_GUTTER = 2.0  # spaces in justified text line up by chance, but never as wide as this
_NARROWEST_COLUMN = 9.0
_LINES_BEYOND_CHANCE = 6
_LINES_OF_A_COLUMN = 10  # more than a table's cell is likely to have
_LINES_OF_AN_INDEX = 12
_MOST_EDGES = 24
_DEEPEST = 12
_SENTENCE_END = re.compile(r"[^\W\d]{2}[.!?](?:\s|$)|[。！？]")


@dataclass(frozen=True, slots=True)
class _Cut:
    left: list[Box]
    right: list[Box]


def reading_order(items: Sequence[Box], em: float, depth: int = 0) -> Iterator[Sequence[Box]]:
    """Groups of items in the order that they are read, each of them from the top down."""
    cuts = sorted(_cuts(items, em), key=lambda cut: -min(_ink(cut.left), _ink(cut.right)))
    tried = (attempt for whole in cuts for attempt in (*_between_table_rows(whole), whole))
    cut = next((cut for cut in tried if _parts_columns(cut, em)), None)
    if cut is None or depth > _DEEPEST:
        yield items
        return
    inside = set(map(id, cut.left + cut.right))
    start = min(item.middle for item in cut.left + cut.right)
    above = [item for item in items if id(item) not in inside and item.middle <= start]
    below = [item for item in items if id(item) not in inside and item.middle > start]
    for part in filter(None, (above, cut.left, cut.right, below)):
        yield from reading_order(part, em, depth + 1)


def _ink(items: Sequence[Box]) -> float:
    return sum(item.width for item in items)


def _cuts(items: Sequence[Box], em: float) -> Iterator[_Cut]:
    """Every stretch of the page in which nothing crosses the gutter before a shared left edge."""
    for edge in _shared_edges(items, em):
        near, far = edge - _GUTTER * em, edge - 0.1
        sides = _Cut(
            [item for item in items if item.right <= near], [item for item in items if item.left >= far]
        )
        barriers = [item.middle for item in items if item.left < far and item.right > near]
        yield from (_without_sequel(cut, em) for cut in _bands(sides, barriers))


def _bands(cut: _Cut, barriers: Iterable[float]) -> list[_Cut]:
    """The parts of a cut that lie between barriers and have something on both sides."""
    levels = sorted(barriers)
    bands: defaultdict[int, tuple[list[Box], list[Box]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((cut.left, cut.right)):
        for item in items:
            band = bisect_right(levels, item.top)
            if band == bisect_right(levels, item.bottom) or not isinstance(item, Phrase):
                bands[band][side].append(item)
    return [_Cut(left, right) for left, right in bands.values() if left and right]


def _between_table_rows(cut: _Cut) -> list[_Cut]:
    """The columns left once a wide table is set aside, whose rows were drawn straight across the gutter."""
    drawn = sorted((item for item in cut.left + cut.right if isinstance(item, Phrase)), key=lambda p: p.order)
    gutter = min(item.left for item in cut.right)
    rows = [a.middle for a, b in pairwise(drawn) if a.left < gutter <= b.left and level_with(a, b)]
    bands = _bands(cut, rows) if rows else []
    return [band for band in bands if min(len(band.left), len(band.right)) >= _LINES_OF_A_COLUMN]


def _shared_edges(items: Sequence[Box], em: float) -> list[float]:
    margin = min((item.left for item in items), default=0) + 3 * em
    edges: list[list[float]] = []
    for left in sorted(item.left for item in items if item.left > margin):
        if edges and left - edges[-1][0] < em / 2:
            edges[-1].append(left)
        else:
            edges.append([left])
    return [edge[0] for edge in sorted(edges, key=len, reverse=True)[:_MOST_EDGES] if len(edge) > 1]


def _without_sequel(cut: _Cut, em: float) -> _Cut:
    """Leave out what comes after both columns but is too short to cross the gutter, such as a heading."""
    end = max(item.bottom for item in cut.right)
    last_drawn = max((item.order for item in cut.right if isinstance(item, Phrase)), default=0)
    left = sorted(cut.left, key=lambda item: item.top)
    for index, (above, item) in enumerate(pairwise(left), start=1):
        drawn_later = isinstance(item, Phrase) and item.order > last_drawn
        if drawn_later and item.top > end and item.top - above.bottom > em:
            return _Cut(left[:index], cut.right)
    return cut


def _parts_columns(cut: _Cut, em: float) -> bool:
    """Whether the two sides are read one after the other, and not row by row as in a table."""
    left, right = ([item for item in side if isinstance(item, Phrase)] for side in (cut.left, cut.right))
    left_lines, right_lines = lines_of(left), lines_of(right)
    fewest = min(len(left_lines), len(right_lines))
    if fewest < 2:
        return False
    flowing = [
        _flows([line.phrases[-1] for line in left_lines], em) or _flows(_unbroken(left_lines), em),
        _flows([line.phrases[0] for line in right_lines], em) or _flows(_unbroken(right_lines), em),
    ]
    if not _drawn_apart(left, right):
        gutter = bounds(right)[0] - bounds(left)[2]
        beyond_chance = fewest >= _LINES_BEYOND_CHANCE or gutter > _PLAIN_GUTTER * em
        return all(flowing) and beyond_chance and not _paragraphs_pair_up(left_lines, right_lines)
    shared_lines = len(left_lines) + len(right_lines) - len(lines_of(left + right))
    wide = min(Box(*bounds(cut.left)).width, Box(*bounds(cut.right)).width) > _NARROWEST_COLUMN * em
    listed = fewest >= _LINES_OF_AN_INDEX and not any(map(_is_figures, (left, right)))
    return all(flowing) or shared_lines < 0.7 * fewest or (wide and (any(flowing) or listed))


def _unbroken(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines, if their only gaps are the stretched spaces of justified text."""
    broken = sum(
        any(b.left - a.right > 2 * line.style.size for a, b in pairwise(line.phrases)) for line in lines
    )
    return lines if broken < len(lines) / 5 else ()


def _is_figures(phrases: Sequence[Phrase]) -> bool:
    return sum(bool(FIGURES.fullmatch(phrase.text)) for phrase in phrases) > 0.6 * len(phrases)


def _drawn_apart(left: Sequence[Phrase], right: Sequence[Phrase]) -> bool:
    """Whether one side was drawn and then the other, give or take a caption or a footnote."""
    sides = [side for _, side in sorted([(p.order, 0) for p in left] + [(p.order, 1) for p in right])]
    crossings = sum(before != after for before, after in pairwise(sides))
    return crossings <= 1 + min(len(left), len(right)) // 8


def _flows(lines: Sequence[Phrase | Line], em: float) -> bool:
    """Whether lines read as running text: sentences that carry on from one to the next."""
    if len(lines) < 2 or all(line.style.monospaced for line in lines):
        return False
    carried = sum(
        " " in above.text and above.text[-1] not in ".!?:" and below.text[0].islower()
        for above, below in pairwise(lines)
    )
    if carried >= 0.4 * (len(lines) - 1) and any(_SENTENCE_END.search(line.text) for line in lines):
        return True
    measure = sorted(line.width for line in lines)[int(0.85 * len(lines))]
    full = sum(line.width > 0.85 * measure for line in lines)
    return (
        len(lines) >= _LINES_BEYOND_CHANCE
        and measure > 1.5 * _NARROWEST_COLUMN * em
        and full > 0.6 * len(lines)
    )


def _paragraphs_pair_up(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """Whether every paragraph starts level with one on the other side, as a table's wrapped cells do."""

    def starts(lines: Sequence[Line]) -> set[int]:
        usual = median(below.top - above.top for above, below in pairwise(lines))
        return {round(below.top) for above, below in pairwise(lines) if below.top - above.top > 1.2 * usual}

    ours, theirs = starts(left), starts(right)
    return len(ours & theirs) >= max(2, 0.8 * len(ours | theirs))
