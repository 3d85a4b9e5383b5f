"""The library in which each configuration is searched. The user's own is never changed."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from wellread.core.errors import NotFound, SourceError, StorageError, UsageError
from wellread.core.progress import Notice, Observer
from wellread.core.reports import NothingAdded
from wellread.core.settings import Settings
from wellread.evaluate import contents
from wellread.evaluate.plan import Configuration, Plan, Variant
from wellread.evaluate.questions import Question, QuestionSet
from wellread.library import Library
from wellread.store.sqlite import CATALOG_FILE

INDEX_SETTINGS = ("embedder", "passage_tokens", "overlap_tokens", "context_lines")
FOLDER = "eval"  # in the cache


@dataclass(frozen=True, slots=True)
class Part:
    """The questions that are about the same documents."""

    asked: QuestionSet
    variants: list[Variant]
    corpus: Path | None
    """What to index, unless the settings name a library that holds it."""


def parts(asked: QuestionSet, plan: Plan, given: Mapping[str, object]) -> list[Part]:
    if not plan.homes:
        return [Part(asked, plan.variants(given), asked.corpus)]
    by_corpus: dict[str, list[Question]] = defaultdict(list)
    for question in asked.questions:
        by_corpus[asked.corpus.absolute().parent.name if asked.corpus else question.corpus].append(question)
    if unnamed := by_corpus.get(""):
        raise UsageError(f'With --homes each question needs a "corpus", which {unnamed[0].text!r} lacks.')
    for name in by_corpus:
        require_library(Settings(home=plan.homes / name))
    return [
        Part(
            replace(asked, questions=tuple(own)),
            plan.variants({**given, "home": plan.homes / name, "db": ""}),
            None,
        )
        for name, own in by_corpus.items()
    ]


class Libraries(ExitStack):
    """Configurations that index alike share a library. Copies of the user's are deleted on leaving."""

    def __init__(self, corpus: Path | None, observer: Observer) -> None:
        super().__init__()
        self._corpus = corpus
        self._observer = observer
        self._homes: dict[tuple[Path, str], Path] = {}
        self.warnings: list[str] = []

    def open(self, variant: Variant) -> Library:
        return self._open(variant.settings, self._home(variant))

    def open_copy(self, variant: Variant) -> Library:
        """For asking, since a library keeps its answers. No variant can then learn from another's."""
        original = self.located(variant)
        with _writing_in(variant.settings.cache / FOLDER) as folder:
            contents.copy_library(original, copy := self._temporary(folder))
        return self.enter_context(self._open(variant.settings, copy))

    def open_empty(self, variant: Variant) -> Library:
        with _writing_in(variant.settings.cache / FOLDER) as folder:
            return self.enter_context(self._open(variant.settings, self._temporary(folder)))

    def origin(self, variant: Variant) -> str:
        """Where the documents come from, in words that last longer than a temporary copy."""
        return str(self._corpus.absolute() if self._corpus else variant.settings.home)

    def located(self, variant: Variant) -> Settings:
        """Those that open the library in which it is searched."""
        return _moved(variant.settings, self._home(variant))

    def _home(self, variant: Variant) -> Path:
        configuration, settings = variant.configuration, variant.settings
        key = settings.home, _index_name(settings)
        if not self._corpus:
            require_library(settings)
            if configuration.settings.keys().isdisjoint(INDEX_SETTINGS):
                return settings.home
        if key not in self._homes:
            with _writing_in(settings.cache / FOLDER) as folder:
                self._homes[key] = (
                    self._index(self._corpus, settings, folder)
                    if self._corpus
                    else self._reindex_copy(configuration, settings, folder)
                )
        return self._homes[key]

    def _temporary(self, folder: Path) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="copy-", dir=folder)))

    def _open(self, settings: Settings, home: Path) -> Library:
        """A copy keeps the functions that are in files beside the original."""
        functions = [
            str(settings.home / Path(each).expanduser())
            if ".py:" in str(each) and isinstance(each, str)
            else each
            for each in settings.functions
        ]
        given: dict[str, Any] = asdict(replace(_moved(settings, home), functions=())) | {
            "functions": functions
        }
        return Library(on_progress=self._observer, **given)

    def _index(self, corpus: Path, settings: Settings, folder: Path) -> Path:
        """From a copy of the corpus, so that the library serves wherever the folder is moved."""
        with corpus.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        digest.update(_index_name(settings).encode(errors="replace"))
        folder /= digest.hexdigest()[:16]
        copy, home = folder / corpus.name, folder / "library"
        folder.mkdir(exist_ok=True)
        with FileLock(folder / "lock"), self._open(settings, home) as library:
            if not copy.exists():
                self._observer(Notice(f"Indexing {corpus} in {folder}, where later runs will find it."))
                shutil.copyfile(corpus, copy.with_suffix(".part")).replace(copy)
            try:
                failed = library.add(copy).failed
            except NothingAdded as error:
                raise SourceError(f"Cannot read {corpus}: {error}") from None
        if failed:
            self.warnings.append(
                f"Not all of {corpus} was read ({len(failed):,} failed): {failed[0].reason}."
            )
        return home

    def _reindex_copy(self, configuration: Configuration, settings: Settings, folder: Path) -> Path:
        """It is not kept, since `remove` could not erase what it holds."""
        self._observer(Notice(f"Indexing a temporary copy of the library for {configuration.name}."))
        home = self._temporary(folder)
        contents.copy_catalog(settings, home, with_vectors="embedder" not in configuration.settings)
        with self._open(settings, home) as library:
            library.reindex()
        return home


def _moved(settings: Settings, home: Path) -> Settings:
    """A library of our own making is never in the user's database, whatever the environment says."""
    return settings if home == settings.home else replace(settings, home=home, db="")


def require_library(settings: Settings) -> None:
    if not (settings.db or (settings.home / CATALOG_FILE).is_file()):
        raise NotFound(
            f"There is no library in {settings.home}; make one with `wellread add`, or name it with --home."
        )


def _index_name(settings: Settings) -> str:
    writer = [settings.model] if settings.context_lines else []
    return repr([getattr(settings, name) for name in INDEX_SETTINGS] + writer)


@contextmanager
def _writing_in(folder: Path) -> Iterator[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield folder
    except OSError as error:
        raise StorageError(
            f"Cannot make an index in {folder} ({error}); check permissions and free space, "
            "or set WELLREAD_CACHE to another folder."
        ) from None
