"""Ninety days of a changing site on an injected clock: `tend` beside a fixed schedule and an oracle.

python benchmarks/freshness.py [--seeds 1 2 3] [--pages 200] [--questions 10]

A real library crawls a site on loopback, is asked questions, and is tended four times a day. Each page
changes at random, with a mean interval drawn log-uniformly from 1 to 365 days. Use follows Zipf's law.
Staleness is the share of the time that the library's copy of a page is out of date, weighted by its true
use. The other two schedules are worked out on the same changes. The oracle knows every rate and weight, pays
nothing for robots.txt, and gets as many requests as the fixed schedule.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from tempfile import TemporaryDirectory

import numpy as np
from hosting import hosted

from wellread import Library
from wellread.core import clock

DAYS, FIXED_DAYS, TENDS_A_DAY = 90, 7, 4
START = datetime(2030, 1, 1, tzinfo=UTC)

Times = Sequence[Sequence[float]]
"""For each page, in days."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--questions", type=float, default=10, help="a day")
    options = parser.parse_args()
    for seed in options.seeds:
        chance = np.random.default_rng(seed)
        rates = 1 / np.exp(chance.uniform(0, np.log(365), options.pages))
        use = chance.permutation(1 / np.arange(1, options.pages + 1))
        use /= use.sum()
        changes = [np.sort(chance.uniform(0, DAYS, chance.poisson(rate * DAYS))) for rate in rates]
        fixed = [np.arange(FIXED_DAYS, DAYS, FIXED_DAYS)] * options.pages
        checks, requests, crawl = tended(changes, use, options.questions, chance)
        best = oracle(rates, use, sum(map(len, fixed)))
        of_fixed, of_best, of_ours = (staleness(changes, each, use) for each in (fixed, best, checks))
        print(
            f"seed {seed}: staleness {of_ours:.3f}, fixed {of_fixed:.3f}, oracle {of_best:.3f}; "
            f"share of the oracle's gain {(of_fixed - of_ours) / (of_fixed - of_best):.2f}; "
            f"requests {requests} ({requests / (crawl * len(fixed[0])):.2f} of the fixed schedule's)",
            flush=True,
        )


def tended(
    changes: Times, use: np.ndarray, questions: float, chance: np.random.Generator
) -> tuple[Times, int, int]:
    """When each page was asked for, how many requests there were in all, and how many one crawl takes."""
    names, day = [name_of(page) for page in range(len(use))], 0.0
    checks, requests = defaultdict(list), 0
    with (
        TemporaryDirectory() as home,
        hosted() as site,
        clock.running_on(lambda: START + timedelta(day)),
        Library(home, model="none", reader="none", reranker="none", corrections=0, threads=1) as library,
    ):
        menu = "".join(f'<a href="/{name}">{name}</a>' for name in names)

        def publish() -> None:
            site.pages = {
                "/": f"<title>Services</title><nav>{menu}</nav><main>A list of services.</main>"
            } | {
                f"/{name}": f"<title>{name}</title><main><p>The {name} service listens on port "
                f"{1000 + np.searchsorted(its, day)}.</p></main>"
                for name, its in zip(names, changes, strict=True)
            }
            site.answered.clear()

        publish()
        library.add(site.url)
        crawl = len(site.answered)
        for step in range(1, DAYS * TENDS_A_DAY):
            day = step / TENDS_A_DAY
            publish()
            for page in chance.choice(len(use), chance.poisson(questions / TENDS_A_DAY), p=use):
                library.ask(f"Which port does the {names[page]} service listen on?")
            library.tend()
            requests += len(site.answered)
            for path, _ in site.answered:
                checks[path[1:]].append(day)
    return [checks[name] for name in names], requests, crawl


def oracle(rates: np.ndarray, use: np.ndarray, requests: int) -> Times:
    """The even intervals that minimise staleness for so many requests. It may give a page none."""
    counts = np.arange(DAYS * 24)  # of checks, which part the time into one interval more
    expected = rates[:, None] * DAYS / (counts + 1)
    fresh = use[:, None] * -np.expm1(-expected) / expected
    gains = np.diff(fresh, axis=1)  # each falls as a page gets more, so the largest can simply be taken
    given = (gains >= np.sort(gains, axis=None)[-requests]).sum(axis=1)
    return [DAYS * np.arange(1, count + 1) / (count + 1) for count in given]


def staleness(changes: Times, checks: Times, use: np.ndarray) -> float:
    def days_out_of_date(changed: Sequence[float], checked: Sequence[float]) -> float:
        edges = [0.0, *checked, DAYS]
        firsts = (next((at for at in changed if start < at <= end), end) for start, end in pairwise(edges))
        return sum(end - first for first, end in zip(firsts, edges[1:], strict=True))

    return float(use @ list(map(days_out_of_date, changes, checks))) / DAYS


def name_of(page: int) -> str:
    chance = random.Random(page)
    return "".join(chance.choice("bdfgklmnprtvz") + chance.choice("aeiou") for _ in range(4)).title()


if __name__ == "__main__":
    main()
