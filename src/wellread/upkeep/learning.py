"""The goal of learning from ratings: what each says, and whether together they do more good than harm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wellread.agent.planners.advised import BY_RATINGS
from wellread.core.answers import Answer
from wellread.core.events import Decided, Event, Started, ToolFinished
from wellread.core.learning import GOOD, POOR
from wellread.core.limits import Allowance
from wellread.core.users import OWNER
from wellread.reflecting import question_of
from wellread.runner import last_answer
from wellread.search.lessons import covers
from wellread.store import feedback, lessons, runs
from wellread.store.feedback import Rating
from wellread.store.filters import Filters
from wellread.store.lessons import Ballot, Vote
from wellread.text.terms import key_terms, terms
from wellread.upkeep.replay import Case, Replay
from wellread.upkeep.work import Means

# The weights of votes, where a rating of 5 for the first source cited is 1.
PREFERRED = 1.5
HINTED = 0.75  # what a comment leads to
CITED_LATER = 0.3
MOST_CITED = 3

_OF_ANSWERS = frozenset(
    terms(
        "see look check read use try cite answer page doc docs section instead wrong right better should not"
    )
)


@dataclass
class Learn:
    means: Means
    _ratings: Sequence[Rating] = ()
    _last: int = 0
    _replay: Replay = field(init=False)

    def plan(self) -> list[str]:
        with self.means.catalog.read() as db:
            self._ratings, self._last = feedback.to_learn_from(db), feedback.last(db)
        return [
            f"Work out what the ratings teach ({len(self._ratings):,})",
            "Replay each rated answer by what the others teach, and withhold what does harm",
        ]

    def execute(self, allowance: Allowance) -> str:
        cases = {}
        for rating in self._ratings:  # of one user's ratings of the same sources for a question, the last
            with self.means.catalog.read() as db:
                trace = runs.trace(db, rating.run_id, OWNER)
            if trace and isinstance(task := trace[0], Started) and not task.piece:
                case = self._case(rating, task, trace)
                cases[rating.user_name, question_of(trace), *(vote[:2] for vote in case.ballot.votes)] = case
        self._replay = Replay([each for each in cases.values() if each.ballot.votes])
        self._replay.withhold_harm()
        helped, harmed = self._replay.tally()
        return f"In the replay, {helped:,} rated answers went better and {harmed:,} worse."

    def reflect(self, allowance: Allowance) -> str:
        replay, is_harmless = self._replay, self._replay.gain >= 0
        figures = dict(zip(("helped", "harmed"), replay.tally(), strict=True)) | {
            "ratings": len(self._ratings),
            "adjustments": sum(len(each.votes) for each in replay.ballots),
            "withheld": replay.withheld,
        }
        embedder = self.means.pipeline.embedder.name
        with self.means.catalog.write() as db:
            lessons.save(
                db, "adopted" if is_harmless else "rejected", replay.ballots, embedder, self._last, figures
            )
        if not is_harmless:
            return "The lesson would do harm, and is rejected."
        return (
            f"The lesson is adopted. Adjustments: {figures['adjustments']:,}. Withheld: {replay.withheld:,}."
        )

    def _case(self, rating: Rating, task: Started, trace: Sequence[Event]) -> Case:
        question, answer, liking = question_of(trace), last_answer(trace), (rating.rating - 3) / 2
        searches = (each for each in trace if isinstance(each, ToolFinished) and each.tool_name == "search")
        found = [
            (item.uri, item.score if item.why.unlearned is None else item.why.unlearned)
            for item in next((each.evidence for each in searches if task.strategy != "plain"), ())
        ]
        votes = [
            *self._on_places(rating, task, question, answer, liking),
            *self._on_means(task, trace, answer, liking),
        ]
        vector = self.means.pipeline.embedder.embed_query(question)
        ballot = Ballot(rating.id, rating.user_name, vector, tuple(each for each in votes if each.weight))
        return Case(ballot, sorted(found, key=lambda each: -each[1]))

    def _on_places(
        self, rating: Rating, task: Started, question: str, answer: Answer, liking: float
    ) -> Iterator[Vote]:
        """An answer that declined only points to sources, and is not rated for them.

        Praise is narrow: that a passage answered one question says no more than search does of the next.
        Blame that points to nothing better is doubtful: it may be a slip, or be meant for the wording.
        """
        cited = [
            each.uri for each in answer.citations if each.kind == "passage" and answer.status == "answered"
        ]
        cited, preferred = list(dict.fromkeys(cited))[:MOST_CITED], rating.preferred_uri
        is_hinted = rating.comment and rating.rating <= POOR and not preferred
        hinted = self._hinted(rating.comment or "", task, question, cited[:1]) if is_hinted else None
        for at, uri in enumerate(cited):
            if not any(covers(each, uri) for each in filter(None, (preferred, hinted))):
                weight = min(liking, -0.5) if preferred and rating.rating < GOOD else liking
                is_doubtful = weight < 0 and not (preferred or hinted)
                yield Vote("place", uri, weight * (CITED_LATER if at else 1), weight > 0, is_doubtful)
        if preferred:
            yield Vote("place", preferred, PREFERRED)
        elif hinted:
            yield Vote("place", hinted, HINTED, is_narrow=True)

    def _hinted(self, comment: str, task: Started, question: str, cited: Sequence[str]) -> str | None:
        """The best passage that has all that the comment adds, as "see the billing guide" does."""
        if not (added := set(key_terms(comment)) - set(terms(question)) - _OF_ANSWERS):
            return None
        searcher = self.means.searcher(task.user or OWNER, Filters(task.sources))
        found = searcher.search(f"{question} {comment}"[:1000], 3, "hybrid")
        fitting = (item.uri for item in found if added <= set(terms(f"{item.uri}\n{item.in_context}")))
        return next((uri for uri in fitting if uri not in cited), None)

    def _on_means(
        self, task: Started, trace: Sequence[Event], answer: Answer, liking: float
    ) -> Iterator[Vote]:
        decided = [each for each in trace if isinstance(each, Decided)]
        advised = (each.choice for each in decided if each.about == "strategy" and each.reason == BY_RATINGS)
        if not task.plan and task.strategy != "plain":
            yield Vote("strategy", next(advised, task.strategy), liking)
        if answer.model != "none":
            strong = self.means.settings.strong_model
            chosen = [each.choice for each in decided if each.about == "model"]
            yield Vote(
                "model", "strong" if strong and strong in (answer.model, *chosen[-1:]) else "usual", liking
            )
