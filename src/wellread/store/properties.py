"""Values that the catalog keeps about itself, each under a name."""

from sqlalchemy import Connection, delete, insert, select

from wellread.store.schema import properties


def get(db: Connection, name: str) -> str | None:
    value: str | None = db.scalar(select(properties.c.value).where(properties.c.name == name))
    return value


def put(db: Connection, name: str, value: str | None) -> None:
    """`None` forgets it."""
    db.execute(delete(properties).where(properties.c.name == name))
    if value is not None:
        db.execute(insert(properties).values(name=name, value=value))
