"""Personal data."""

from wellread.core.errors import UsageError
from wellread.core.privacy import Redaction
from wellread.library.parts import Parts


class Private(Parts):
    def redact(self, text: str) -> Redaction:
        """The text as it would be sent to a remote model, and where its personal data was."""
        if not isinstance(text, str):
            raise UsageError(f"The text is of type {type(text).__name__}; give a string.")
        return self._privacy.redactions([text])[0]
