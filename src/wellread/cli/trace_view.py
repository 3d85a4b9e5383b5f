"""A run's events as a timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.formatting import counted
from wellread.core.answers import Answer, Evidence
from wellread.core.events import (
    Decided,
    Drafted,
    Event,
    Finished,
    ModelFinished,
    ModelStarted,
    Outlined,
    Planned,
    Recalled,
    Reviewed,
    Started,
    ToolFinished,
    ToolStarted,
    Understood,
)
from wellread.core.plans import uses
from wellread.text import writing

BEST_RESULTS = 3
LINE_CHARACTERS = 300
_VERDICTS = {"supported": ("✓", "green"), "unsupported": ("?", "yellow"), "contradicted": ("✗", "red")}


@dataclass(frozen=True, slots=True)
class _Entry:
    label: str
    lines: Sequence[RenderableType]
    seconds: float | None = None


def show(events: Sequence[Event]) -> None:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold cyan", no_wrap=True)
    table.add_column(style="dim", justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for entry in _entries(events):
        took = "" if entry.seconds is None else f"{entry.seconds:.2f} s"
        table.add_row(output.printable(entry.label), took, Group(*entry.lines))
    output.console().print(table)


def _entries(events: Sequence[Event]) -> Iterator[_Entry]:
    for at, event in enumerate(events):
        match event:
            case Started():
                yield _question(event)
            case Understood():
                yield from _understood(event, events[0])
            case Planned():
                yield _plan(event)
            case ToolStarted():
                yield _tool(event, _ending(events[at + 1 :], ToolStarted, ToolFinished))
            case ModelStarted() if not _ending(events[at + 1 :], ModelStarted, ModelFinished):
                yield _Entry(event.purpose.replace("_", "-"), [_line(event.model), _cut_short()])
            case ModelFinished():
                yield _model(event)
            case Finished(answer):
                yield _Entry("result", list(_result(answer)), answer.usage.seconds)
            case _:
                yield from _remarks(event)
    if not isinstance(events[-1], Finished):
        yield _Entry("result", [_line("None: the run failed, was stopped, or is still going.", "yellow")])


def _remarks(event: Event) -> Iterator[_Entry]:
    match event:
        case Decided(about, choice, reason):
            yield _Entry(about, [_line(choice) + _line(f"— {reason}", "dim", " ")])
        case Recalled(answers, background):
            yield _Entry("memory", [_line(each.text) for each in (*answers, *background)])
        case Reviewed(name, _, approved, by):
            yield _Entry("approval", [_line(f"{by} {'approved' if approved else 'denied'} {name}", "bold")])
        case Outlined(title, headings):
            yield _Entry("outline", [_line(title, "bold"), *map(_line, headings)])
        case Drafted(heading, written, lost):
            yield _Entry(
                "drafted", [_line(heading) + _line(f"— {lost} of {written} sentences lost", "dim", " ")]
            )


def _ending(later: Sequence[Event], start: type[Event], end: type[Event]) -> Event | None:
    """A call that was cut short has none, though the run may have been resumed with another."""
    following = next((event for event in later if isinstance(event, (start, end))), None)
    return following if isinstance(following, end) else None


def _question(task: Started) -> _Entry:
    facts = [
        f"answer {task.id} · {task.strategy}{', brief' * task.brief}",
        f"session {task.session}",
        *([f"tools {', '.join(task.tools)}"] if task.tools else []),
        *(f"from {formatting.short(uri)}" for uri in task.sources),
    ]
    return _Entry("question", [_line(task.question, "bold"), *(_line(fact, "dim") for fact in facts)])


def _understood(event: Understood, task: Event) -> Iterator[_Entry]:
    if event.summary:
        yield _Entry(
            "history", [_line(event.summary), _line(f"of {counted(event.summarised, 'turn')}", "dim")]
        )
    is_same = isinstance(task, Started) and task.question == event.question
    yield _Entry("taken as", [_line("it stands", "dim") if is_same else _line(event.question, "bold")])


def _plan(event: Planned) -> _Entry:
    calls = [
        _line(writing.call(each.tool, each.arguments))
        for each in uses(event.plan.steps if event.plan else ())
    ]
    calls += [_line(f"from skill {event.skill}, with no planning call", "dim")] * (event.skill is not None)
    return _Entry("steps", [*calls, *(_line(f"not valid: {fault}", "red") for fault in event.faults)])


def _tool(call: ToolStarted, result: Event | None) -> _Entry:
    lines: list[RenderableType] = [_line(writing.call(call.tool_name, call.arguments))]
    if not isinstance(result, ToolFinished):
        return _Entry("tool", [*lines, _cut_short()])
    lines += [_found(rank, item) for rank, item in enumerate(result.evidence[:BEST_RESULTS], 1)]
    if result.error:
        lines.append(_line(f"failed: {result.error}", "red"))
    elif not result.evidence:
        lines.append(_line("nothing found", "yellow"))
    elif len(result.evidence) > BEST_RESULTS:
        lines.append(_line(f"and {len(result.evidence) - BEST_RESULTS} more", "dim"))
    if result.unknown_names:
        lines.append(_line(f"nowhere in the library: {', '.join(result.unknown_names)}", "yellow"))
    return _Entry("tool", lines, result.latency_ms / 1000)


def _found(rank: int, item: Evidence) -> Table:
    if item.kind in ("rows", "tool"):
        return _marked("=", "green", _line(item.text))
    hit = item.as_hit()
    score = f"score {item.score:.2f}" if item.relevance is None else f"relevance {item.relevance:.1f}"
    title = _line(formatting.title(hit)) + _line(score, "dim", "  ")
    return _marked(f"{rank}.", "green", title + "\n" + formatting.place(hit))


def _model(call: ModelFinished) -> _Entry:
    spent = _tokens(call.prompt_tokens, call.completion_tokens, call.cost)
    lines = [_line(call.model) + _line(f"· {spent}", "dim", " ")]
    if call.reply:
        lines.append(_line(f"“{formatting.clipped(call.reply, LINE_CHARACTERS - 10)}”", "italic"))
    lines += [_line(f"dropped: {sentence}", "yellow") for sentence in call.dropped]
    if call.error:
        lines.append(_line(f"failed: {call.error}", "red"))
    return _Entry(call.purpose.replace("_", "-"), lines, call.latency_ms / 1000)


def _result(answer: Answer) -> Iterator[RenderableType]:
    usage = answer.usage
    facts = [answer.status + ", cut short" * answer.truncated, f"risk {answer.risk:.2f}"]
    facts.append(counted(usage.model_calls, "model call"))
    if usage.model_calls:
        facts.append(_tokens(usage.prompt_tokens, usage.completion_tokens, usage.cost))
    yield _line(" · ".join(facts), "bold")
    for claim in answer.claims:
        mark, colour = _VERDICTS.get(claim.verdict, ("·", "dim"))
        note = "".join(f"[{n}]" for n in claim.citations) if claim.verdict == "supported" else claim.verdict
        yield _marked(mark, colour, _line(claim.text) + _line(note, colour, " "))
    if not answer.claims:
        yield _line(answer.text)
    for uri, citations in groupby(answer.citations, key=lambda citation: citation.uri):
        numbers = "".join(f"[{citation.n}]" for citation in citations)
        yield _marked(numbers, "green", _line(formatting.short(uri), "cyan"))


def _tokens(read: int, written: int, cost: float | None) -> str:
    return f"{read:,} tokens in, {written:,} out" + ("" if cost is None else f" · cost {cost:.6f}")


def _marked(mark: str, colour: str, text: Text) -> Table:
    """Long text wraps beside its mark, not beneath it."""
    row = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    row.add_row(Text(mark, colour), text)
    return row


def _cut_short() -> Text:
    return _line("did not finish", "yellow")


def _line(text: str, style: str = "", before: str = "") -> Text:
    return Text.assemble(before, (formatting.clipped(text, LINE_CHARACTERS), style))
