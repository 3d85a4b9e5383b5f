"""Takes a piece from its topic to its text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from wellread.agent.consulting import Steps
from wellread.agent.declining import never_mentioned
from wellread.agent.pieces import outlining
from wellread.agent.pieces.choosing import Candidate, choose
from wellread.agent.pieces.commission import Commission
from wellread.agent.pieces.drafting import Brief, Drafter
from wellread.agent.pieces.lines import Line, arranged, quoted
from wellread.agent.pieces.material import PART_WORDS, count_words
from wellread.agent.pieces.outlining import Outline, Section
from wellread.agent.pieces.repeats import Said
from wellread.agent.pieces.researching import Researcher
from wellread.agent.pieces.revising import Reviser
from wellread.agent.pieces.topics import understand
from wellread.agent.pieces.typesetting import typeset
from wellread.core.events import Drafted, Event, ModelFinished, Outlined
from wellread.core.pieces import Piece, PieceKind
from wellread.search.searcher import Searcher

NOTES_PER_WORD: dict[PieceKind, float] = {"tutorial": 1.0, "blog": 1.0, "report": 1.0, "summary": 2.0}
LONG_ENOUGH = 0.9  # of the words asked for
LEEWAY = 1.2  # times its share, that a part may run to
USABLE = 0.3  # of its share, below which a model's words give way to the source's
FEWEST_PAGES = 4  # to read


def parts_for(piece: Piece) -> int:
    """About how many it will take."""
    return max(2, round(piece.words * NOTES_PER_WORD[piece.kind] / PART_WORDS))


@dataclass
class Author:
    commission: Commission
    researcher: Researcher
    drafter: Drafter
    searcher: Searcher
    _written: dict[str, list[Line]] = field(default_factory=dict)
    _said: Said = field(default_factory=Said)

    def write(self) -> Iterator[Event]:
        piece, text = self.commission.piece, self.commission.topic
        topic = understand(text, (yield from self.researcher.search(text)).evidence, self.searcher)
        survey = yield from self.researcher.survey(topic, piece.kind, max(FEWEST_PAGES, parts_for(piece)))
        candidates = choose(survey, topic, piece.kind, parts_for(piece), self.searcher)
        outline = (yield from self._drafted(candidates)) if candidates else Outline("", ())
        draft = self.commission.draft
        if sections := {
            each.heading: its for each in outline.sections if (its := self._written[each.heading])
        }:
            calls = (each for each in reversed(draft.notes.events) if isinstance(each, ModelFinished))
            draft.model = next((each.model for each in calls if not each.error), draft.model)
            yield from typeset(outline.title, sections, draft)
            yield draft.finish("answered")
        else:
            yield draft.say(f"I don't know enough to write about this. {self._why(survey.unknown_names)}")
            yield draft.finish("unknown")

    def _drafted(self, candidates: Sequence[Candidate]) -> Steps[Outline]:
        """While the piece falls short, it gets another section."""
        piece, models = self.commission.piece, self.commission.models
        yield from models.escalate("a piece is written by the strong model")
        outline = outlining.by_rule(
            self.commission.topic, candidates, piece.words * NOTES_PER_WORD[piece.kind]
        )
        if not models.is_small:
            outline = yield from outlining.by_model(outline, candidates, self.commission)
        share = min(1, piece.words / sum(each.words for each in outline.parts))
        for _ in range(2 * parts_for(piece)):
            yield Outlined(outline.title, tuple(each.heading for each in outline.sections))
            for section in (each for each in outline.sections if each.heading not in self._written):
                yield from self._section(section, share)
            if self._words >= LONG_ENOUGH * piece.words or not (
                wider := outlining.widened(outline, candidates)
            ):
                break
            outline = wider
        return replace(
            outline, sections=tuple(each for each in outline.sections if each.heading in self._written)
        )

    def _section(self, section: Section, share: float) -> Iterator[Event]:
        critique, models = self.searcher.settings.critique, self.commission.models
        reviser = Reviser(self.drafter, critique == "always" or (critique == "auto" and models.is_strong))
        has_code = self.commission.piece.kind != "summary"
        self._written[section.heading], written, lost = [], 0, 0
        for part in section.parts:
            if not (sound := arranged(quoted(part), part, self._said, math.inf, has_code=has_code)):
                continue
            notes = tuple(replace(each.cited[0], text=each.text) for each in sound)
            brief = Brief(section.heading, part, notes, max(1, round(share * _prose_words(sound))))
            attempt = yield from reviser.written(brief)
            lines = arranged(attempt.lines, part, self._said, LEEWAY * brief.words, has_code=has_code)
            if _prose_words(lines) < USABLE * brief.words:
                lines = arranged(quoted(part), part, self._said, brief.words, has_code=has_code)
            self._written[section.heading] += [replace(each, gap="\n\n") for each in lines[:1]] + lines[1:]
            self._said = self._said.and_also(each.text for each in lines)
            written, lost = written + attempt.written, lost + len(attempt.lost)
        yield Drafted(section.heading, written, lost)

    @property
    def _words(self) -> int:
        return sum(map(_prose_words, self._written.values()))

    def _why(self, unknown_names: Sequence[str]) -> str:
        if self.commission.draft.truncated:
            return "I had to stop before I had found anything."
        if not self.commission.draft.notes.evidence:
            return "The library has nothing to search yet; add a source first."
        return never_mentioned(unknown_names) if unknown_names else "I found nothing that covers it."


def _prose_words(lines: Sequence[Line]) -> int:
    return sum(count_words(each.text) for each in lines if not each.is_code)
