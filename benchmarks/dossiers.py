"""The graded evidence for the tuning questions of several sets, to which the agent's weights are fitted.

A set is a file of questions or a BEIR folder, and its libraries are in HOMES, as for `wellread eval --homes`.
No chat model is used.
"""

from functools import cache
from pathlib import Path

from wellread import Library
from wellread.agent.actions import CallTool
from wellread.agent.grading import Grader
from wellread.agent.planners.research import readings
from wellread.agent.tools import Toolbox
from wellread.agent.tools.documents import document_tools
from wellread.core.limits import Deadline
from wellread.core.users import OWNER
from wellread.evaluate.beir import read_beir
from wellread.evaluate.questions import read_questions
from wellread.evaluate.sampling import Sample
from wellread.store.filters import Filters

MOST_OF_A_BEIR_SET = 130

opened = cache(lambda home: Library(home, model="none"))


def gather(homes, sets):
    """Each question with its dossier and signs, under the name of the weights that apply to it."""
    found = {"WITH_READER": [], "WITHOUT_READER": []}
    for path in map(Path, sets):
        for question in tuning_questions(path):
            home = Path(homes, question.corpus or path.name)
            if home.is_dir() and question.answers[:1] not in [("yes",), ("no",)]:
                dossier, signs = first_dossier(opened(home), question.text)
                if dossier.sections and not dossier.unknown_names:
                    found["WITH_READER" if dossier.span else "WITHOUT_READER"].append(
                        (question, dossier, signs)
                    )
    return found


def answers(text, question):
    return any(wanted.lower() in text.lower() for wanted in (*question.answers, *question.facts))


def tuning_questions(path):
    if path.is_dir():
        return Sample("tune", MOST_OF_A_BEIR_SET).of(read_beir(path, "test").questions)
    questions = read_questions(path).questions
    return questions if "tune" in path.stem else Sample("tune").of(questions)


def first_dossier(library, question):
    """As the agent has it before any correction."""
    searcher = library._searcher(OWNER, Filters())
    grader = Grader(searcher, library._agent.reader)
    tools, deadline = Toolbox(document_tools(searcher), list, 600), Deadline.after(600)
    results = [tools.start(CallTool("search", {"query": grader.matter(question)}), deadline)()]
    results += [tools.start(call, deadline)() for call in readings(grader.dossier(question, results))]
    dossier = grader.dossier(question, results)
    return dossier, grader.signs(dossier)
