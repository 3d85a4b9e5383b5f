"""Reading the text in pictures, with the models that come inside the `ocr` extra."""

import io
import os
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from wellread.core.errors import Unreadable, install_command
from wellread.core.settings import Settings

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 150_000_000
"""Twice an A3 sheet scanned at 600 dpi."""
LONGEST_SIDE = 2000
"""The engine shrinks anything larger, so more pixels only cost time."""
_SHORTEST_SIDE = 320  # pixels that a small picture is enlarged to; more took longer and read no better
_RASTER_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
# Smaller pictures are icons, bullets and rules.
_SMALLEST_HEIGHT, _SMALLEST_WIDTH = 16, 48
# Print that is the right way up scores above 0.95; upside down, well under this.
_UPRIGHT_CERTAINTY = 0.85
_LEAST_CERTAINTY = 0.6

# One reading already uses every core, and the engine keeps state between its steps.
_ENGINE_LOCK = threading.Lock()


@dataclass(frozen=True, slots=True)
class Sighting:
    """A run of text, with its box in pixels from the top left."""

    text: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class _Run:
    text: str
    certainty: float
    corners: list[complex]
    """Clockwise from the top left."""

    @property
    def along(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def down(self) -> complex:
        return self.corners[3] - self.corners[0]


def available(settings: Settings) -> bool:
    return settings.ocr != "never" and _installed()


def remedy(settings: Settings) -> str:
    """What would make OCR available."""
    return "change the setting ocr to auto" if _installed() else f"run {install_command('ocr')}"


def read_image(content: bytes, settings: Settings) -> str:
    """The text in a picture, row by row; nothing if OCR is off or the picture cannot hold any."""
    if not available(settings):
        return ""
    try:
        picture = flatten(open_picture(content))
    except Unreadable:
        return ""
    return read_picture(picture, settings)


def read_picture(picture: "Image", settings: Settings) -> str:
    rows: list[list[Sighting]] = []
    for seen in sorted(sight_upright(picture, settings), key=lambda seen: seen.top + seen.bottom):
        if rows and (seen.top + seen.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(seen)
        else:
            rows.append([seen])
    return "\n".join(" ".join(seen.text for seen in sorted(row, key=lambda seen: seen.left)) for row in rows)


def sight_upright(picture: "Image", settings: Settings) -> list[Sighting]:
    """Every run of text in an RGB picture, placed as if the sheet had been fed in straight and upright."""
    if picture.height < _SMALLEST_HEIGHT or picture.width < _SMALLEST_WIDTH:
        return []
    best = _recognise(picture, settings)
    if _is_sideways(best):
        picture = picture.rotate(90, expand=True)
        best = _recognise(picture, settings)
    if best and _certainty(best) < _UPRIGHT_CERTAINTY:
        best = max(best, _recognise(picture.rotate(180), settings), key=_certainty)
    return _straightened([run for run in best if run.certainty >= _LEAST_CERTAINTY and run.text])


def _recognise(picture: "Image", settings: Settings) -> list[_Run]:
    from PIL import ImageOps

    picture = picture.copy()
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # The engine enlarges a picture until its short side is long enough, which makes a strip enormous.
    padded = (max(picture.width, picture.height // 4), max(picture.height, picture.width // 4))
    with _ENGINE_LOCK:
        found = _engine(settings.threads)(ImageOps.pad(picture, padded, color="white", centering=(0, 0)))
    if not getattr(found, "txts", None):
        return []
    return [
        _Run(text.strip(), float(score), [complex(x, y) for x, y in corners])
        for text, score, corners in zip(found.txts, found.scores, found.boxes, strict=True)
    ]


def _is_sideways(runs: list[_Run]) -> bool:
    return sum(abs(run.down) for run in runs) > 1.5 * sum(abs(run.along) for run in runs)


def _certainty(runs: list[_Run]) -> float:
    length = sum(abs(run.along) for run in runs)
    return sum(run.certainty * abs(run.along) for run in runs) / length if length else 0.0


def _straightened(runs: list[_Run]) -> list[Sighting]:
    tilt = sum(run.along for run in runs)
    sightings = []
    for run in runs:
        centre = sum(run.corners) / 4 * abs(tilt) / tilt
        half_width, half_height = abs(run.along) / 2, abs(run.down) / 2
        x, y = centre.real, centre.imag
        sightings.append(Sighting(run.text, x - half_width, y - half_height, x + half_width, y + half_height))
    return sightings


def open_picture(content: bytes) -> "Image":
    """A picture whose pixels are not yet decoded."""
    from PIL import Image

    # `flatten` has its own limit, and refuses with a reason.
    warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
    try:
        return Image.open(io.BytesIO(content), formats=_RASTER_FORMATS)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError):
        raise _damaged() from None


def turn_to(picture: "Image", frame: int) -> bool:
    """Make a frame the current one, if the picture has that many."""
    try:
        picture.seek(frame)
    except EOFError:
        return False
    except (OSError, ValueError, SyntaxError, TypeError):
        raise _damaged() from None
    return True


def flatten(picture: "Image") -> "Image":
    """The current frame as a viewer shows it: upright, RGB, and on a ground that its ink shows against."""
    from PIL import Image, ImageOps, ImageStat

    if picture.width * picture.height > MAX_PIXELS:
        raise _too_large()
    try:
        upright = ImageOps.exif_transpose(picture)
        if upright.mode.startswith("I"):  # 16 bits a pixel, which converting would clip to white
            upright = upright.convert("I").point(lambda level: level / 256)
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        ink = upright.convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise _damaged() from None
    pale = ImageStat.Stat(ink.convert("L"), ink.getchannel("A")).extrema[0][0] > 160
    return Image.alpha_composite(Image.new("RGBA", ink.size, "black" if pale else "white"), ink).convert(
        "RGB"
    )


def _too_large() -> Unreadable:
    return Unreadable(f"the image has more than {MAX_PIXELS // 10**6} million pixels; save a smaller copy")


def _damaged() -> Unreadable:
    return Unreadable("the image is truncated or damaged; copy or export it again")


@cache
def _installed() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine(threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            # Whole pictures are turned and weak readings dropped here, where the layout can follow.
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.max_side_len": LONGEST_SIDE,
            "Det.limit_side_len": _SHORTEST_SIDE,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
