"""The commands for a library's users: their tokens, and their data."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from wellread.cli import output
from wellread.cli.options import AsJson, Db, Home, opened
from wellread.core.errors import UsageError
from wellread.core.users import Token

token = typer.Typer(no_args_is_help=True, help="Make, list and revoke the tokens that the server takes.")
UserName = Annotated[str, typer.Argument(metavar="USER", show_default=False)]


@token.command()
def create(
    user: UserName,
    group: Annotated[
        list[str] | None, typer.Option(metavar="G", help="A group whose documents they see.")
    ] = None,
    admin: Annotated[bool, typer.Option("--admin", help="The same as --role admin.")] = False,
    role: Annotated[
        str | None, typer.Option(metavar="NAME", help="member, guest, admin, or one of your own.")
    ] = None,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Make a token. From the first one on, the server lets nobody in without one."""
    if admin and role not in (None, "admin"):
        raise UsageError("--admin is a role; give it or --role, and not both.")
    with opened(home, db, check_embedder=False) as (library, _):
        made = library.create_token(user, groups=group or (), role=role or ("admin" if admin else "member"))
        has_admin = any(each.user.admin and not each.revoked_at for each in library.tokens())
    output.print_json({"token": made}) if as_json else print(made)
    output.notice("Keep it now: only its hash is stored.", "dim")
    if not has_admin:
        output.notice("Nobody can add sources in the web app until there is a token made with --admin.")


@token.command("list")
def list_tokens(as_json: AsJson = False, home: Home = None, db: Db = None) -> None:
    """List the tokens, with their users, roles and groups."""
    with opened(home, db, check_embedder=False) as (library, _):
        found = library.tokens()
    output.print_json({"tokens": found}) if as_json else _show(found)


@token.command()
def revoke(
    which: Annotated[str, typer.Argument(metavar="ID|TOKEN|USER", show_default=False)],
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Revoke a token, or all of a user's. A running server refuses it from the next request."""
    with opened(home, db, check_embedder=False) as (library, _):
        revoked = library.revoke_token(which)
    output.print_json({"tokens": revoked}) if as_json else _show(revoked)


def erase(
    user: UserName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    as_json: AsJson = False,
    home: Home = None,
    db: Db = None,
) -> None:
    """Erase a user's questions, answers, traces, ratings, memories and tokens, for good."""
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Erase all that {output.printable(user)} has asked and told?", abort=True, err=True)
    with opened(home, db, check_embedder=False) as (library, _):
        erased = library.erase(user)
    counts = ", ".join(f"{name}: {count:,}" for name, count in asdict(erased).items())
    output.print_json(erased) if as_json else output.console().print(f"Erased {counts}.")


def _show(tokens: list[Token]) -> None:
    for each in tokens:
        groups = f", in {', '.join(each.user.groups)}" if each.user.groups else ""
        when = (
            f"revoked {each.revoked_at:%Y-%m-%d}" if each.revoked_at else f"made {each.created_at:%Y-%m-%d}"
        )
        line = f"{each.id}  {each.user.name}  ({each.user.role}{groups})  {when}"
        output.console().print(line, style="dim" if each.revoked_at else "", soft_wrap=True)
    if not tokens:
        output.notice("There is no token yet; `wellread token create USER` makes one.", "dim")
