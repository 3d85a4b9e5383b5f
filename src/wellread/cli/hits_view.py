"""Search hits as the terminal shows them."""

from collections.abc import Iterator, Sequence

from rich.padding import Padding
from rich.text import Text

from wellread.cli import formatting, output
from wellread.core.answers import Hit, Why
from wellread.text.terms import is_stop_word, words

HIT_CHARACTERS = 360
_STEPS = {"mention": "mentions", "link": "links to", "co-occurrence": "shares the name"}


def show(found: Sequence[Hit], query: str, explain: bool, filtered: bool) -> None:
    console = output.console()
    if not found:
        where = " among the documents that pass the filters" if filtered else ""
        console.print(f"Nothing found{where}. `wellread status` shows what has been read.")
    for rank, hit in enumerate(found, 1):
        console.print(
            Text.assemble(
                (f"{rank}. ", "green"), (formatting.title(hit), "bold"), (f"  {hit.score:.2f}", "dim")
            )
        )
        console.print(Text("   ") + formatting.place(hit), soft_wrap=True)
        for uri in hit.why.duplicates:
            console.print(f"   also in {formatting.short(uri)}", style="dim", soft_wrap=True)
        for line in _reasons(hit.why) if explain else ():
            console.print(Padding(Text(output.printable(line), "magenta"), (0, 0, 0, 3), expand=False))
        text = Text(formatting.clipped(hit.text, HIT_CHARACTERS))
        text.highlight_words([w for w in words(query) if not is_stop_word(w)], "yellow", case_sensitive=False)
        console.print(Padding(text, (0, 0, 1, 3), expand=False))


def _reasons(why: Why) -> Iterator[str]:
    scores = {"keyword": why.keyword, "vector": why.vector, "reranker": why.reranker}
    if given := [f"{stage} {score:.2f}" for stage, score in scores.items() if score is not None]:
        yield " · ".join(given)
    if why.unlearned is not None:
        yield f"moved from {why.unlearned:.2f} by the ratings of similar questions"
    if why.defines:
        yield f"defines “{why.defines}”"
    if why.path:
        yield " → ".join([*(f"“{hop.title}” {_STEPS[hop.kind]} “{hop.name}”" for hop in why.path), "here"])
