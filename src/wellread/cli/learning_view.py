"""Memories, lessons and skills as the terminal shows them."""

from collections.abc import Iterable, Sequence

from rich.table import Column, Table

from wellread.cli import formatting, output
from wellread.core.learning import Lesson, Memory, Skill
from wellread.core.plans import uses
from wellread.text import writing


def memories(found: Sequence[Memory]) -> None:
    rows = (
        (
            each.id,
            each.kind,
            formatting.when(each.at),
            each.text + f"\n(for “{each.about}”)" * bool(each.about),
        )
        for each in found
    )
    _table(
        ["ID", "Kind", "Told", "Text"],
        rows,
        "Nothing is remembered. Say “Remember that …”, or `wellread memory add`.",
    )


def lessons(found: Sequence[Lesson]) -> None:
    in_force = next((each for each in found if each.status == "adopted"), None)
    rows = (
        (
            *(each.id, "in force" if each is in_force else each.status, formatting.when(each.at)),
            *(each.ratings, each.adjustments, each.withheld, f"{each.helped} better, {each.harmed} worse"),
        )
        for each in found
    )
    headings = ["ID", "Status", "Learnt", "Ratings", "Adjustments", "Withheld", "Replay"]
    _table(
        headings,
        rows,
        "Nothing has been learnt. Rate answers with `wellread feedback`, and run `wellread tend`.",
    )


def skills(found: Sequence[Skill]) -> None:
    rows = (
        (
            each.id,
            each.uses,
            each.question,
            "\n".join(writing.call(s.tool, s.arguments) for s in uses(each.plan.steps)),
        )
        for each in found
    )
    _table(
        ["ID", "Reused", "Question", "Plan"],
        rows,
        "There are no skills. They come from `ask --strategy plan`.",
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]], if_empty: str) -> None:
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(output.printable(str(cell)) for cell in row))
    output.console().print(table if table.rows else if_empty)
