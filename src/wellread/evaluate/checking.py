"""An evaluation of the judge, on texts that are known to be supported by their evidence, or not to be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from wellread.core.answers import Claim
from wellread.core.progress import Observer, ignore
from wellread.evaluate.journal import Journal
from wellread.evaluate.libraries import Libraries
from wellread.evaluate.lines import Line, as_id, read_lines
from wellread.evaluate.plan import Configuration, Plan, Variant
from wellread.evaluate.report import Report, shortfalls
from wellread.evaluate.sampling import Half, half_by_lot, half_of, halves_of_groups
from wellread.evaluate.summary import BALANCED_ACCURACY, Layout, summarise
from wellread.evaluate.trials import Attempt, Trial, side_by_side
from wellread.library import Library

GOOD = (BALANCED_ACCURACY, "caught", "accepted")
LAYOUT = Layout(GOOD, balancing=("caught", "accepted"))
WORDS_ALONE = Configuration("checker=none", settings={"checker": "none"}, baseline=True)

_LABELS = {"supported": True, "unsupported": False, "contradicted": False, "hallucinated": False}


@dataclass(frozen=True, slots=True)
class Case:
    text: str
    evidence: tuple[str, ...]
    question: str | None = None
    supported: bool = True
    model_labelled: bool = False
    half: Half = "tune"


@dataclass(frozen=True, slots=True)
class Finding:
    supported: bool
    risk: float
    claims: tuple[Claim, ...]


_WARMING = Case("The shop is closed at weekends.", ("The shop opens only from Monday to Friday.",))


def read_cases(path: Path) -> list[Case]:
    lines = list(read_lines(path))
    sources = [as_id(line.fields.get("source_id")) for line in lines]
    halves = halves_of_groups([*filter(None, sources)])
    return [_case(line, halves.get(source)) for line, source in zip(lines, sources, strict=True)]


def evaluate(cases: Sequence[Case], plan: Plan, observer: Observer = ignore, **given: object) -> Report:
    if not any(each.settings.get("checker") == "none" for each in plan.configurations):
        plan = replace(plan, configurations=(WORDS_ALONE, *plan.configurations))
    cases, variants = plan.sample.of(cases), plan.variants(given)
    with Libraries(None, observer) as libraries:
        trial: Trial[Case, Finding] = Trial(
            "Checking",
            Finding,
            given=lambda case: {"question": case.question, "text": case.text, "evidence": case.evidence},
            wanted=lambda case: "supported" if case.supported else "unsupported",
            prepare=lambda: [_prepare(libraries, variant) for variant in variants],
            score=lambda case, found: {
                "accepted" if case.supported else "caught": found.supported == case.supported
            },
        )
        runs = side_by_side(trial, cases, variants, Journal(plan.results), observer)
    results = summarise(runs, LAYOUT, plan)
    labelled = sum(case.model_labelled for case in cases)
    return Report("checking", len(cases), labelled, 0, results, tuple(shortfalls(results, plan)), ())


def _prepare(libraries: Libraries, variant: Variant) -> Attempt[Case, Finding]:
    check = partial(_check, libraries.open_empty(variant))
    check(_WARMING)
    return check


def _check(library: Library, case: Case) -> Finding:
    judgement = library.check(case.text, evidence=case.evidence, question=case.question)
    return Finding(judgement.supported, judgement.risk, judgement.claims)


def _case(line: Line, half: Half | None) -> Case:
    if not (text := "\n\n".join(line.texts("text") or line.texts("response"))):
        raise line.fault('has no "text"; put what is to be checked there')
    if not (evidence := line.texts("evidence")):
        raise line.fault('has no "evidence"; list the passages that should bear the text out')
    if (supported := _LABELS.get(as_id(line.fields.get("label")).lower())) is None:
        raise line.fault('has no "label" that says supported or unsupported; write one of them')
    return Case(
        text,
        evidence,
        line.question_text("question") if line.texts("question") else None,
        supported,
        line.is_model_labelled,
        half_of(line, half or half_by_lot(evidence[0])),
    )
