"""Who and what gets personal data. Where all may, neither the detectors nor the names model is loaded."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from wellread.core.endpoints import Endpoint
from wellread.core.privacy import Redaction
from wellread.core.settings import Settings
from wellread.core.users import User
from wellread.encoders import Embedder, Tagger, is_served
from wellread.encoders.once import once
from wellread.llm import ChatModel
from wellread.privacy.embedding import RedactingEmbedder

if TYPE_CHECKING:
    from wellread.privacy.finder import Finder
    from wellread.privacy.masking import Masker

_RELAYED = re.compile(r"ollama:.*[:-]cloud")  # an Ollama on this machine passes these on to its maker's


@runtime_checkable
class _Served(Protocol):
    @property
    def endpoint(self) -> Endpoint: ...


class Privacy:
    """Threads may share it. `key` gives the secret that placeholders are made with."""

    def __init__(self, settings: Settings, tagger: Tagger | None, key: Callable[[], bytes]) -> None:
        self._settings = settings
        self.finder = once(lambda: _open_finder(tagger))
        self.key = once(key)

    def redacts(self, *, is_local: bool) -> bool:
        """For another program. What runs in this process gets the values whatever the setting."""
        return self._settings.redact == "always" or (self._settings.redact == "auto" and not is_local)

    def redactions(self, texts: Sequence[str]) -> list[Redaction]:
        from wellread.privacy.placeholders import Ledger

        found, ledger = self.finder().each(texts), Ledger(self.key())
        return [Redaction(ledger.redacted(text, found[text]), tuple(found[text])) for text in texts]

    def masker(self, user: User) -> "Masker | None":
        """None for one who may see it all."""
        if self._settings.role_of(user).sees_pii:
            return None
        from wellread.privacy.masking import Masker

        return Masker(self.finder(), self.key())

    def meant(self, spelling: str, stored: Callable[[], Sequence[str]]) -> str:
        """The one of the `stored` URIs that a masker has shown in this way, or else the spelling itself."""
        if "HIDDEN_" not in spelling:
            return spelling
        from wellread.privacy.uris import meant

        return meant(spelling, stored(), self.key())

    def guarded_model(self, model: ChatModel | None) -> ChatModel | None:
        if model is None or not self._redacts_for(model):
            return model
        from wellread.privacy.chat import RedactingModel

        return RedactingModel(model, self.finder(), self.key())

    def guarded_embedder(self, embedder: Embedder) -> Embedder:
        """Its address is looked at only when something is to be sent, as its key is."""

        def redact(texts: Sequence[str]) -> Sequence[str]:
            return [each.text for each in self.redactions(texts)] if self._redacts_for(embedder) else texts

        return RedactingEmbedder(embedder, redact) if is_served(embedder.name) else embedder

    def _redacts_for(self, model: ChatModel | Embedder) -> bool:
        return isinstance(model, _Served) and self.redacts(
            is_local=model.endpoint.is_local and not _RELAYED.fullmatch(model.name)
        )


def _open_finder(tagger: Tagger | None) -> "Finder":
    """It raises if the names model cannot be loaded, so that nothing gets past unread."""
    from wellread.privacy.finder import Finder

    finder = Finder(tagger)
    finder.load()
    return finder
