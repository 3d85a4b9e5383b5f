"""Shows an answer as it is written, and its sources beneath."""

import re
from collections.abc import Generator
from contextlib import ExitStack, closing
from itertools import groupby

from rich.console import Console
from rich.live import Live
from rich.padding import Padding
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.progress import Display
from wellread.core.answers import NOT_BORNE_OUT, Answer, Citation
from wellread.core.events import Event, Finished, ModelStarted, ToolFinished, ToolStarted, Wrote
from wellread.text.inline import plain
from wellread.text.terms import words

MOST_OVERDUE = 3
DOUBTFUL = 0.5  # the risk from which an answer comes with a warning
_SEARCHING = ("search", "read_section", "neighbours")
_DOING = {
    "rewrite": "Looking for other words",
    "follow_up": "Reading the conversation",
    "summary": "Reading the conversation",
    "critique": "Reviewing the answer",
    "revise": "Writing again",
    "sql": "Writing a query",
    "step": "Choosing a step",
    "plan": "Planning",
    "reflect": "Thinking again",
}


def follow(events: Generator[Event, None, None], display: Display) -> Answer:
    console, text = output.console(), ""
    with closing(events), ExitStack() as writing:
        live = Live(console=console, auto_refresh=False)
        for event in events:
            match event:
                case ToolStarted(name):
                    display.waiting("Searching" if name in _SEARCHING else f"Using {output.printable(name)}")
                case ToolFinished():
                    display.waiting("Reading what was found")
                case ModelStarted(purpose=purpose):
                    display.waiting(_DOING.get(purpose, "Writing"))
                case Wrote(piece):
                    display.clear()
                    if not console.is_terminal:
                        print(output.printable(piece), end="", flush=True)
                        continue
                    if not text:
                        console.print()
                        writing.enter_context(live)
                    text += piece
                    live.update(formatting.markdown(text, headings=False), refresh=True)
                case Finished(answer):
                    writing.close()
                    if not console.is_terminal:
                        console.print()
                    _beneath(answer, console)
    return answer


def show(answer: Answer, display: Display) -> None:
    follow((event for event in (Wrote(answer.text), Finished(answer))), display)


def _beneath(answer: Answer, console: Console) -> None:
    for _, group in groupby(answer.citations, key=lambda citation: (citation.uri, citation.heading)):
        citations = list(group)
        console.print()
        numbers = "".join(f"[{citation.n}]" for citation in citations)
        console.print(Text.assemble((numbers, "green"), " ", (formatting.title(citations[0]), "bold")))
        if citations[0].kind != "tool":
            console.print(Text("    ") + formatting.place(citations[0]), soft_wrap=True)
        for citation in (each for each in citations if not _is_shown(each, answer)):
            console.print(Padding(_quote(citation), (0, 0, 0, 4), expand=False))
    if unsupported := sum(claim.verdict in NOT_BORNE_OUT for claim in answer.claims):
        output.notice(
            f"\nThe sources do not bear out {unsupported} of these sentences: those with no number."
        )
    elif answer.status == "answered" and answer.risk >= DOUBTFUL:
        output.notice("\nThis may not be the answer to your question; read the quotes before you rely on it.")
    if answer.truncated:
        output.notice("The answer was cut short; `wellread trace` says by which limit.")
    for source in answer.overdue[:MOST_OVERDUE]:
        output.notice(
            f"{formatting.short(source.uri)} is overdue: it was last read on "
            f"{source.read_at.astimezone():%Y-%m-%d}. `wellread tend` brings it up to date."
        )
    if console.is_terminal:
        model = "quotes" if answer.model == "none" else answer.model.removeprefix("local:")
        console.print(
            f"\n{output.printable(model)} · {answer.usage.seconds:.1f} s · answer {answer.id[:8]}",
            style="dim",
        )


def _quote(citation: Citation) -> Text:
    """Of a query or a program, it is the code that a reader needs to see, and all of it."""
    if citation.kind in ("rows", "tool") and (
        code := re.match(r"(`{3,})\w+\n(.*?)\n\1\n", citation.quote, re.S)
    ):
        return Text(output.printable(code[2]), "dim")
    return Text(formatting.quote(citation), "dim italic")


def _is_shown(citation: Citation, answer: Answer) -> bool:
    """Whether the answer is the quote."""
    return " ".join(words(plain(citation.quote))) in " ".join(words(answer.text))
