"""Shows a text claim by claim, with each verdict and the quotes that decided it."""

from collections import Counter

from rich.table import Table
from rich.text import Text

from wellread.cli import formatting, output
from wellread.core.answers import Citation, Judgement, Verdict

_STYLES: dict[Verdict, str] = {"supported": "green", "unsupported": "yellow", "contradicted": "red"}


def show(judgement: Judgement) -> None:
    console, table = output.console(), Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for claim in judgement.claims:
        text = output.printable(claim.text)
        if claim.verdict == "unchecked":
            table.add_row("", Text(text, "dim"))
        else:
            table.add_row(Text(claim.verdict, _STYLES[claim.verdict]), Text(text))
        for number in claim.citations:
            table.add_row("", _quoted(judgement.citations[number - 1]))
        table.add_row()
    console.print(table)
    console.print(_summary(judgement))


def _quoted(citation: Citation) -> Text:
    return Text.assemble((f"{formatting.quote(citation)}\n", "dim italic"), formatting.place(citation))


def _summary(judgement: Judgement) -> Text:
    counts = Counter(claim.verdict for claim in judgement.claims)
    parts = [Text(f"{counts[name]} {name}", style) for name, style in _STYLES.items() if counts[name]]
    if not parts:
        return Text("The text makes no claims.")
    return Text(", ").join(parts) + Text(f" · risk {judgement.risk:.2f}", "dim")
