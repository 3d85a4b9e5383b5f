"""Shows an answer as it is written, and its sources beneath."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from itertools import groupby

from rich.console import Console
from rich.live import Live
from rich.padding import Padding
from rich.text import Text

from wellread.cli import formatting, output
from wellread.cli.progress import Display
from wellread.core.answers import Answer
from wellread.core.events import Event, Finished, ModelStarted, ToolFinished, ToolStarted, Wrote
from wellread.text.inline import plain

QUOTE_CHARACTERS = 240


def follow(events: Generator[Event, None, None], display: Display) -> None:
    console, text = output.console(), ""
    with closing(events), ExitStack() as writing:
        live = Live(console=console, auto_refresh=False)
        for event in events:
            match event:
                case ToolStarted():
                    display.waiting("Searching")
                case ToolFinished():
                    display.waiting("Reading the best passages")
                case ModelStarted():
                    display.waiting("Writing")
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


def _beneath(answer: Answer, console: Console) -> None:
    for _, group in groupby(answer.citations, key=lambda citation: (citation.uri, citation.heading)):
        citations = list(group)
        console.print()
        numbers = "".join(f"[{citation.n}]" for citation in citations)
        console.print(Text.assemble((numbers, "green"), " ", (formatting.title(citations[0]), "bold")))
        console.print(Text("    ") + formatting.place(citations[0]), soft_wrap=True)
        for citation in citations if answer.usage.model_calls else ():  # otherwise the answer is the quote
            quote = Text(f"“{formatting.clipped(plain(citation.quote), QUOTE_CHARACTERS)}”", "dim italic")
            console.print(Padding(quote, (0, 0, 0, 4), expand=False))
    if unsupported := sum(claim.verdict == "unsupported" for claim in answer.claims):
        output.notice(
            f"\nThe sources do not bear out {unsupported} of these sentences: those with no number."
        )
    if answer.truncated:
        output.notice("The answer was cut short; raise the setting answer_tokens for a longer one.")
    if console.is_terminal:
        model = "quotes" if answer.model == "none" else answer.model.removeprefix("local:")
        console.print(f"\n{output.printable(model)} · {answer.usage.seconds:.1f} s", style="dim")
