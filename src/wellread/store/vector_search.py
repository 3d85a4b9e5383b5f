"""Finds the rows nearest to a query. Codes only choose which rows to score: every cosine is exact."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from wellread.store import vector_codes
from wellread.store.access import Scope
from wellread.store.vector_codes import Floats
from wellread.store.vector_files import Places, Snapshot

# Chosen on the evaluation sets' MiniLM vectors and on benchmarks/scale.py.
SHORTLIST = 800  # rows that are rescored
SHORTLIST_PER_RESULT = 8
LONGLIST_TIMES = 3  # as many are kept from each half by the rough estimate
EXACT_SCOPE = 5_000  # rows; reading so many takes about as long as a search through the codes of a million
_ROWS_PER_READ = 256


def nearest(snapshot: Snapshot, query: Floats, limit: int, scope: Scope) -> dict[int, float]:
    allowed = snapshot.alive
    if scope is not None:
        allowed = allowed & np.isin(snapshot.document_ids, np.fromiter(scope, np.int64, len(scope)))
    if limit < 1 or not allowed.any():
        return {}
    coded = snapshot.manifest.coded
    shortlist = _shortlist(snapshot, query, max(SHORTLIST, SHORTLIST_PER_RESULT * limit), allowed[:coded])
    parts = (shortlist[at : at + _ROWS_PER_READ] for at in range(0, len(shortlist), _ROWS_PER_READ))
    uncoded = np.flatnonzero(allowed[coded:])
    places = np.concatenate([shortlist, coded + uncoded])
    # `vecdot` stays on one thread. `@` wakes others, and stalls for them whenever the machine is busy.
    rescored = [np.vecdot(snapshot.read(part), query) for part in parts]
    cosines = np.concatenate([*rescored, np.vecdot(snapshot.uncoded, query)[uncoded]])
    best = _highest(cosines, limit)
    ids, cosines = snapshot.passage_ids[places[best]], cosines[best]
    order = np.lexsort((ids, -cosines))[:limit]
    return dict(zip(ids[order].tolist(), cosines[order].tolist(), strict=True))


def _shortlist(snapshot: Snapshot, query: Floats, count: int, allowed: NDArray[np.bool_]) -> Places:
    """The allowed rows that their codes put nearest, or all of them if they are few."""
    if np.count_nonzero(allowed) <= max(count, EXACT_SCOPE):
        return np.flatnonzero(allowed)
    # In two halves at once: NumPy lets go of the interpreter while it counts bits.
    middle, longlist = len(snapshot.blocks) // 2, LONGLIST_TIMES * count
    with ThreadPoolExecutor(1, "wellread-vectors") as thread:
        early = thread.submit(_longlist, snapshot, query, longlist, allowed, 0, middle)
        late = _longlist(snapshot, query, longlist, allowed, middle, len(snapshot.blocks))
        places = np.concatenate([early.result(), late])
    return places[_highest(vector_codes.refine(snapshot.blocks, snapshot.rotation, query, places), count)]


def _longlist(
    snapshot: Snapshot, query: Floats, count: int, allowed: NDArray[np.bool_], first: int, end: int
) -> Places:
    # Block by block against a rising floor: fresh memory for a million estimates costs as much as the scan.
    places, scores, floor = np.empty(0, np.intp), np.empty(0, np.float32), -np.inf
    blocks = snapshot.blocks[first:end]
    for n, estimates in enumerate(
        vector_codes.estimate(blocks, snapshot.rotation, query) if first < end else (), first
    ):
        start = n * len(estimates)
        good = np.flatnonzero((estimates > floor) & allowed[start : start + len(estimates)])
        places, scores = np.append(places, start + good), np.append(scores, estimates[good])
        if len(scores) > 2 * count:
            best = _highest(scores, count)
            places, scores, floor = places[best], scores[best], float(scores[best].min())
    return places[_highest(scores, count)]


def _highest(scores: Floats, count: int) -> Places:
    """The places of the highest scores, and of any that tie with the last of those."""
    if count >= len(scores):
        return np.arange(len(scores))
    return np.flatnonzero(~(scores < np.partition(scores, -count)[-count]))
