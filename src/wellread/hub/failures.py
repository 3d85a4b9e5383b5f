"""Turns what the network, the hub and the disk raise into one line with a remedy."""

import errno
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wellread.core.errors import ModelError

# hf_xet and NumPy report a full disk in words only.
_DISK_FULL = re.compile(r"No space left|not enough space|\d+ requested and \d+ written")
_LONGEST_REASON = 200


class ModelRefused(ModelError):
    """The hub answered, and will not serve this model: asking again soon would not help."""


def first_line(error: object) -> str:
    """Another library's message, fit to go inside one of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")[:_LONGEST_REASON]


def require_space(folder: Path, size: int, purpose: str) -> None:
    """Refuse at the start what would fill the disk after minutes of work."""
    free = shutil.disk_usage(folder).free
    if free < size:
        raise ModelError(
            f"Not enough disk space to {purpose}: {size / 1e6:,.0f} MB is needed in {folder}, "
            f"which has {free / 1e6:,.0f} MB; free some space and try again."
        )


@contextmanager
def explaining_disk(model: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _explain_disk(model, error) from error
    except MemoryError:
        raise ModelError(f"There is not enough memory to prepare {model}; choose a smaller model.") from None


@contextmanager
def explaining_hub(model: str) -> Iterator[None]:
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the hub's clients raise anything from OSError to RuntimeError
        raise _explain_hub(model, error) from error


def _explain_hub(model: str, error: Exception) -> ModelError:
    cause = error.__cause__ or error  # the client hides a refusal behind "not in the cache"
    responses = (getattr(each, "response", None) for each in (error, cause))
    status = next((response.status_code for response in responses if response is not None), None)
    if status in (401, 404):
        return ModelRefused(
            f"The model hub has no {model}; check the name, or set HF_TOKEN if it is private."
        )
    if status in (403, 451):
        return ModelRefused(
            f"The model hub refuses to serve {model} (HTTP {status}); choose another model, "
            "or set HF_TOKEN if it is gated."
        )
    if _is_disk_full(error) or (isinstance(error, OSError) and error.filename):
        return _explain_disk(model, error)
    if type(cause).__name__ == "OfflineModeIsEnabled":
        return ModelError(f"{model} is not cached and HF_HUB_OFFLINE is set; unset it for one download.")
    reason = f"HTTP {status}" if status else first_line(cause).partition(". ")[0]
    return ModelError(
        f"Cannot download {model} ({reason}); check the connection and try again, or name a local folder."
    )


def _explain_disk(model: str, error: Exception) -> ModelError:
    if _is_disk_full(error):
        return ModelError(f"The disk filled up while preparing {model}; free some space and try again.")
    return ModelError(
        f"Cannot prepare {model} ({first_line(error)}); "
        "correct that, or set WELLREAD_CACHE and HF_HOME to folders that can be written."
    )


def _is_disk_full(error: Exception) -> bool:
    code = getattr(error, "errno", None)
    return code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or bool(_DISK_FULL.search(str(error)))
