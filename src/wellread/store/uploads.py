"""Sources that were uploaded. Each is known by its place in a home, whichever home that was."""

import re
from pathlib import Path

from sqlalchemy import Connection, func, literal, select, update

from wellread.core.clock import now
from wellread.store import changes
from wellread.store.schema import documents, holdings, resources, sources

FOLDER = "uploads"
_PLACE = re.compile(rf"file:.*/({FOLDER}/(?:everyone|[0-9a-f]{{12}})/[^/]+)")


def place_of(uri: str) -> str | None:
    """As the URI spells it. None if it is no upload."""
    return found[1] if (found := _PLACE.fullmatch(uri)) else None


def every(db: Connection) -> dict[str, str]:
    """Their URIs, by their places."""
    uris = db.scalars(select(sources.c.uri).where(sources.c.kind == "file").order_by(sources.c.id))
    return {place: uri for uri in uris if (place := place_of(uri))}


def bring_home(db: Connection, uri: str, home: Path) -> None:
    """Give one the URI that it would have in this home, so that the next of its name takes its place."""
    new = f"{(home / FOLDER).resolve().as_uri()}{(place_of(uri) or '').removeprefix(FOLDER)}"
    if db.scalar(select(sources.c.id).where(sources.c.uri == new)):
        return
    source_id = db.scalar(update(sources).where(sources.c.uri == uri).values(uri=new).returning(sources.c.id))
    db.execute(update(resources).where(resources.c.source_id == source_id).values(uri=new))
    held = documents.c.id.in_(select(holdings.c.document_id).where(holdings.c.source_id == source_id))
    renamed = update(documents).where(held, func.substr(documents.c.uri, 1, len(uri)) == uri)
    renamed = renamed.values(uri=literal(new).concat(func.substr(documents.c.uri, len(uri) + 1)))
    changes.log(db, "stored", db.scalars(renamed.returning(documents.c.id)).all())


def confirm(db: Connection, source_id: int) -> int:
    """Note that it is as it was. Returns how many documents it holds."""
    db.execute(update(resources).where(resources.c.source_id == source_id).values(checked_at=now()))
    held = select(func.count()).where(holdings.c.source_id == source_id, holdings.c.resource_id.is_not(None))
    return db.execute(held).scalar_one()
