"""How large a grid may be."""

from wellread.core.errors import Unreadable
from wellread.core.settings import MEGABYTE, Settings

_BYTES_A_CELL = 32  # what the workbook parser sets aside for a cell, even an empty one


def check_size(height: int, width: int, settings: Settings) -> None:
    """Refuse before filling in the blanks: one stray cell can make a tiny file span billions."""
    if height * width * _BYTES_A_CELL > settings.max_unpacked_mb * MEGABYTE:
        raise Unreadable(
            f"its cells span {height:,} rows by {width:,} columns, more than fit in "
            f"{settings.max_unpacked_mb} MB; delete any stray cells, or raise the setting max_unpacked_mb"
        )
