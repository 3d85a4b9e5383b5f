"""Which labels name a place in the library."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

Segments = tuple[str, ...]

_EXAMPLES = 5  # labels quoted in a warning


@dataclass(frozen=True, slots=True)
class Place:
    """A section, or a document or record that has none, as a hit names it."""

    uri: str
    record_id: str | None

    @property
    def file(self) -> str:
        return self.uri.partition("#")[0]


class Labels:
    """A label is a record's id, a URI, or the last segments of one. With a fragment it names one section."""

    def __init__(self, labels: Iterable[str], *, ids_only: bool = False) -> None:
        self._all = frozenset(labels)
        self._by_last_segment: dict[str, list[tuple[str, Segments, str]]] = defaultdict(list)
        for label in () if ids_only else self._all:
            for segments, fragment in _readings(label):
                if segments:
                    self._by_last_segment[segments[-1]].append((label, segments, fragment))

    def naming(self, place: Place) -> frozenset[str]:
        path, anchor = _segments(place.file), _decoded(place.uri.partition("#")[2])
        by_path = {
            label
            for label, segments, fragment in self._by_last_segment.get(path[-1], ())
            if path[-len(segments) :] == segments and fragment in ("", anchor)
        }
        return frozenset(by_path) | (self._all & {(place.record_id or "").strip()})

    def files_named(self, places: Iterable[Place]) -> dict[str, set[str]]:
        """For each label that names any of these places, the files or pages in which they lie."""
        files: dict[str, set[str]] = defaultdict(set)
        for place in places:
            for label in self.naming(place):
                files[label].add(place.file)
        return dict(files)


def label_for(place: Place, places: Sequence[Place]) -> str:
    """The shortest label that names no other file, so that it still holds where the folder lies elsewhere."""
    candidates = [place.record_id.strip()] if place.record_id else []
    if place.uri.startswith("file:"):
        segments, fragment = place.file.split("/"), place.uri.removeprefix(place.file)
        candidates += ["/".join(segments[-count:]) + fragment for count in range(1, len(segments))]
    files = Labels(candidates).files_named(places)
    return next((label for label in candidates if files.get(label) == {place.file}), place.uri)


def some(labels: Sequence[str]) -> str:
    rest = f" and {len(labels) - _EXAMPLES:,} more" if len(labels) > _EXAMPLES else ""
    return ", ".join(map(repr, labels[:_EXAMPLES])) + rest


def _readings(label: str) -> Iterator[tuple[Segments, str]]:
    """As a part of a URI, and as a plain path, in which `%` and `#` may be characters of a name."""
    path, _, fragment = label.partition("#")
    yield _segments(path), _decoded(fragment)
    for path, fragment in ((label, ""), label.rpartition("#")[::2]):
        yield _segments(path.replace("\\", "/").replace("%", "%25")), _decoded(fragment)


def _segments(path: str) -> Segments:
    return tuple(_decoded(segment) for segment in path.split("/") if segment not in ("", "."))


def _decoded(text: str) -> str:
    return unicodedata.normalize("NFC", unquote(text))
