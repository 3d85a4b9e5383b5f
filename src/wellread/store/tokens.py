"""The tokens that people and programs sign in with. Only a hash of each is kept."""

import hashlib
import secrets
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from wellread.core.clock import now
from wellread.core.users import Token, User
from wellread.store.schema import tokens

PREFIX = "wr_"  # so that a scanner can tell one in a repository

_IS_LIVE = tokens.c.revoked_at.is_(None)
_LIVE = select(tokens).where(tokens.c.digest == bindparam("digest"), _IS_LIVE)
_ANY = select(tokens.c.id).limit(1)


def create(db: Connection, user: User) -> str:
    token = PREFIX + secrets.token_urlsafe(32)
    holder = {"user_name": user.name, "groups": list(user.groups), "role": user.role}
    db.execute(insert(tokens).values(id=id_of(token), digest=_digest(token), created_at=now(), **holder))
    return token


def id_of(token: str) -> str:
    return _digest(token)[:10]


def holder(db: Connection, token: str) -> User | None:
    """None if it is revoked, or was never made here."""
    row = db.execute(_LIVE, {"digest": _digest(token)}).first()
    return _token(row).user if row else None


def are_needed(db: Connection) -> bool:
    """Revoked ones count, or revoking the last would let everybody in."""
    return db.scalar(_ANY) is not None


def listed(db: Connection) -> list[Token]:
    named = select(tokens).where(tokens.c.user_name != "").order_by(tokens.c.created_at)
    return [_token(row) for row in db.execute(named)]


def revoke(db: Connection, which: str) -> list[Token]:
    """By its id, by the token itself, or all of a user's by their name."""
    is_meant = tokens.c.id.in_([which, id_of(which)]) | (tokens.c.user_name == which)
    revoked = update(tokens).where(is_meant, _IS_LIVE).values(revoked_at=now()).returning(tokens)
    return [_token(row) for row in db.execute(revoked)]


def disown(db: Connection, name: str) -> int:
    """Revoke a user's, and forget whose they were."""
    theirs = update(tokens).where(tokens.c.user_name == name)
    return db.execute(theirs.values(user_name="", groups=[], revoked_at=now())).rowcount


def _digest(token: str) -> str:
    """A fast hash will do, since a token is 256 random bits and cannot be guessed from a list."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _token(row: Row[*tuple[Any, ...]]) -> Token:
    user = User(row.user_name, tuple(row.groups), row.role == "admin", row.role)
    return Token(row.id, user, row.created_at, row.revoked_at)
