"""The share of an answer's time that goes to checking its sentences.

    python benchmarks/checking_time.py HOMES QUESTIONS [HOW_MANY]

The model writes on while a sentence is checked, so this is the most that checking can add.
"""

import sys
import time
from functools import cache, wraps
from pathlib import Path

from wellread import Library
from wellread.agent.judge import Judge
from wellread.evaluate.questions import read_questions
from wellread.evaluate.sampling import Sample

spent = []


def timed(method):
    @wraps(method)
    def timing(*arguments):
        started = time.perf_counter()
        found = method(*arguments)
        spent.append(time.perf_counter() - started)
        return found

    return timing


@cache
def warmed(home):
    library = Library(home)
    library.ask("What is this about?", strategy="plain")
    return library


def main(homes, questions, how_many="12"):
    Judge.check, Judge.disputing = timed(Judge.check), timed(Judge.disputing)
    checking = whole = written = 0
    for question in Sample(limit=int(how_many)).of(read_questions(Path(questions)).questions):
        library = warmed(Path(homes, question.corpus))
        spent.clear()
        answer = library.ask(question.text)
        if answer.model != "none":
            checking, whole, written = checking + sum(spent), whole + answer.usage.seconds, written + 1
    print(f"Checking took {checking:.1f} s of {whole:.1f} s in {written} answers: {checking / whole:.1%}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
