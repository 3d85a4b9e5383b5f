"""What to say when something passes a limit."""

from wellread.core.settings import Settings


def too_large(settings: Settings) -> str:
    return f"larger than the limit of {settings.max_file_mb} MB; raise the setting max_file_mb to read it"


def too_slow(settings: Settings) -> str:
    return f"took longer than the limit of {settings.page_seconds:g} s; raise the setting page_seconds"


def too_many_redirects(settings: Settings) -> str:
    return f"redirects in a loop, or more than {settings.max_redirects} times (the setting max_redirects)"


def page_limit_note(limit: int, left: int) -> str:
    return f"Stopped at the limit of {limit} with {left} more in sight; raise --max-pages to read them."
