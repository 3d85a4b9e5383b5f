"""From PDF coordinates to those of a page turned so that its text is upright."""

from dataclasses import dataclass

from wellread.convert.pdf.geometry import Box


@dataclass(frozen=True, slots=True)
class Frame:
    crop: tuple[float, float, float, float]
    """The visible part of the page: left, bottom, right and top, with y running upwards."""
    turns: int
    """How many quarter turns clockwise make the text upright."""

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.crop
        match self.turns:
            case 0:
                return x - left, top - y
            case 1:
                return y - bottom, x - left
            case 2:
                return right - x, y - bottom
            case _:
                return top - y, right - x

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, bottom), self.point(right, top)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    @property
    def page(self) -> Box:
        return self.box(*self.crop)
