"""Every embedder gives unit vectors, so that a product is a cosine."""

import numpy as np

from wellread.encoders.protocols import Vectors


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(
        vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12), np.float32
    )
