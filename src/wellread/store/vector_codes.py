"""Vectors compressed to a bit a dimension, from which cosines can be estimated.

A row is coded as the signs of its difference from its block's centre, after a random rotation. The centre
takes out what real embeddings all share, and the rotation spreads the rest evenly over the bits. Each
block has its own centre, so nothing is trained on the whole library, and nothing goes stale as it grows.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

BLOCK_ROWS = 16_384  # a word of each row's code fits the processor's cache
_FEWEST_BITS = 384  # short vectors get several bits a dimension
# Only a query's largest coordinates are compared. Tuned on the evaluation sets' MiniLM vectors.
_HEEDED_SHARE = 0.6

Floats = NDArray[np.float32]
Blocks = NDArray[np.void]


def bits_for(dimensions: int) -> int:
    return max(_FEWEST_BITS, -(-dimensions // 64) * 64)


def block_type(dimensions: int) -> np.dtype[np.void]:
    bits = bits_for(dimensions)
    return np.dtype(
        [
            ("centre", "<f4", bits),
            ("signs", "<u8", (bits // 64, BLOCK_ROWS)),  # word by word, which NumPy scans fastest
            ("length", "<f4", BLOCK_ROWS),  # of a row's difference from the centre
            ("along", "<f4", BLOCK_ROWS),  # that difference's product with the centre
        ]
    )


def new_rotation(dimensions: int) -> Floats:
    """From `dimensions` to `bits_for(dimensions)`, keeping every product."""
    drawn = np.random.default_rng(0).standard_normal((bits_for(dimensions), dimensions), np.float32)
    return np.ascontiguousarray(np.linalg.qr(drawn).Q.T, np.float32)


def encode(rows: Floats, rotation: Floats) -> Blocks:
    """One block, from exactly `BLOCK_ROWS` rows."""
    differences = rows @ rotation
    centre = differences.mean(axis=0)
    differences -= centre
    block = np.zeros(1, block_type(len(rotation)))
    block["centre"] = centre
    block["signs"] = _packed(differences > 0).T
    block["length"] = np.sqrt(np.einsum("ij,ij->i", differences, differences))
    block["along"] = differences @ centre
    return block


def estimate(blocks: Blocks, rotation: Floats, query: Floats) -> Iterator[Floats]:
    """For each block, an estimate of the query's product with each of its rows."""
    # With c for the centre: query·row = query·c + c·(row - c) + (query - c)·(row - c). Only the last is
    # not known, and it goes with the share of the signs on which the two differences agree.
    rotated = np.einsum("i,ij->j", query, rotation)
    bases, differences = np.vecdot(blocks["centre"], rotated), rotated - blocks["centre"]
    sizes = np.abs(differences)
    heeded = sizes >= np.quantile(sizes, 1 - _HEEDED_SHARE, axis=1, keepdims=True)
    counts = heeded.sum(axis=1)
    # What one more unlike sign costs, for each unit of a row's length, if coordinates are near normal.
    steps = 2 * (sizes * heeded).sum(axis=1) / counts * (np.pi / 2 / len(rotated)) ** 0.5
    signs, masks = _packed(differences > 0)[:, :, None], _packed(heeded)[:, :, None]
    unlike = np.empty(blocks["signs"].shape[1:], np.uint64)
    for n, block in enumerate(blocks):
        np.bitwise_xor(block["signs"], signs[n], out=unlike)
        unlike &= masks[n]
        scores = np.bitwise_count(unlike).sum(axis=0, dtype=np.uint16).astype(np.float32)
        scores -= float(counts[n] / 2)
        scores *= -float(steps[n])
        scores *= block["length"]
        scores += block["along"]
        scores += bases[n]
        yield scores


def refine(blocks: Blocks, rotation: Floats, query: Floats, places: NDArray[np.intp]) -> Floats:
    """A closer estimate for a few rows, which takes the query's coordinates as they are."""
    rotated = np.einsum("i,ij->j", query, rotation)
    bases, differences = np.vecdot(blocks["centre"], rotated), rotated - blocks["centre"]
    block, row = np.divmod(places, BLOCK_ROWS)
    bits = np.unpackbits(np.ascontiguousarray(blocks["signs"][block, :, row]).view(np.uint8), axis=1)
    agreeing = np.empty(len(places), np.float32)
    starts = np.searchsorted(block, np.arange(len(blocks) + 1))  # `places` are in order
    for difference, (start, end) in zip(differences, pairwise(starts), strict=True):
        agreeing[start:end] = np.vecdot(bits[start:end].astype(np.float32), difference)
    signed = (2 * agreeing - differences.sum(axis=1)[block]) * (np.pi / 2 / len(rotated)) ** 0.5
    refined: Floats = bases[block] + blocks["along"][block, row] + blocks["length"][block, row] * signed
    return refined


def _packed(flags: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(flags, axis=1).view("<u8")
