"""What an evaluation needs from a catalog, beside search."""

import random
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path

from sqlalchemy import func, select

from wellread import postgres
from wellread.core.answers import Evidence
from wellread.core.settings import Settings
from wellread.core.users import OWNER
from wellread.evaluate.labels import Place
from wellread.store import copying, vectors
from wellread.store.catalog import Catalog
from wellread.store.passages import as_evidence
from wellread.store.schema import documents, passages
from wellread.text.places import section_uri


def places(settings: Settings) -> list[Place]:
    """Everything that a search could find."""
    query = select(documents.c.uri, passages.c.anchor, documents.c.record_id).join(passages).distinct()
    with closing(Catalog.of(settings)) as catalog, catalog.read() as db:
        return [Place(section_uri(uri, anchor), record_id) for uri, anchor, record_id in db.execute(query)]


def sample_passages(settings: Settings, least_characters: int, seed: int) -> Iterator[Evidence]:
    """In random order, except that no document gives a second passage until each has given one."""
    query = (
        select(documents.c.uri, passages.c.id)
        .join(passages)
        .where(func.length(passages.c.text) >= least_characters)
        .order_by(documents.c.uri, passages.c.span_start)
    )
    with closing(Catalog.of(settings)) as catalog:
        by_document: dict[str, list[int]] = defaultdict(list)
        with catalog.read() as db:
            for uri, passage in db.execute(query):
                by_document[uri].append(passage)
        chance = random.Random(seed)
        piles = [chance.sample(pile, len(pile)) for pile in by_document.values()]
        chance.shuffle(piles)
        for turn in zip_longest(*piles):
            for passage in filter(None, turn):
                with catalog.read() as db:
                    found = as_evidence(db, [passage], OWNER)
                yield from found.values()


def copy_library(settings: Settings, to: Path) -> None:
    """The indexes go first, so that they are never ahead of the catalog. What they lack is made again."""
    with suppress(OSError):
        shutil.copytree(settings.home / "indexes", to / "indexes", ignore=shutil.ignore_patterns("shared-*"))
    with suppress(OSError):
        shutil.copy(settings.home / postgres.LOGINS_FILE, to)
    copy_catalog(settings, to, with_vectors=True)


def copy_catalog(settings: Settings, to: Path, *, with_vectors: bool) -> None:
    with closing(Catalog.of(settings)) as catalog:
        copying.snapshot(catalog, to)
    if not with_vectors:
        with closing(Catalog(to)) as catalog, catalog.write() as db:
            vectors.use_embedder(db, "")
            vectors.drop_unused(db)
