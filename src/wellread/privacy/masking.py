"""What a user who may not see personal data gets in its place."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from wellread.core.events import Event, Finished, Wrote
from wellread.core.privacy import PiiKind, mask, padded_mask, unpadded
from wellread.privacy import uris
from wellread.privacy.finder import Finder, Found, replaced, values_in
from wellread.privacy.recurrences import Recurrences
from wellread.privacy.walking import rewritten, strings_in

T = TypeVar("T")


class Masker:
    """For one request. A value that it has met stays masked, also where nothing would give it away."""

    def __init__(self, finder: Finder, key: bytes) -> None:
        self.finder, self._key = finder, key
        self._known: dict[str, PiiKind] = {}

    @property
    def known(self) -> Recurrences:
        return Recurrences(self._known)

    def kinds_in(self, text: str) -> tuple[PiiKind, ...]:
        return tuple(dict.fromkeys(span.kind for span in self._find([text])[text]))

    def for_the_agent(self, findings: T) -> T:
        """No model can then give a value away, however it is asked. URIs and pins still hold."""
        found = self._find(text for text in strings_in(findings) if not uris.is_uri(text))

        def masked(text: str, field: str) -> str:
            by = padded_mask if field == "markdown" else lambda span: mask(span.kind)
            return replaced(text, found.get(text, ()), lambda _, span: by(span))

        return rewritten(findings, masked)

    def shown(self, value: T) -> T:
        texts = [unpadded(text) for text in strings_in(value)]
        found = self._find(text for text in texts if not uris.is_uri(text))
        known = Recurrences(self._known | uris.names_in(texts, self.finder))

        def masked(text: str, _: str) -> str:
            if uris.is_uri(text := unpadded(text)):
                return uris.hidden(text, known, self._key)
            return replaced(text, found[text], lambda _, span: mask(span.kind))

        return rewritten(value, masked)

    def streamed(self, events: Generator[Event, None, None]) -> Generator[Event, None, None]:
        """The pieces of text still add up to the answer's."""
        written = shown_so_far = ""
        with closing(events):
            for event in events:
                shown = self.shown(event)
                if isinstance(event, Wrote) and isinstance(shown, Wrote):
                    written, shown_so_far = written + event.text, shown_so_far + shown.text
                elif (
                    isinstance(event, Finished)
                    and isinstance(shown, Finished)
                    and event.answer.text == written
                ):
                    shown = Finished(replace(shown.answer, text=shown_so_far))
                yield shown

    def learn(self, values: dict[str, PiiKind]) -> None:
        self._known = self._known | values  # never changed in place, since tools run side by side

    def _find(self, texts: Iterable[str]) -> Found:
        found = self.finder.together(texts, self._known)
        self.learn(values_in(found))
        return found
