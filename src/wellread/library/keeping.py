"""Keeping a library safe: archives, and checks."""

from pathlib import Path

from wellread import doctor
from wellread.core.arguments import Location, strings
from wellread.core.errors import UsageError
from wellread.core.progress import Notice
from wellread.core.reports import Archived, Check
from wellread.library.holding import Holding
from wellread.llm import forget_step_down
from wellread.store import archive, table_files


class Keeping(Holding):
    def export(self, path: Location) -> Archived:
        """Write all that the library holds to one file, as it stands at one moment. It may be in use."""
        return self._catalog.persist(lambda: archive.export(self._catalog, _file(path), self._observer))

    def import_archive(self, path: Location) -> Archived:
        """Fill an empty library from an archive, wholly or not at all. Nothing is embedded again."""
        return self._catalog.persist(lambda: self._import(_file(path)))

    def doctor(self, *, retry_models: bool = False, rebuild: bool = False) -> list[Check]:
        """Verify the library, rebuild any index that is damaged, and check the installation.

        `rebuild` makes every index anew. `retry_models` forgets any step down to a lesser model.
        """
        if retry_models:
            forget_step_down(self._settings)
        examined = doctor.Patient(self._catalog, self._keywords, self._vectors, self._embedder_mismatch())
        return [*examined.checks(self.status(), rebuild), *doctor.check_installation(self._settings)]

    def _import(self, path: Path) -> Archived:
        contents = archive.restore(self._catalog, path, self._observer)
        self._catalog.database.settle()
        self._keywords.catch_up()
        table_files.catch_up(self._catalog)
        if mismatch := self._embedder_mismatch():
            self._observer(Notice(mismatch))
        else:
            self._vectors.catch_up()
        return contents


def _file(path: Location) -> Path:
    [spelling] = strings("file's name", [path])
    if "://" in spelling:
        raise UsageError("An archive is a file, and this is a URL; a database's goes after --db.")
    return Path(spelling).expanduser().resolve()
