"""Reading the text in pictures, with the models that come inside the `ocr` extra."""

import io
import os
import threading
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
_RASTER_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
# Smaller pictures are icons, bullets and rules.
_SMALLEST_HEIGHT, _SMALLEST_WIDTH = 16, 48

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
    for seen in sorted(sight(picture, settings), key=lambda seen: seen.top + seen.bottom):
        if rows and (seen.top + seen.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(seen)
        else:
            rows.append([seen])
    return "\n".join(" ".join(seen.text for seen in sorted(row, key=lambda seen: seen.left)) for row in rows)


def sight(picture: "Image", settings: Settings) -> list[Sighting]:
    """Every run of text in an RGB picture, in no particular order."""
    if picture.height < _SMALLEST_HEIGHT or picture.width < _SMALLEST_WIDTH:
        return []
    with _ENGINE_LOCK:
        found = _engine(settings.threads)(picture)
    if not getattr(found, "txts", None):
        return []
    return [
        Sighting(text.strip(), *map(float, corners.min(axis=0)), *map(float, corners.max(axis=0)))
        for text, corners in zip(found.txts, found.boxes, strict=True)
        if text.strip()
    ]


def open_picture(content: bytes) -> "Image":
    """A picture whose pixels are not yet decoded."""
    from PIL import Image

    try:
        return Image.open(io.BytesIO(content), formats=_RASTER_FORMATS)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, ValueError):
        raise _damaged() from None


def flatten(picture: "Image") -> "Image":
    """The current frame as a viewer shows it: upright, RGB, and on a ground that its ink shows against."""
    from PIL import Image, ImageOps, ImageStat

    if picture.width * picture.height > MAX_PIXELS:
        raise _too_large()
    try:
        upright = ImageOps.exif_transpose(picture)
        if not upright.has_transparency_data:
            return upright.convert("RGB")
        ink = upright.convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise _damaged() from None
    pale = ImageStat.Stat(ink.convert("L"), ink.getchannel("A")).extrema[0][0] > 160
    return Image.alpha_composite(Image.new("RGBA", ink.size, "black" if pale else "white"), ink).convert("RGB")


def _too_large() -> Unreadable:
    return Unreadable(f"the image has more than {MAX_PIXELS // 10**6} million pixels; save a smaller copy")


def _damaged() -> Unreadable:
    return Unreadable("the image is truncated or damaged; copy or export it again")


@cache
def _installed() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine(threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": LONGEST_SIDE,
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )
