"""Fits the weights in wellread/agent/paragraphs.py, so that those with the answer are the likeliest.

python benchmarks/paragraphs.py HOMES SET...
"""

import sys

import numpy as np
from dossiers import answers, gather

from wellread.agent.paragraphs import Promise

SHRINKAGE = 0.6
STEP, STEPS = 0.05, 20_000


def fit(contests):
    """Gradient descent on a softmax over each question's paragraphs, of which several may be right."""
    rows = np.array([promise for contest in contests for promise, _ in contest], float)
    right = np.array([is_right for contest in contests for _, is_right in contest])
    question = np.repeat(range(len(contests)), [len(contest) for contest in contests])
    weights = np.zeros(rows.shape[1])
    for _ in range(STEPS):
        odds = np.exp(rows @ weights)
        shares, wanted = (its / np.bincount(question, its)[question] for its in (odds, odds * right))
        weights -= STEP * (rows.T @ (shares - wanted) + SHRINKAGE * weights) / len(contests)
    return Promise(*weights.round(2).tolist())


def main(homes, *sets):
    for kind, found in gather(homes, sets).items():
        contests = [
            [(promise, answers(paragraph.text, question)) for paragraph, promise in dossier.promises()]
            for question, dossier, _ in found
        ]
        won = [contest for contest in contests if any(is_right for _, is_right in contest)]
        print(f"{kind} = {fit(won)}  # from {len(won)} questions")


if __name__ == "__main__":
    main(*sys.argv[1:])
