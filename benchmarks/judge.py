"""Measures the judge, with the checker and by words alone, on RAGTruth's answers and on altered sentences.

Takes the folder that holds ragtruth-qa and pydantic-ai-docs. Only accepted sentences are altered.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from judge_cases import HALVES, KINDS, Response, Sentence, altered, documentation, responses

from wellread.agent.judge import Judge
from wellread.agent.judge.texts import check_against
from wellread.core.settings import load_settings
from wellread.encoders import open_checker, open_embedder


def verdict(judge: Judge, sentence: Sentence) -> str:
    return judge.check(sentence.segment, sentence.question, sentence.evidence).verdict


def report_answers(judge: Judge, answers: Sequence[Response]) -> None:
    started = time.perf_counter()
    right = defaultdict(list)
    for each in answers:
        supported = check_against(judge, each.text, each.question, each.passages).supported
        right[each.hallucinated].append(supported != each.hallucinated)
    each_took = (time.perf_counter() - started) / sum(len(each.sentences) for each in answers)
    caught, accepted = mean(right[True]), mean(right[False])
    print(
        f"  {len(answers)} answers: balanced accuracy {50 * (caught + accepted):.1f}, caught {caught:.0%}, "
        f"accepted {accepted:.0%}; {1000 * each_took:.0f} ms a sentence"
    )


def report_alterations(judge: Judge, name: str, sentences: Sequence[Sentence]) -> None:
    verdicts = [verdict(judge, sentence) for sentence in sentences]
    accepted = [sentence for sentence, each in zip(sentences, verdicts, strict=True) if each == "supported"]
    claims = len(verdicts) - verdicts.count("unchecked")
    print(f"  {name}: false alarms on {1 - len(accepted) / claims:.1%} of {claims} true sentences")
    caught = defaultdict(list)
    for kind, sentence in altered(accepted):
        caught[kind].append(verdict(judge, sentence) in ("unsupported", "contradicted"))
    for kind in KINDS:
        print(f"    {kind:26} caught {mean(caught[kind]):4.0%} of {len(caught[kind])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="report")
    arguments = parser.parse_args()
    answers = list(responses(arguments.data, arguments.half))
    clean = [sentence for each in answers if not each.hallucinated for sentence in each.sentences]
    documented = documentation(arguments.data, arguments.half)
    for settings in (load_settings(checker="none"), load_settings()):
        print(f"checker={settings.checker}")
        judge = Judge(open_checker(settings), open_embedder(settings))
        report_answers(judge, answers)
        report_alterations(judge, "RAGTruth", clean)
        report_alterations(judge, "documentation", documented)


if __name__ == "__main__":
    main()
