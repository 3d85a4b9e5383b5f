"""Fits the weights in search/signals.py, on the tuning half of every evaluation set at once.

It needs the libraries that retrieval.py builds, and SciPy. It prints the weights, to be pasted in. Which
passages the models read depends on the present weights, so after a large change run it a second time.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from retrieval_sets import Asked, add_arguments, label, open_set, questions
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from wellread.core.users import OWNER
from wellread.search import signals
from wellread.search.fusion import DEPTH
from wellread.search.grading import ALIGNED, RERANKED, Grading
from wellread.search.hops import ROOTS, Walk
from wellread.search.searcher import Searcher
from wellread.search.shelf import Shelf
from wellread.search.signals import Direct, Onward, Standing
from wellread.store import passages
from wellread.store.filters import Filters

# How much each set counts. Documentation is the job, and the multi-hop sets are alike.
WEIGHTS = {
    "python": 3,
    "pydantic-ai": 3,
    "docs-qa": 2,
    "scifact": 3,
    "hotpotqa": 1,
    "2wiki": 0.5,
    "musique": 1,
}
QUOTED = 12.0  # set by hand, so that a phrase searched for by itself comes first; few questions quote one
CAUTION = 0.0005  # the pull of each weight towards 0


@dataclass(frozen=True)
class Example:
    asked: Asked
    weight: float
    direct: np.ndarray
    labels: list[str]
    aligned: np.ndarray
    reranked: np.ndarray
    onward: np.ndarray
    onward_labels: list[str]


def collect(searcher: Searcher, asked: Asked, weight: float) -> Example:
    matches = searcher.match(asked.text, DEPTH, "auto")
    shelf = Shelf(searcher.catalog, OWNER, matches.question.query.terms, None)
    grading = Grading(matches.question, shelf, matches.signals("score"))
    aligned = shelf.take(grading.chances(), ALIGNED)
    grading.align(searcher.embedder)
    reranked = shelf.take(grading.chances(), RERANKED)
    grading.rerank(searcher.reranker)
    walk = Walk(matches.question, searcher.catalog, searcher.vectors, matches.named)
    roots = [
        root for root in shelf.take(grading.chances(), ROOTS) if label(shelf[root], asked) in asked.relevant
    ]
    steps = [step for root in roots for step in walk.steps((root,)).items()]
    with searcher.catalog.read() as db:
        found = passages.as_evidence(db, [*grading.signals, *(target for target, _ in steps)], OWNER)
    return Example(
        asked,
        weight,
        np.array(list(grading.signals.values()), float),
        [label(found[passage], asked) for passage in grading.signals],
        np.isin(list(grading.signals), aligned),
        np.isin(list(grading.signals), reranked),
        np.array([step.signals for _, step in steps]).reshape(-1, len(Onward._fields)),
        [label(found[target], asked) for target, _ in steps],
    )


def contests(example: Example, among: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """Rows, which of them should win, and a weight. Each needed document has its own contest."""
    rows, labels = example.direct[among], np.array(example.labels)[among]
    right = np.isin(labels, list(example.asked.relevant))
    needed = [right] if example.asked.any_will_do else [labels == each for each in example.asked.relevant]
    for winners in needed:
        if winners.any():
            yield rows[winners | ~right], winners[winners | ~right], example.weight / len(needed)


def fit_direct(examples: list[Example], aligned: bool, reranked: bool) -> Direct:
    """The weights that make the right passages the likeliest, none of them below 0."""
    held = [
        contest
        for each in examples
        for contest in contests(
            each, each.aligned if aligned or reranked else np.ones(len(each.labels), bool)
        )
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = CAUTION * weights @ weights, 2 * CAUTION * weights
        for rows, winners, weight in held:
            scores = rows @ weights
            everyone, right = logsumexp(scores), logsumexp(scores[winners])
            total += weight * (everyone - right)
            slope = (
                slope
                + weight
                * (np.exp(scores - everyone) - winners * np.exp(np.minimum(scores - right, 0)))
                @ rows
            )
        return total, slope

    fixed = {"quoted": (QUOTED, QUOTED)}
    fixed |= {} if aligned else {"rare_words": (0, 0), "all_words": (0, 0)}
    fixed |= {} if reranked else {"reranker": (0, 0)}
    bounds = [fixed.get(name, (0, None)) for name in Direct._fields]
    return Direct(*minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(2).tolist())


def fit_logistic(parts: list[tuple[np.ndarray, np.ndarray, float]]) -> list[float]:
    rows, right = np.vstack([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
    counts = np.concatenate([np.full(len(part[1]), part[2]) for part in parts])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ weights
        return counts @ (np.logaddexp(0, odds) - right * odds), rows.T @ (counts * (expit(odds) - right))

    return minimize(loss, np.zeros(rows.shape[1]), jac=True).x.round(2).tolist()


def fit(examples: list[Example]) -> None:
    for stages in signals.DIRECT:
        weights = fit_direct(examples, *stages)
        print(f"{stages}: {weights},")
    # Chances and hops matter where a question needs several passages, so there each set counts alike.
    several = [(each, each.weight / WEIGHTS[each.asked.set]) for each in examples]
    direct, onward = [], []
    for each, weight in several:
        scores = each.direct[each.aligned] @ weights
        named = each.direct[each.aligned, Direct._fields.index("named")] ** 2
        right = np.isin(each.labels, list(each.asked.relevant))[each.aligned]
        direct.append((np.c_[scores - scores.max(), named, np.ones(len(scores))], right, weight))
        onward.append(
            (
                each.onward,
                np.isin(each.onward_labels, list(each.asked.relevant)) & (not each.asked.any_will_do),
                weight,
            )
        )
    print(Standing(*fit_logistic(direct)))
    print(Onward(*fit_logistic(onward)))


def gather(options: argparse.Namespace) -> list[Example]:
    examples = []
    for name, weight in WEIGHTS.items():
        asked = questions(name, "tune", options)
        with open_set(name, options) as library:
            searcher = library._searcher(OWNER, Filters())
            examples += [collect(searcher, each, weight / len(asked)) for each in asked]
    return examples


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    fit(gather(parser.parse_args()))
