"""What ratings of similar questions say of a new one: of its sources, its model and its strategy."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wellread.core.answers import Evidence, Strategy
from wellread.search.signals import chance
from wellread.store import lessons
from wellread.store.catalog import Catalog
from wellread.store.lessons import About, Ballot

# Cosines between questions, and log-odds for a vote of full weight. Chosen for all-MiniLM-L6-v2, by leaving
# out each in turn of the questions that benchmarks/learning.py rates.
RELATED, SAME, VERY_SAME = 0.5, 0.85, 0.99
RELATED_PULL, SAME_PULL = 1.0, 3.0
DOUBTFUL_PULL, TIE_BREAK = 1.0, 0.25  # the first gives way to a close rival, and buries no clear winner
DECISIVE = 1.0  # the nudge from which a source is fetched that search missed, or a choice is changed
FLOOR = -4.0  # where such a source starts from, in log-odds

Nudges = Mapping[str, float]


class Lessons:
    def __init__(self, ballots: Sequence[Ballot] = ()) -> None:
        self.ballots = list(ballots)
        self.topics = {vote.about for each in ballots for vote in each.votes}
        self._vectors = np.array([each.vector for each in ballots])

    def near(self, question: NDArray[np.float32]) -> dict[int, float]:
        """The cosine of each ballot that has a bearing, by its place."""
        cosines = self._vectors @ question if self.ballots else np.zeros(0)
        return {int(at): float(cosines[at]) for at in np.flatnonzero(cosines > RELATED)}

    def nudges(self, near: Mapping[int, float], about: About) -> dict[str, float]:
        """Each user has one say on each target, however often they rate. It is shared out by nearness."""
        ups, downs = defaultdict[tuple[str, str], float](float), defaultdict[tuple[str, str], float](float)
        shares = defaultdict[str, float](float)
        for at, cosine in near.items():
            ballot = self.ballots[at]
            for vote in (each for each in ballot.votes if each.about == about):
                strength, key = pull(cosine, vote.is_narrow), (ballot.user_name, vote.target)
                most = DOUBTFUL_PULL if cosine >= VERY_SAME else TIE_BREAK
                force = min(strength, most) if vote.is_doubtful else strength
                ups[key] = max(ups[key], force * vote.weight)
                downs[key] = min(downs[key], force * vote.weight)
                shares[ballot.user_name] = max(shares[ballot.user_name], strength**2)
        total, summed = sum(shares.values()), defaultdict[str, float](float)
        for (user, target), up in ups.items():
            summed[target] += (up + downs[user, target]) * shares[user] / (total or 1)
        return {target: nudge for target, nudge in summed.items() if nudge}


class LessonsInForce:
    """Follows the catalog, where another process may adopt a lesson or roll one back."""

    def __init__(self, catalog: Catalog, embedder: str) -> None:
        self._catalog, self._embedder = catalog, embedder
        self._loaded: tuple[object, Lessons] = None, Lessons()

    def __call__(self) -> Lessons:
        with self._catalog.read() as db:
            if (current := lessons.in_force(db, self._embedder)) != (loaded := self._loaded)[0]:
                loaded = self._loaded = current, Lessons(lessons.ballots(db, current[0]) if current else ())
        return loaded[1]


def pull(cosine: float, is_narrow: bool = False) -> float:
    return SAME_PULL * ramp(cosine, SAME) + (0.0 if is_narrow else RELATED_PULL * ramp(cosine, RELATED))


def ramp(cosine: float, start: float) -> float:
    return min(1.0, max(0.0, (cosine - start) / (1 - start)))


def covers(target: str, uri: str) -> bool:
    """A target is a section, a document, or a folder or site."""
    return uri == target or uri.startswith((f"{target}#", f"{target.rstrip('/')}/"))


def missing(uris: Sequence[str], nudges: Nudges) -> list[str]:
    """The targets that are asked for, and are not among these. The most wanted first."""
    wanted = sorted((each for each in nudges if nudges[each] >= DECISIVE), key=lambda each: -nudges[each])
    return [target for target in wanted if not any(covers(target, uri) for uri in uris)]


def lifts(uris: Sequence[str], nudges: Nudges) -> list[float]:
    """Only a target's first passage rises, or a long document would fill the list."""
    lifted = [0.0] * len(uris)
    for target, nudge in nudges.items():
        covered = [at for at, uri in enumerate(uris) if covers(target, uri)]
        for at in covered[:1] if nudge > 0 else covered:
            lifted[at] += nudge
    return lifted


def nudged(score: float, lift: float) -> float:
    if not lift:
        return score
    bounded = min(max(score, 1e-9), 0.99)
    log_odds = math.log(bounded / (1 - bounded))
    moved = chance(max(log_odds, FLOOR) + lift if lift >= DECISIVE else log_odds + lift)
    # A definition's score is above 1, and only a decisive vote takes that from it.
    return moved if lift <= -DECISIVE else moved + max(0.0, score - bounded)


def reranked(found: Sequence[Evidence], nudges: Nudges) -> list[Evidence]:
    moved = [
        replace(item, score=nudged(item.score, lift), why=replace(item.why, unlearned=item.score))
        if lift
        else item
        for item, lift in zip(found, lifts([item.uri for item in found], nudges), strict=True)
    ]
    return sorted(moved, key=lambda item: -item.score)


def is_voted_down(item: Evidence) -> bool:
    """As plainly as only a poor rating of much the same question does."""
    return item.why.unlearned is not None and item.score <= nudged(item.why.unlearned, -2 * DECISIVE)


def is_voted_up(item: Evidence) -> bool:
    return item.why.unlearned is not None and item.score >= nudged(item.why.unlearned, DECISIVE)


def better_model(nudges: Nudges) -> str | None:
    """`usual` or `strong`, if the other has done badly or this one plainly better."""
    lead = nudges.get("strong", 0.0) - nudges.get("usual", 0.0)
    is_decided = abs(lead) >= DECISIVE and (min(nudges.values(), default=0) < 0 or len(nudges) > 1)
    return ("strong" if lead > 0 else "usual") if is_decided else None


def better_strategy(nudges: Nudges) -> Strategy | None:
    """One that has done well where `auto` has done worse. Never `plain`, which is only the yardstick."""
    rivals: tuple[Strategy, ...] = ("react", "plan")
    best = max(rivals, key=lambda each: nudges.get(each, 0.0))
    is_better = "auto" in nudges and nudges.get(best, 0.0) >= DECISIVE + max(0.0, nudges["auto"])
    return best if is_better else None
