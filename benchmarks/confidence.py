"""Fits the weights in wellread/agent/confidence.py, on the tuning halves of several sets at once.

    python benchmarks/confidence.py HOMES SET...

A set is a file of questions or a BEIR folder, and its libraries are in HOMES, as for `wellread eval --homes`.
The evidence counts as answering a question when the best of it holds the answer or one of the facts.
No chat model is used.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from wellread import Library
from wellread.agent import confidence
from wellread.agent.actions import CallTool
from wellread.agent.grading import Grader
from wellread.agent.packing import as_sources, pack
from wellread.agent.planners import readings
from wellread.agent.quoting import best_runs
from wellread.agent.tools import Toolbox, document_tools
from wellread.core.limits import Deadline
from wellread.core.users import OWNER
from wellread.evaluate.beir import read_beir
from wellread.evaluate.questions import read_questions
from wellread.evaluate.sampling import Sample
from wellread.store.filters import Filters

BEST_TOKENS = 200
MOST_OF_A_BEIR_SET = 130
SHRINKAGE = 0.3

opened = cache(lambda home: Library(home, model="none"))


def tuning_questions(path):
    if path.is_dir():
        return Sample("tune", MOST_OF_A_BEIR_SET).of(read_beir(path, "test").questions)
    questions = read_questions(path).questions
    return questions if "tune" in path.stem else Sample("tune").of(questions)


def first_dossier(library, question):
    """As the agent has it before any correction."""
    searcher = library._searcher(OWNER, Filters())
    grader = Grader(searcher.reranker, searcher.embedder, library._agent.reader, searcher.size)
    tools, deadline = Toolbox(document_tools(searcher), 600), Deadline.after(600)
    results = [tools.run(CallTool("search", {"query": question}), deadline)]
    results += [tools.run(call, deadline) for call in readings(grader.dossier(question, results))]
    dossier = grader.dossier(question, results)
    return dossier, grader.signs(question, dossier.sections, dossier.span)


def holds_the_answer(dossier, question):
    """A name or a date need only be among the best excerpts. Anything else must be in those quoted."""
    runs = pack(dossier.graded, BEST_TOKENS) if dossier.span else best_runs(dossier)
    if any(run[0].evidence.record_id in question.grades for run in runs) or not question.answers:
        text = "\n".join(as_sources(runs)).lower()
        return any(wanted.lower() in text for wanted in (*question.answers, *question.facts))
    return False


def count_of(question):
    """Users ask what the documents cannot answer more often than the tuning questions do."""
    return 1 if question.answerable else 3


def fit(signs, labels, counts):
    """Logistic regression, by Newton's method."""
    x, weights = np.array([[sign or 0.0 for sign in row] for row in signs]), np.zeros(len(signs[0]))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * counts * chance * (1 - chance)) @ x + SHRINKAGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, x.T @ (counts * (labels - chance)) - SHRINKAGE * weights)
    return confidence.Signs(*weights.round(2).tolist())


def main(homes, *sets):
    examples = {"WITH_READER": [], "WITHOUT_READER": []}
    for path in map(Path, sets):
        for question in tuning_questions(path):
            if not (home := Path(homes, question.corpus or path.name)).is_dir():
                continue
            dossier, signs = first_dossier(opened(home), question.text)
            if (
                dossier.sections
                and not dossier.unknown_names
                and question.answers[:1] not in [("yes",), ("no",)]
            ):
                kind = "WITH_READER" if dossier.span else "WITHOUT_READER"
                examples[kind].append((signs, holds_the_answer(dossier, question), count_of(question)))
    for kind, found in examples.items():
        signs, labels, counts = zip(*found, strict=True)
        print(
            f"{kind} = {fit(signs, np.array(labels, float), np.array(counts))}  # from {len(found)} questions"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
