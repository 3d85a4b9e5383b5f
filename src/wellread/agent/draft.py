"""An answer in the making: its text, its claims, and the one numbering of their citations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellread.agent.excerpts import Excerpt
from wellread.agent.scratchpad import Scratchpad
from wellread.core.answers import Answer, AnswerStatus, Citation, Claim, Pin, Verdict
from wellread.core.events import Finished, Wrote


class Draft:
    def __init__(self, notes: Scratchpad, truncated: bool) -> None:
        self.notes = notes
        self.truncated = truncated
        self.model = "none"
        self.claims: list[Claim] = []
        self._text = ""
        self._risk = 0.0
        self._citations: list[Citation] = []
        self._after_block = False

    def claim(
        self, text: str, quotes: Sequence[Excerpt], verdict: Verdict, risk: float = 0.0, gap: str = "\n\n"
    ) -> Wrote:
        numbers = tuple(sorted({self._cite(run) for run in _adjacent(quotes)}))
        self.claims.append(Claim(text, numbers, verdict))
        self._risk = max(self._risk, risk)
        is_block = "\n" in text and text.rstrip().endswith(("```", "~~~", "|"))
        marks = "".join(f"[{number}]" for number in numbers)
        if marks:
            text += f"\n\n{marks}" if is_block else f" {marks}"
        apart, self._after_block = is_block or self._after_block, is_block
        return self.say(text, "\n\n" if apart else gap or " ")

    def say(self, text: str, gap: str = "\n\n") -> Wrote:
        """Text that claims nothing."""
        text = gap + text if self._text else text
        self._text += text
        return Wrote(text)

    def finish(self, status: AnswerStatus) -> Finished:
        task = self.notes.task
        answer = Answer(
            id=task.id,
            session=task.session,
            status=status,
            text=self._text,
            claims=tuple(self.claims),
            citations=tuple(self._citations),
            risk=round(self._risk, 3),
            truncated=self.truncated,
            model=self.model,
            steps=self.notes.steps(),
            usage=self.notes.usage(),
        )
        return Finished(answer)

    def _cite(self, quote: Excerpt) -> int:
        citation = _citation(len(self._citations) + 1, quote)
        for known in self._citations:
            if known.uri == citation.uri and citation.quote in known.quote:
                return known.n
        self._citations.append(citation)
        return citation.n


def _adjacent(quotes: Sequence[Excerpt]) -> Iterator[Excerpt]:
    """Excerpts that stand together in the source make one quote."""
    for evidence in {id(quote.evidence): quote.evidence for quote in quotes}.values():
        first, *rest = sorted(
            (quote for quote in quotes if quote.evidence is evidence), key=lambda q: q.start
        )
        for quote in rest:
            if quote.follows(first):
                first = replace(first, end=quote.end)
            else:
                yield first
                first = quote
        yield first


def _citation(n: int, quote: Excerpt) -> Citation:
    evidence, pin, lines = quote.evidence, quote.evidence.pin, quote.evidence.lines
    start, end = max(quote.start, evidence.lead), quote.end  # the lead is repeated from elsewhere
    if pin:
        pin = Pin(pin.version, pin.start + start - evidence.lead, pin.start + end - evidence.lead)
    if lines:
        first = lines[0] + evidence.markdown.count("\n", evidence.lead, start)
        lines = (first, first + evidence.markdown.count("\n", start, end))
    return Citation(
        n=n,
        kind=evidence.kind,
        uri=evidence.uri,
        record_id=evidence.record_id,
        title=evidence.title,
        heading=evidence.heading,
        quote=evidence.markdown[start:end],
        fetched_at=evidence.fetched_at,
        page=evidence.page,
        lines=lines,
        pin=pin,
    )
