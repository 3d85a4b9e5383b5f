"""Replays each rated answer by what the other ratings teach, to see whether that would have helped."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from wellread.search import lessons
from wellread.search.lessons import Lessons, covers
from wellread.store.lessons import Ballot, Vote

REPEAT = 0.95  # the cosine from which a user's own rating is no independent witness
ALIKE = 0.6  # and from which their ratings begin to count as one
_SLIGHT = 1e-9

Suspect = tuple[str | None, str, str]
"""One user's votes on a target, or everyone's."""


@dataclass(frozen=True, slots=True)
class Case:
    ballot: Ballot
    found: Sequence[tuple[str, float]]
    """The URIs and scores that search gave, before any lesson."""


class Replay:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases, self._lessons = cases, Lessons([each.ballot for each in cases])
        self.ballots = self._lessons.ballots
        self._near: list[dict[int, float]] = []
        self._weights: list[float] = []
        for case in cases:
            near = self._lessons.near(case.ballot.vector)
            own = {
                at: cosine
                for at, cosine in near.items()
                if self.ballots[at].user_name == case.ballot.user_name
            }
            self._near.append({at: cosine for at, cosine in near.items() if own.get(at, 0) < REPEAT})
            self._weights.append(1 / max(1.0, sum(lessons.ramp(cosine, ALIKE) for cosine in own.values())))
        self._gains = [self._gain_of(at) for at in range(len(cases))]

    @property
    def gain(self) -> float:
        return round(sum(self._gains), 9)

    @property
    def withheld(self) -> int:
        pairs = zip(self._cases, self.ballots, strict=True)
        return sum(len(set(case.ballot.votes) - set(ballot.votes)) for case, ballot in pairs)

    def tally(self) -> tuple[int, int]:
        """How many answers would have gone better, and how many worse."""
        return sum(each > _SLIGHT for each in self._gains), sum(each < -_SLIGHT for each in self._gains)

    def withhold_harm(self) -> None:
        """Votes that do more harm than good are narrowed to their own question, or failing that left out."""
        remedies: list[Callable[[Vote], Vote | None]] = [
            lambda vote: vote._replace(is_narrow=True),
            lambda _: None,
        ]
        for remedy in remedies:
            for is_by_user in (True, False):
                for suspect in self._suspects(is_by_user):
                    self._try(suspect, remedy)

    def _suspects(self, is_by_user: bool) -> list[Suspect]:
        """Those near an answer that is harmed, the most harmful first."""
        blame = defaultdict[Suspect, float](float)
        for at in (at for at, gain in enumerate(self._gains) if gain < -_SLIGHT):
            for other, cosine in self._near[at].items():
                user = self.ballots[other].user_name if is_by_user else None
                for vote in self.ballots[other].votes:
                    blame[user, vote.about, vote.target] += (
                        self._gains[at] * lessons.pull(cosine) * abs(vote.weight)
                    )
        return sorted(blame, key=blame.__getitem__)

    def _try(self, suspect: Suspect, remedy: Callable[[Vote], Vote | None]) -> None:
        user, *target = suspect
        before = {
            at: ballot
            for at, ballot in enumerate(self.ballots)
            if user in (None, ballot.user_name) and any(list(vote[:2]) == target for vote in ballot.votes)
        }
        touched = [at for at, near in enumerate(self._near) if not near.keys().isdisjoint(before)]
        if all(self._gains[at] > -_SLIGHT for at in touched):
            return
        for at, ballot in before.items():
            votes = (remedy(vote) if list(vote[:2]) == target else vote for vote in ballot.votes)
            self.ballots[at] = replace(ballot, votes=tuple(filter(None, votes)))
        gains = {at: self._gain_of(at) for at in touched}
        is_better = sum(gains.values()) > sum(self._gains[at] for at in touched) + _SLIGHT
        for at, gain in gains.items() if is_better else ():
            self._gains[at] = gain
        for at, ballot in () if is_better else before.items():
            self.ballots[at] = ballot

    def _gain_of(self, at: int) -> float:
        """In reciprocal rank, for the sources that its rating speaks of. A change of means counts as 1."""
        case, near, gain = self._cases[at], self._near[at], 0.0
        if not near:
            return 0.0
        nudges = self._lessons.nudges(near, "place")
        before, after = [uri for uri, _ in case.found], _reordered(case.found, nudges)
        advised = {
            "model": lessons.better_model(self._lessons.nudges(near, "model")),
            "strategy": lessons.better_strategy(self._lessons.nudges(near, "strategy")),
        }
        for vote in case.ballot.votes:
            if vote.about == "place":
                gain += vote.weight * (_standing(vote.target, after) - _standing(vote.target, before))
            elif advised[vote.about] not in (None, vote.target):
                gain -= vote.weight
        return self._weights[at] * gain


def _reordered(found: Sequence[tuple[str, float]], nudges: lessons.Nudges) -> list[str]:
    fetched = (
        [(target, 0.0) for target in lessons.missing([uri for uri, _ in found], nudges)] if found else []
    )
    uris, scores = [uri for uri, _ in (*found, *fetched)], [score for _, score in (*found, *fetched)]
    moved = list(map(lessons.nudged, scores, lessons.lifts(uris, nudges)))
    return [uris[at] for at in sorted(range(len(uris)), key=lambda at: -moved[at])]


def _standing(target: str, uris: Iterable[str]) -> float:
    return next((1 / rank for rank, uri in enumerate(uris, 1) if covers(target, uri)), 0.0)
