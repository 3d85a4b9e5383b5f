"""wellread's lead over each peer, on a logarithmic scale. Its colours suit light pages and dark ones."""

import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from html import escape

from .entrants import ENTRANTS, WELLREAD
from .measures import Row
from .ratios import Ratio

_WIDTH, _LEFT, _RIGHT, _TOP, _BAND, _LANE = 720, 190, 680, 58, 44, 11
_INK = "#747d88"
_MOST_DOUBLINGS = 6
# Shapes as well as colours, for those who cannot tell the colours apart.
_LOOKS = [
    ("#2f81f7", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"),
    ("#d9730d", "m-4-4h8v8h-8z"),
    ("#1f9d7a", "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z"),
]
_LOOK_OF = dict(zip((name for name in ENTRANTS if name != WELLREAD), _LOOKS, strict=True))


@dataclass(frozen=True)
class _Scale:
    least: int
    most: int

    def x(self, ratio: float) -> float:
        """What is off the scale stops at its end."""
        share = (_doublings(ratio) - self.least) / (self.most - self.least)
        return round(_LEFT + (_RIGHT - _LEFT) * share, 1)


def as_svg(rows: list[Row]) -> str:
    rows = [row for row in rows if row.measure.is_charted and row.leads]
    ends = [_doublings(end) for row in rows for ratio in row.leads.values() for end in astuple(ratio)]
    scale = _Scale(math.floor(min([-2, *ends])), math.ceil(max([2, *ends])))
    bottom = _TOP + _BAND * len(rows)
    peers = [name for name in _LOOK_OF if any(name in row.leads for row in rows)]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 26}" width="{_WIDTH}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">',
        "<title>How many times better wellread is than each peer</title>",
        *_legend(peers),
        *_axis(scale, bottom),
        *(part for at, row in enumerate(rows) for part in _band(row, peers, scale, _TOP + _BAND * at)),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _legend(peers: list[str]) -> Iterator[str]:
    yield _text(8, 18, "wellread against", 'font-weight="600"')
    for at, name in enumerate(peers):
        yield _marker(name, x := _LEFT + 5 + 140 * at, 13.5)
        yield _text(x + 12, 18, ENTRANTS[name].label)


def _axis(scale: _Scale, bottom: int) -> Iterator[str]:
    for power in range(scale.least, scale.most + 1):
        x, opacity = scale.x(2**power), 0.2 if power else 1
        yield f'<path d="M{x} {_TOP}V{bottom}" stroke="{_INK}" stroke-opacity="{opacity}"/>'
        beyond = {-_MOST_DOUBLINGS: "≤", _MOST_DOUBLINGS: "≥"}.get(power, "")
        times = f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        yield _text(x, bottom + 18, beyond + times, 'text-anchor="middle"')
    yield _text(scale.x(1) - 8, _TOP - 9, "← wellread loses", 'text-anchor="end"')
    yield _text(scale.x(1) + 8, _TOP - 9, "wellread leads →")


def _band(row: Row, peers: list[str], scale: _Scale, top: int) -> Iterator[str]:
    yield f'<path d="M8 {top}H{_WIDTH - 8}" stroke="{_INK}" stroke-opacity="0.2"/>'
    yield _text(8, top + _BAND / 2 + 4, row.measure.label)
    for at, name in enumerate(peers):
        yield from _lead(name, row.leads[name], scale, top + _BAND / 2 + _LANE * (at - (len(peers) - 1) / 2))


def _lead(name: str, ratio: Ratio, scale: _Scale, y: float) -> Iterator[str]:
    colour, low, high = _LOOK_OF[name][0], scale.x(ratio.low), scale.x(ratio.high)
    yield f'<path d="M{low} {y}H{high}" stroke="{colour}" stroke-width="2" stroke-opacity="0.6"/>'
    yield _marker(name, scale.x(ratio.value), y)


def _marker(name: str, x: float, y: float) -> str:
    colour, shape = _LOOK_OF[name]
    return f'<path d="M{x} {y}{shape}" fill="{colour}"/>'


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}"{attributes and " "}{attributes}>{escape(words)}</text>'


def _doublings(ratio: float) -> float:
    return math.log2(min(max(ratio, 2**-_MOST_DOUBLINGS), 2**_MOST_DOUBLINGS))
