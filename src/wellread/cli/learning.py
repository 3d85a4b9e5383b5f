"""The commands by which users teach, and see and undo what has been learnt."""

from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened
from wellread.core.errors import UsageError


def feedback(
    answer_id: Annotated[str, typer.Argument(metavar="ANSWER_ID", help="Its start will do.")],
    rating: Annotated[int, typer.Option(min=1, max=5, metavar="1..5", help="5 is best.")],
    comment: Annotated[str, typer.Option(metavar="TEXT", help="What is right, or where to look.")] = "",
    prefer: Annotated[str | None, typer.Option(metavar="URI", help="What it should have cited.")] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Rate an answer."""
    with opened(home, db) as (library, _):
        correction = library.feedback(answer_id, rating=rating, comment=comment, prefer=prefer)
    if as_json:
        output.print_json({"rating": rating, "correction": correction})
        return
    output.console().print("Noted. The next `wellread tend` learns from it.")
    if correction:
        output.console().print(output.printable(f"I will remember your correction: “{correction.text}”"))


def memory(
    action: Annotated[
        str, typer.Argument(metavar="[list | add TEXT | edit ID TEXT | forget ID...]", show_default=False)
    ] = "list",
    words: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """List, add, edit or forget what is remembered of you."""
    from wellread.cli import learning_view

    with opened(home, db) as (library, _):
        match action, words or []:
            case "list", []:
                pass
            case "add", [_, *_] as text:
                library.remember(" ".join(text))
            case "edit", [number, *text] if text:
                library.remember(" ".join(text), replacing=_id(number))
            case "forget", [_, *_] as numbers:
                for each in dict.fromkeys(map(_id, numbers)):
                    library.forget(each)
            case _:
                raise UsageError(
                    "Write `wellread memory`, and then add TEXT, edit ID TEXT, forget ID or nothing."
                )
        found = library.memories()
    output.print_json({"memories": found}) if as_json else learning_view.memories(found)


def lessons(
    roll_back: Annotated[bool, typer.Option("--roll-back", help="Withdraw the lesson in force.")] = False,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """List what has been learnt from ratings, and how it fared in the replay."""
    from wellread.cli import learning_view

    with opened(home, db) as (library, _):
        if roll_back:
            library.roll_back()
        found = library.lessons()
    output.print_json({"lessons": found}) if as_json else learning_view.lessons(found)


def skills(
    forget: Annotated[int | None, typer.Option(metavar="ID", help="Forget this one.")] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """List the plans that worked, and are reused for similar questions."""
    from wellread.cli import learning_view

    with opened(home, db) as (library, _):
        if forget is not None:
            library.forget_skill(forget)
        found = library.skills()
    output.print_json({"skills": found}) if as_json else learning_view.skills(found)


def _id(word: str) -> int:
    if not (word.isascii() and word.isdecimal()):
        raise UsageError(f"{word!r} is not the number of a memory; `wellread memory` lists them.")
    return int(word)


COMMANDS = (feedback, memory, lessons, skills)
