"""Finds personal data, and keeps it from those who should not have it."""

from wellread.privacy.policy import Privacy

__all__ = ["Privacy"]
