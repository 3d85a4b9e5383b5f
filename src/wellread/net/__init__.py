"""HTTP requests that are paced, retried, and limited in size and time."""

from wellread.net.client import AGENT, USER_AGENT, Http
from wellread.net.errors import Dropped, NetError, TooLarge, TooSlow
from wellread.net.pacing import ATTEMPTS, PATIENT_ATTEMPTS, backoff, retry_after
from wellread.net.replies import Reply, http_date

__all__ = [
    "AGENT",
    "ATTEMPTS",
    "PATIENT_ATTEMPTS",
    "USER_AGENT",
    "Dropped",
    "Http",
    "NetError",
    "Reply",
    "TooLarge",
    "TooSlow",
    "backoff",
    "http_date",
    "retry_after",
]
