"""Lets go of what a source no longer has."""

from collections.abc import Collection, Sequence

from wellread.core.errors import SourceError
from wellread.crawl.spelling import local_path
from wellread.store import resources
from wellread.store.batches import batches
from wellread.store.catalog import Catalog
from wellread.store.sources import Source

RESOURCES_PER_COMMIT = 50
COLLAPSE = 5  # a site that seems to have lost this many pages for each one left is likelier down than gutted


def drop_unseen(catalog: Catalog, source: Source, present: Collection[str], is_wary: bool) -> int:
    """After a complete reading. Returns how many documents went."""
    with catalog.read() as db:
        unseen = resources.resources_except(db, source.id, present)
    # What was kept for a gap lies beyond the source's limits, where a reading does not go.
    gone = [each.id for each in unseen if not (each.fills_gap and _may_be_there(each.uri))]
    if is_wary and source.kind == "site" and len(gone) >= COLLAPSE * len(present):
        raise SourceError(
            f"{source.uri} seems to have lost {len(gone):,} of its pages and may be down, so none was "
            "removed; if they are really gone, add it again."
        )
    return drop(catalog, gone)


def drop(catalog: Catalog, resource_ids: Sequence[int]) -> int:
    removed = 0
    for batch in batches(resource_ids, RESOURCES_PER_COMMIT):
        with catalog.write() as db:
            removed += resources.drop_resources(db, batch)
    return removed


def _may_be_there(uri: str) -> bool:
    return not uri.startswith("file:") or local_path(uri).exists()
