"""Where models come from: the Hugging Face hub or a folder, and a cache of what was converted."""

from wellread.hub.failures import ModelRefused, first_line, require_space
from wellread.hub.files import ModelFiles, ModelState, NotCached, is_hub_id, local_path

__all__ = [
    "ModelFiles",
    "ModelRefused",
    "ModelState",
    "NotCached",
    "first_line",
    "is_hub_id",
    "local_path",
    "require_space",
]
