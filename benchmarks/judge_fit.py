"""Fits the weights in agent/judge/risk.py, on the "tune" half alone, and prints them.

Takes the folder that holds ragtruth-qa and pydantic-ai-docs. The model of adding learns from RAGTruth's
marked spans, and the model of changing from sentences altered by rule. The limit is the one that does
best on whole answers when each is scored by weights that were fitted without its source.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from judge_cases import Response, Sentence, altered, documentation, responses

from wellread.agent.judge import risk
from wellread.agent.judge.assertions import assertion
from wellread.agent.judge.english import infer, presumed, refused
from wellread.agent.judge.phrasing import phrasing
from wellread.agent.judge.signs import Comparison, compare
from wellread.core.settings import load_settings
from wellread.encoders import Checker, Inference, open_checker

FOLDS = 7
RIDGE = 0.3
ALTERED_WEIGHT = 0.2  # of a true sentence's; real texts have far fewer alterations than are made here
LIMITS = np.arange(0.15, 0.75, 0.01)
SMOOTHING = 9  # neighbouring limits averaged, since a few answers make the curve jagged

Measured = tuple[Comparison, Inference | None]
Signs = Callable[[Comparison, Inference | None], list[float]]


def measure(sentence: Sentence, checker: Checker) -> Measured | float:
    """Its signs, or the risk where a rule settles it."""
    if not phrasing(claim := assertion(sentence.segment.text)):
        return 0.0
    found = compare(claim, sentence.question, sentence.evidence)
    if refused(found):
        return 1.0
    inference = infer(claim, found, sentence.evidence, checker)
    return 1.0 if presumed(found, inference) else (found, inference)


def is_close(measured: Measured | float) -> bool:
    """Whether it has enough of the evidence's words for an alteration to be a change of what that says."""
    return isinstance(measured, tuple) and measured[0].uncovered < 0.5 and not measured[0].stranger


def regression(
    cases: Sequence[tuple[Measured | float, bool]], signs: Signs, wrong_weight: float
) -> list[float]:
    """Logistic, by Newton's method."""
    rows = [(signs(*measured), wrong) for measured, wrong in cases if isinstance(measured, tuple)]
    widest = max(len(row) for row, _ in rows)  # the checker passes over phrases
    x, y = map(np.array, zip(*((row, wrong) for row, wrong in rows if len(row) == widest), strict=True))
    counts, weights = np.where(y, wrong_weight, 1.0), np.zeros(widest)
    ridge = np.diag([0] + [RIDGE] * (widest - 1))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        slope, curve = x.T @ (counts * (p - y)) + ridge @ weights, (x.T * counts * p * (1 - p)) @ x + ridge
        weights -= np.linalg.solve(curve, slope)
    return [round(float(weight), 1) for weight in weights]


def risk_of(measured: Measured | float, adding: Sequence[float], changing: Sequence[float]) -> float:
    if not isinstance(measured, tuple):
        return measured
    fits = len(adding) == len(risk.signs_of_adding(*measured))
    return risk.risk_of(
        risk.Weights(tuple(adding), tuple(changing), 0) if fits else risk.WORDS_ALONE, *measured
    ).either


def fit(answers: Sequence[Response], documented: Sequence[Sentence], checker: Checker) -> None:
    marked = [[(measure(each, checker), each.wrong) for each in answer.sentences] for answer in answers]
    true = [
        *(each for answer in answers if not answer.hallucinated for each in answer.sentences),
        *documented,
    ]
    changes = [
        (measure(each, checker), each.wrong)
        for each in (
            *true,
            *(each for _, each in altered([each for each in true if is_close(measure(each, checker))])),
        )
    ]
    changing = regression(changes, risk.signs_of_changing, ALTERED_WEIGHT)

    def fit_adding(without: int | None) -> list[float]:
        kept = (cases for cases, fold in zip(marked, folds, strict=True) if fold != without)
        return regression([case for cases in kept for case in cases], risk.signs_of_adding, 1.0)

    folds = [answer.source // 4 % FOLDS for answer in answers]
    adding = [fit_adding(fold) for fold in range(FOLDS)]
    worst = np.array(
        [
            max(risk_of(measured, adding[fold], changing) for measured, _ in cases)
            for cases, fold in zip(marked, folds, strict=True)
        ]
    )
    wrong = np.array([answer.hallucinated for answer in answers])
    scores = [50 * ((worst[wrong] >= limit).mean() + (worst[~wrong] < limit).mean()) for limit in LIMITS]
    smooth = np.convolve(scores, np.ones(SMOOTHING) / SMOOTHING, "same")
    print(f"Weights({tuple(fit_adding(None))}, {tuple(changing)}, {LIMITS[smooth.argmax()]:.2f})")
    print(f"  cross-validated balanced accuracy {smooth.max():.1f}; by limit:", end=" ")
    print(
        *(f"{limit:.2f}: {score:.0f}" for limit, score in zip(LIMITS[5::5], smooth[5::5], strict=True)),
        sep=", ",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    answers, documented = list(responses(data, "tune")), documentation(data, "tune")[::2]
    for name, settings in (("WITH_CHECKER", load_settings()), ("WORDS_ALONE", load_settings(checker="none"))):
        print(name, end=" = ")
        fit(answers, documented, open_checker(settings))


if __name__ == "__main__":
    main()
