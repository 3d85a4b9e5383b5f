"""Logs, metrics and alerts."""

from wellread.core.settings import Settings
from wellread.store.catalog import Catalog


class Monitor:
    def __init__(self, catalog: Catalog, settings: Settings) -> None:
        self._catalog, self._settings = catalog, settings

    def close(self) -> None:
        pass
