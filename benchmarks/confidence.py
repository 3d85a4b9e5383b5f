"""Fits the weights in wellread/agent/confidence.py, on the tuning halves of several sets at once.

    python benchmarks/confidence.py HOMES SET...

The evidence counts as answering a question when the best of it holds the answer or one of the facts.
Run benchmarks/paragraphs.py first, since what is best depends on its weights.
"""

import sys

import numpy as np
from dossiers import answers, gather

from wellread.agent import confidence
from wellread.agent.packing import as_sources, pack
from wellread.agent.quoting import best_runs

BEST_TOKENS = 200
SHRINKAGE = 1.0
CAUTION = {"WITHOUT_READER": 0.4}  # in log-odds: a wrong method costs more than a pointer to the right page


def holds_the_answer(dossier, question):
    """A name or a date need only be among the best excerpts. Anything else must be in those quoted."""
    runs = pack(dossier.graded, BEST_TOKENS) if dossier.span and question.answers else best_runs(dossier)
    if any(run[0].evidence.record_id in question.grades for run in runs) or not question.answers:
        return answers("\n".join(as_sources(runs)), question)
    return False


def count_of(question):
    """Users ask what the documents cannot answer more often than these do, and seldom ask Wikipedia."""
    return (1 if question.answerable else 3) * (2 if question.corpus else 1)


def fit(signs, labels, counts):
    """Logistic regression, by Newton's method."""
    x, weights = np.array([[sign or 0.0 for sign in row] for row in signs]), np.zeros(len(signs[0]))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * counts * chance * (1 - chance)) @ x + SHRINKAGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (counts * (labels - chance)) - SHRINKAGE * weights)
    return confidence.Signs(*weights.round(2).tolist())


def main(homes, *sets):
    for kind, found in gather(homes, sets).items():
        labels = np.array([holds_the_answer(dossier, question) for question, dossier, _ in found], float)
        counts = np.array([count_of(question) for question, _, _ in found])
        weights = fit([signs for _, _, signs in found], labels, counts)
        weights = weights._replace(one=round(weights.one - CAUTION.get(kind, 0), 2))
        print(f"{kind} = {weights}  # from {len(found)} questions")


if __name__ == "__main__":
    main(*sys.argv[1:])
