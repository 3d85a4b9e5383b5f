"""How soon to look again. A pace is an interval, as a multiple of the usual one.

Each source and page asks for a pace by how often it has changed and how much it is used. Where a site's
pages ask for more requests than reading all of it at the usual interval would take, they are rationed: each
request goes where it is expected to save the most time out of date, weighted by use (Cho and Garcia-Molina,
"Effective page refresh policies for Web crawlers", 2003).
"""

import math
from collections.abc import Sequence
from datetime import timedelta
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from wellread.core.clock import DAY, now
from wellread.core.users import OWNER
from wellread.store import schedule, sources
from wellread.store.catalog import Catalog
from wellread.store.schedule import Use, Watched

FASTEST, SLOWEST = 1 / 7, 4.0
EARLY = 1 / 14  # a visit to a site also takes the pages that will be due within this
USES_KEPT, USE_HALF_LIFE = timedelta(days=90), timedelta(days=30)
BUSY = 10  # recent uses at which the interval is shorter by √2
SLIPPING = 0.25  # of its pace, for what has lately been rated or checked worse

# Chosen on a simulation like benchmarks/freshness.py, which measures them.
SHARE = 0.85  # of a fixed schedule's requests; the rest is for robots.txt, sitemaps and first checks
UNUSED = 0.5  # the uses that any page is credited with
FREE_REQUESTS = 70  # in a usual interval; so few are no burden on any site

_RATES = np.geomspace(0.01, 14, 24)  # changes in a usual interval, all thought equally likely at first
_PACES = np.geomspace(FASTEST, SLOWEST, 40)


def set_paces(catalog: Catalog, usual: timedelta) -> None:
    with catalog.read() as db:
        every = sources.every(db, OWNER)
    for source in every:
        if (whole := source.watched) is None:
            continue
        with catalog.read() as db:
            uses, by_page = schedule.uses(db, source.id, now() - USES_KEPT)
            pages = schedule.pages(db, source.id) if source.kind == "site" else []
        paces = of_pages(pages, [by_page.get(page.id, []) for page in pages], usual)
        changed = {page.id: pace for page, pace in zip(pages, paces, strict=True) if pace != page.pace}
        # The use of a site tells on its pages, and is no reason to look for new ones.
        pace = _rounded(wish(whole, [] if pages else uses, usual) * (SLIPPING if _slips(whole, uses) else 1))
        if changed or pace != whole.pace:
            with catalog.write() as db:
                schedule.set_paces(db, source.id, pace, changed)


def wish(watched: Watched, uses: Sequence[Use], usual: timedelta) -> float:
    """A change that a check finds is taken to have come after a third of the wait, on the whole."""
    quiet, changes, changing = watched.timing
    between_changes = (1 + (quiet + changing / 3) * (DAY / usual)) / (1 + changes)
    return _rounded(between_changes / math.sqrt(1 + _weight(uses) / BUSY))


def of_pages(pages: Sequence[Watched], uses: Sequence[Sequence[Use]], usual: timedelta) -> list[float]:
    paces = np.array([wish(page, its, usual) for page, its in zip(pages, uses, strict=True)])
    if _requests(paces) > (budget := max(SHARE * len(pages), FREE_REQUESTS)):
        timings = np.array([page.timing for page in pages]) * [DAY / usual, 1, DAY / usual]
        paces = _rationed(timings, np.array([UNUSED + _weight(its) for its in uses]), budget)
    return [
        _rounded(pace * (SLIPPING if _slips(page, its) else 1))
        for page, its, pace in zip(pages, uses, paces, strict=True)
    ]


def _rationed(
    timings: NDArray[np.float64], weights: NDArray[np.float64], budget: float
) -> NDArray[np.float64]:
    """A page is asked for once that is worth a price, which is the lowest that keeps to the budget."""
    quiet, changes, changing = (column[:, None] for column in timings.T)
    wait = np.maximum(changing / np.maximum(changes, 1e-9), 1e-9)
    log_likelihood = changes * np.log(-np.expm1(-wait * _RATES)) - quiet * _RATES
    belief = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True))
    expected = _RATES[:, None] * _PACES
    saving = (1 - np.exp(-expected) * (1 + expected)) / _RATES[:, None]
    worth = weights[:, None] * (belief / belief.sum(axis=1, keepdims=True)) @ saving
    longest = np.maximum(1, 2 * (quiet + changing)[:, 0])  # nothing is left for long on little evidence

    def at(price: float) -> NDArray[np.float64]:
        return np.asarray(_PACES[(worth[:, :-1] < price).sum(axis=1)].clip(max=longest))

    low, high = 1e-9, 1e9
    for _ in range(32):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if _requests(at(middle)) > budget else (low, middle)
    return at(high)


def _requests(paces: NDArray[np.float64]) -> float:
    """In a usual interval."""
    return float((1 / (paces - EARLY / 2)).sum())


def _weight(uses: Sequence[Use]) -> float:
    moment = now()
    return float(sum(0.5 ** ((moment - use.at) / USE_HALF_LIFE) for use in uses))


def _slips(watched: Watched, uses: Sequence[Use]) -> bool:
    """Whether answers since its last check are a point worse rated than before, or plainly riskier."""

    def rise(values: Sequence[tuple[Use, float]], at_first: float, fewest: int) -> float:
        since = [value for use, value in values if use.at > watched.checked_at]
        before = [value for use, value in values if use.at <= watched.checked_at]
        return fmean(since) - fmean(before or [at_first]) if len(since) >= fewest else 0.0

    ratings = [(use, use.rating) for use in uses if use.rating is not None]
    risks = [(use, use.risk) for use in uses if use.risk is not None]
    return rise(ratings, 3.5, 1) <= -1 or rise(risks, 0.3, 3) >= 0.2


def _rounded(pace: float) -> float:
    """So that a pace which has hardly moved is not written again."""
    return float(min(SLOWEST, max(FASTEST, round(pace, 2))))
