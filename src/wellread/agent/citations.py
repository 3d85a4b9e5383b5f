"""The one numbering of a text's citations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wellread.agent.excerpts import Excerpt
from wellread.core.answers import Citation, Pin


class Citations:
    def __init__(self) -> None:
        self._made: list[Citation] = []

    def __iter__(self) -> Iterator[Citation]:
        return iter(self._made)

    def cite(self, quotes: Sequence[Excerpt]) -> tuple[int, ...]:
        """Their numbers. What has been quoted before keeps the number that it has."""
        return tuple(sorted({self._number(run) for run in _adjacent(quotes)}))

    def number_of(self, quote: Excerpt) -> int | None:
        cited = _citation(0, quote)
        return next(
            (each.n for each in self._made if each.uri == cited.uri and cited.quote in each.quote), None
        )

    def _number(self, quote: Excerpt) -> int:
        if known := self.number_of(quote):
            return known
        self._made.append(_citation(len(self._made) + 1, quote))
        return len(self._made)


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
