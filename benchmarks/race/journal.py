"""What has been measured so far, kept so that an interrupted race goes on where it stopped."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

Entry = dict[str, Any]
Results = dict[str, dict[str, dict[str, Entry]]]
"""By contender, then by stage, then by round or question."""


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.results: Results = json.loads(path.read_text()) if path.exists() else {}

    def get(self, name: str, stage: str, item: str = "") -> Entry | None:
        return self.results.get(name, {}).get(stage, {}).get(item)

    def put(self, name: str, stage: str, item: str, entry: Entry) -> None:
        self.results.setdefault(name, {}).setdefault(stage, {})[item] = entry
        self._save()

    def forget(self, names: Collection[str]) -> None:
        self.results = {name: stages for name, stages in self.results.items() if name not in names}
        self._save()

    def _save(self) -> None:
        draft = self._path.with_suffix(".part")
        draft.write_text(json.dumps(self.results))
        draft.replace(self._path)
