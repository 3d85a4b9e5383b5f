"""An encoder's tensors, under the names that BERT gives them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy to read bfloat16)
import numpy as np
from numpy.typing import DTypeLike, NDArray
from safetensors import safe_open

_RENAMED = {
    "Norm.gamma": "Norm.weight",
    "Norm.beta": "Norm.bias",
    # DistilBERT
    "transformer.layer.": "encoder.layer.",
    ".q_lin.": ".self.query.",
    ".k_lin.": ".self.key.",
    ".v_lin.": ".self.value.",
    ".out_lin.": ".output.dense.",
    ".sa_layer_norm.": ".attention.output.LayerNorm.",
    ".ffn.lin1.": ".intermediate.dense.",
    ".ffn.lin2.": ".output.dense.",
    ".output_layer_norm.": ".output.LayerNorm.",
    # MPNet
    ".attn.q.": ".self.query.",
    ".attn.k.": ".self.key.",
    ".attn.v.": ".self.value.",
    ".attn.o.": ".output.dense.",
    ".attention.LayerNorm.": ".attention.output.LayerNorm.",
}
_BUCKETS_EACH_WAY, _EXACT_DISTANCES, _FARTHEST = 16, 8, 128  # fixed in MPNet's code, not in its config


class Weights:
    """Each tensor is read only when it is asked for."""

    def __init__(self, shards: Sequence[Path]) -> None:
        self._places: dict[str, tuple[Path, str]] = {}
        for shard in shards:
            with safe_open(shard, "numpy") as stored:
                self._places |= {_plain(name): (shard, name) for name in stored.offset_keys()}

    def read(self, name: str, precision: DTypeLike = np.float32) -> NDArray[Any]:
        shard, stored_name = self._places[name]
        with safe_open(shard, "numpy") as stored:
            return np.asarray(stored.get_tensor(stored_name), precision)


def distance_buckets(positions: int) -> NDArray[np.int32]:
    """For each pair of positions, the row of MPNet's attention bias: exact nearby, logarithmic beyond."""
    ahead = np.arange(positions) - np.arange(positions)[:, None]
    distance = np.abs(ahead)
    octaves = np.log2(np.maximum(distance, 1) / _EXACT_DISTANCES) / np.log2(_FARTHEST / _EXACT_DISTANCES)
    far = np.minimum(
        _EXACT_DISTANCES + octaves * (_BUCKETS_EACH_WAY - _EXACT_DISTANCES), _BUCKETS_EACH_WAY - 1
    )
    buckets = np.where(distance < _EXACT_DISTANCES, distance, far) + _BUCKETS_EACH_WAY * (ahead > 0)
    return np.asarray(buckets, np.int32)


def _plain(name: str) -> str:
    for prefix in ("bert.", "roberta.", "distilbert.", "mpnet."):
        name = name.removeprefix(prefix)
    for theirs, ours in _RENAMED.items():
        name = name.replace(theirs, ours)
    return name
