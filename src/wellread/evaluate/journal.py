"""The file of results, a line for each as it comes: to be read, and to carry on from."""

import json
from collections.abc import Mapping
from pathlib import Path

from wellread.core.errors import StorageError, UsageError

_START = b'{"key": "'


class Journal:
    """Lines are only ever added. Without a path, they last as long as it does."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._rows: dict[str, object] = {}
        if path is None:
            return
        self._append(b"")  # now, not after the first slow answer
        content = path.read_bytes()
        lines = [line for line in content.splitlines() if line.strip()]
        if not all(line.startswith(_START) or _START.startswith(line) for line in lines):
            raise UsageError(f"{path} holds something other than results; name a new file with -o.")
        for line in lines:
            try:
                row = json.loads(line)
            except ValueError:  # cut short when a run was killed
                continue
            self._rows[row["key"]] = row
        if content and not content.endswith(b"\n"):
            self._append(b"\n")

    def recall(self, key: str) -> object | None:
        return self._rows.get(key)

    def record(self, key: str, row: Mapping[str, object]) -> None:
        self._rows[key] = row
        line = json.dumps({"key": key, **row}, ensure_ascii=False)
        self._append(line.encode(errors="replace") + b"\n")

    def _append(self, content: bytes) -> None:
        try:
            if self._path:
                with self._path.open("ab") as file:
                    file.write(content)
        except OSError as error:
            raise StorageError(
                f"Cannot write {self._path} ({error.strerror}); check its folder, or name another with -o."
            ) from None
