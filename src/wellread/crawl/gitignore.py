"""Nested .gitignore files, applied as git applies them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wellread.crawl.patterns import Glob, compile_glob, last_word


@dataclass(frozen=True, slots=True)
class Ignores:
    """The ignore files in force in one folder, innermost first, each with the folder that it governs."""

    files: tuple[tuple[str, list[Glob]], ...] = ()

    @classmethod
    def above(cls, folder: Path) -> "Ignores":
        """What the enclosing repository ignores, less any file that would hide the folder itself."""
        lineage = [folder, *folder.parents]
        top = next((parent for parent in lineage if os.path.lexists(parent / ".git")), None)
        if top is None:
            return cls()
        lineage = lineage[: lineage.index(top) + 1]
        ignores = cls()._with(top, top / ".git" / "info" / "exclude")
        for parent in reversed(lineage[1:]):
            ignores = ignores.entering(parent)
        if not any(ignores.hides(parent, is_folder=True) for parent in lineage[:-1]):
            return ignores
        return cls(tuple(file for file in ignores.files if not cls((file,))._hides_any(lineage[:-1])))

    def entering(self, folder: Path) -> "Ignores":
        return self._with(folder, folder / ".gitignore")

    def hides(self, path: Path, *, is_folder: bool) -> bool:
        spelled = path.as_posix() + ("/" if is_folder else "")
        for prefix, globs in self.files:
            if spelled.startswith(prefix) and spelled != prefix:
                verdict = last_word(globs, spelled[len(prefix) :])
                if verdict is not None:
                    return verdict
        return False

    def _hides_any(self, folders: list[Path]) -> bool:
        return any(self.hides(folder, is_folder=True) for folder in folders)

    def _with(self, folder: Path, file: Path) -> "Ignores":
        globs = _read(file)
        return Ignores(((folder.as_posix().rstrip("/") + "/", globs), *self.files)) if globs else self


def _read(file: Path) -> list[Glob]:
    """Like git, this passes over an unreadable file and a malformed line."""
    try:
        content = file.read_bytes() if file.is_file() else b""
    except OSError:
        return []
    globs = []
    for line in content.decode("utf-8-sig", "surrogateescape").splitlines():
        with suppress(ValueError, re.error):
            globs.append(compile_glob(line))
    return [glob for glob in globs if glob]
