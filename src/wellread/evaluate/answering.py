"""An evaluation of answers, from a plan to its report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from wellread.core.answers import Strategy
from wellread.core.errors import NotFound, WellreadError
from wellread.core.progress import Notice, Observer, ignore
from wellread.core.settings import Settings
from wellread.evaluate import contents, replies
from wellread.evaluate.conduct import Conduct, tool_use, transitions
from wellread.evaluate.journal import Journal
from wellread.evaluate.labels import Labels, some
from wellread.evaluate.libraries import Libraries, Part, parts
from wellread.evaluate.plan import Configuration, Plan
from wellread.evaluate.questions import Question, QuestionSet
from wellread.evaluate.replies import Reply
from wellread.evaluate.report import Report, shortfalls
from wellread.evaluate.summary import summarise
from wellread.evaluate.trials import Attempt, Scores, Trial, side_by_side
from wellread.library import Library

_TOO_MANY_TO_BE_CHANCE = 10  # so many questions, none with its documents there, mean the wrong library
_WARMING_WORDS = 12
_PARTS = ("find_tables",)  # of another tool, which is removed whole


def evaluate(asked: QuestionSet, plan: Plan, observer: Observer = ignore, **given: object) -> Report:
    """`given` holds the settings that a configuration leaves alone, the user's `home` among them."""
    journal = Journal(plan.results)
    report = _evaluate(asked, plan, journal, observer, given)
    if not plan.removes_tools:
        return report
    first, used = plan.configurations[0], report.configurations[0].tool_use
    lacking = [
        replace(first, name=f"without {tool}", without=tool, baseline=True)
        for tool in used
        if tool not in _PARTS
    ]
    return _evaluate(
        asked, replace(plan, configurations=(*plan.configurations, *lacking)), journal, observer, given
    )


def _evaluate(
    asked: QuestionSet, plan: Plan, journal: Journal, observer: Observer, given: Mapping[str, object]
) -> Report:
    every = parts(replace(asked, questions=plan.sample.of(asked.questions)), plan, given)
    with_facts = any(question.facts for question in asked.questions)
    runs: list[list[Scores]] = [[] for _ in plan.configurations]
    conducts: list[list[Conduct]] = [[] for _ in plan.configurations]
    scored: list[Question] = []
    warnings, errors = list(asked.warnings), list[str]()
    for part in every:
        with Libraries(part.corpus, observer) as libraries:
            questions = _as_they_stand(part.asked, libraries.located(part.variants[0]), observer)
            trial = Trial(
                "Answering",
                Reply,
                given=partial(_given, plan.brief, libraries.origin(part.variants[0])),
                wanted=lambda question: question.answers + question.facts or tuple(question.grades),
                prepare=partial(_prepare, libraries, part, plan.brief, errors),
                score=partial(replies.score, with_facts=with_facts),
            )
            more = side_by_side(
                trial,
                questions,
                part.variants,
                journal,
                observer,
                lambda at, reply: conducts[at].append(reply.conduct),
            )
        runs = [run + own for run, own in zip(runs, more, strict=True)]
        scored += questions
        warnings += libraries.warnings
    if errors:
        warnings.append(f"{len(errors):,} failed, and count as not answered. The first: {errors[0]}")
    results = tuple(
        replace(result, tool_use=tool_use(own), transitions=transitions(own))
        for result, own in zip(summarise(runs, replies.LAYOUT, plan), conducts, strict=True)
    )
    return Report(
        measured="answers",
        questions=len(scored),
        model_labelled=sum(question.model_labelled for question in scored),
        unanswerable=sum(not question.answerable for question in scored),
        configurations=results,
        below_floor=tuple(shortfalls(results, plan)),
        warnings=tuple(warnings),
        failed=len(errors),
    )


def _as_they_stand(asked: QuestionSet, located: Settings, observer: Observer) -> list[Question]:
    """A question has no answer if nothing that it is labelled with is in the library."""
    labelled = [question for question in asked.questions if question.grades]
    labels = Labels((label for each in labelled for label in each.grades), ids_only=asked.corpus is not None)
    present = labels.files_named(contents.places(located)).keys()
    lost = [question for question in labelled if present.isdisjoint(question.grades)]
    examples = some(list(dict.fromkeys(label for question in lost for label in question.grades)))
    if not present and len(lost) >= _TOO_MANY_TO_BE_CHANCE:
        raise NotFound(
            f"No label names anything in {asked.corpus or 'the library'} ({examples}); check them."
        )
    if lost:
        observer(Notice(f"{len(lost):,} count as unanswerable, since their labels name nothing: {examples}."))
    return [question.without_answer() if question in lost else question for question in asked.questions]


def _given(brief: bool, origin: str, question: Question) -> dict[str, object]:
    return {"question": question.text, "brief": brief, "library": origin}


def _prepare(
    libraries: Libraries, part: Part, brief: bool, errors: list[str]
) -> list[Attempt[Question, Reply]]:
    """Strategies share their models. Variants with other settings may well send the very same prompts, so
    each gets a model of its own, in whose cache it cannot find another's work."""
    opened: dict[str, Library] = {}
    for variant in part.variants:
        if (settings := repr(variant.settings)) not in opened:
            opened[settings] = libraries.open_copy(variant)
            alike = [each.configuration for each in part.variants if each.settings == variant.settings]
            _warm(opened[settings], [each.strategy for each in alike], brief)

    def ask(library: Library, how: Configuration, question: Question) -> Reply:
        limit = [f"-{how.without}"] if how.without else []
        try:
            answer = library.ask(question.text, strategy=how.strategy, brief=brief, tools=limit)
            return Reply.of(answer, library.trace(answer.id))
        except WellreadError as error:
            errors.append(str(error))
            return Reply("failed", error=str(error))

    return [partial(ask, opened[repr(each.settings)], each.configuration) for each in part.variants]


def _warm(library: Library, strategies: Sequence[Strategy], brief: bool) -> None:
    """With words from the library, since one of the questions would leave its prompt in the cache."""
    for passage in contents.sample_passages(Settings(home=library.home), least_characters=1, seed=0):
        question = f"What is said about {' '.join(passage.text.split()[:_WARMING_WORDS])[:200]}?"
        answers = [
            library.ask(question, strategy=each, brief=brief, tools="documents") for each in strategies
        ]
        if not any(answer.usage.model_calls for answer in answers):
            library.ask(question, strategy="plain", brief=True)  # it always calls the model, if there is one
        return
