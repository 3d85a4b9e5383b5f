"""A chat model for work that needs no library."""

import secrets

from wellread.core.progress import Observer
from wellread.core.settings import Settings
from wellread.encoders import open_tagger
from wellread.llm import ChatModel, open_chat_model
from wellread.privacy import Privacy


def open_guarded_model(settings: Settings, observer: Observer) -> ChatModel | None:
    """A remote one is sent placeholders for personal data, as a library's is."""
    privacy = Privacy(settings, open_tagger(settings, observer), secrets.token_bytes)
    return privacy.guarded_model(open_chat_model(settings.model, settings, observer))
