"""A random key of the library's own, for hashes that an outsider must not be able to work out."""

import secrets

from sqlalchemy import insert, select

from wellread.store.catalog import Catalog
from wellread.store.schema import properties

_STORED = select(properties.c.value).where(properties.c.name == "secret")


def secret(catalog: Catalog) -> bytes:
    """It is made when first asked for, so do not ask while holding a write transaction."""
    with catalog.read() as db:
        key = db.scalar(_STORED)
    if key is None:
        with catalog.write() as db:
            if (key := db.scalar(_STORED)) is None:
                db.execute(insert(properties).values(name="secret", value=(key := secrets.token_hex(32))))
    return bytes.fromhex(key)
