"""Made-up traffic, to measure false alarms and detection: `python -m tests.monitoring.simulation`.

Questions come in sessions, whose questions are alike, and some sessions are far harder than the rest.
"""

from statistics import median
from typing import get_args

import numpy as np

from wellread.core.insights import AlertKind
from wellread.monitoring import spikes
from wellread.monitoring.lookout import LOOKED_AT

KINDS = get_args(AlertKind)
SHARES = {"tool_failures": 0.03, "unsupported": 0.05}
SESSION = 3  # questions, on average
BEFORE, LASTS, AFTER = 500, 300, 200


def traffic(kind, scale, seed):
    """`scale` says for each question how many times the usual it is."""
    random, size = np.random.default_rng([seed, KINDS.index(kind)]), len(scale)
    session = np.cumsum(random.random(size) < 1 / SESSION)
    hardness = random.lognormal(-0.125, 0.5, size + 1)[session]
    by_model = random.random(size) < 0.7
    noise, out_of = random.lognormal(0, 0.4, size), np.ones(size)
    if kind == "steps":
        amounts = np.minimum(random.poisson(3 * hardness * scale), 20)
    elif kind == "tokens":
        amounts = 900 * by_model * hardness * noise * scale
    elif kind == "latency":
        cold_start = 30 * (random.random(size) < 0.01)
        amounts = (0.4 + 5 * by_model * hardness) * noise * scale + cold_start
    else:
        out_of = out_of + random.poisson(1, size) * (kind == "tool_failures")
        amounts = random.binomial(out_of.astype(int), np.minimum(SHARES[kind] * hardness * scale, 1))
    return spikes.Series(kind, amounts.astype(float), out_of)


def alarms(series, start=1, every=1):
    """The number of questions that had been asked at each."""
    raised, last = [], None
    for asked in range(start, len(series) + 1, every):
        part = slice(max(0, asked - LOOKED_AT), asked)
        seen = spikes.Series(series.kind, series.amounts[part], series.out_of[part])
        if spike := spikes.find(seen, last, min(asked - raised[-1], len(seen)) if raised else 0):
            raised.append(asked)
            last = spike
    return raised


def with_spike(kind, times, seed):
    return traffic(kind, np.repeat([1, times, 1], [BEFORE, LASTS, AFTER]), seed)


def main(libraries=100):
    for kind in KINDS:
        false = sum(len(alarms(traffic(kind, np.ones(1000 * 5), seed))) for seed in range(1000, 1020))
        print(f"{kind}: {false} false alarms in 100,000 questions")
        for times in (5, 10, 20) if kind in SHARES else (2, 3, 5):
            trials = [alarms(with_spike(kind, times, 1000 + seed), BEFORE + 1) for seed in range(libraries)]
            delays = [raised[0] - BEFORE for raised in trials if raised]
            delay, repeats = median(delays or [0]), sum(len(raised[1:]) for raised in trials)
            print(f"  x{times}: {len(delays)} of {libraries} found, after {delay:.0f}; {repeats} repeats")


if __name__ == "__main__":
    main()
