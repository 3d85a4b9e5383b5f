"""A random key of the library's own, for hashes that an outsider must not be able to work out."""

import secrets

from wellread.store import properties
from wellread.store.catalog import Catalog

_NAME = "secret"


def secret(catalog: Catalog) -> bytes:
    """It is made when first asked for, so do not ask while holding a write transaction."""
    with catalog.read() as db:
        key = properties.get(db, _NAME)
    if key is None:
        with catalog.write() as db:
            if (key := properties.get(db, _NAME)) is None:
                properties.put(db, _NAME, key := secrets.token_hex(32))
    return bytes.fromhex(key)
