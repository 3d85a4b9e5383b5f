"""What a team needs: tokens, and each user's own data."""

from collections.abc import Iterable

from wellread.core.arguments import query_text, strings
from wellread.core.errors import NotFound, UsageError
from wellread.core.users import OWNER, ROLES, Erased, Token, User
from wellread.library.parts import Parts
from wellread.store import erasing, tokens

LONGEST_NAME = 200


class Sharing(Parts):
    def create_token(self, name: str, *, groups: str | Iterable[str] = (), role: str = "member") -> str:
        """It cannot be shown again. From now on, the server lets nobody in without one."""
        if role not in (roles := ROLES | self._settings.roles):
            raise UsageError(f"There is no role {role!r}; choose from {', '.join(roles)}.")
        user = User(
            _name("user", name), tuple(_name("group", g) for g in strings("group", groups)), role=role
        )
        if user.name == OWNER.name and role != "admin":
            raise UsageError(
                f"{OWNER.name} is the command line's user; give another name, or make it an admin."
            )
        with self._catalog.write() as db:
            return tokens.create(db, user)

    def tokens(self) -> list[Token]:
        """Oldest first, with those that are revoked."""
        with self._catalog.read() as db:
            return tokens.listed(db)

    def revoke_token(self, which: str) -> list[Token]:
        """By its id, by the token itself, or all of a user's by their name."""
        with self._catalog.write() as db:
            if not (revoked := tokens.revoke(db, query_text(which))):
                raise NotFound("No token in force has that id or user; `wellread token list` shows them.")
        return revoked

    def erase(self, name: str) -> Erased:
        """Erase a user's questions, answers, traces, ratings, memories and tokens, for good."""
        return erasing.erase_user(self._catalog, _name("user", name), with_tokens=True)


def _name(kind: str, given: str) -> str:
    if not ((name := given.strip()) and name.isprintable() and len(name) <= LONGEST_NAME):
        raise UsageError(
            f"{given[:40]!r} is no {kind}'s name; give 1 to {LONGEST_NAME} printable characters."
        )
    return name
