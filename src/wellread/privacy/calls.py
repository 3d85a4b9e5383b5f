"""A call to a tool that runs elsewhere: placeholders in its arguments, and the values back in its result."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar
from urllib.parse import quote, unquote_plus

from wellread.privacy.finder import Finder, by_pattern, settled, values_in
from wellread.privacy.placeholders import Ledger
from wellread.privacy.recurrences import Recurrences
from wellread.privacy.uris import halves, is_uri, names_in
from wellread.privacy.walking import rewritten, strings_in

T = TypeVar("T")

_IN_URLS = "/?#&=:@;,+"
_LOGIN = re.compile(r"(?<=://).*@")


def call_redacted(
    run: Callable[..., T], arguments: Mapping[str, Any], seen: object, finder: Finder, key: bytes
) -> T:
    """An argument has no sentence around it, so it is also held against its name and what has been `seen`."""
    labelled = [f"{name}: {value}" for name, value in _leaves("", arguments) if not is_uri(value)]
    values = values_in(finder.together([*strings_in(seen), *strings_in(arguments), *labelled]))
    known, ledger = Recurrences(values | names_in(strings_in(arguments), finder)), Ledger(key)

    def redacted(text: str) -> str:
        return ledger.redacted(text, settled([*by_pattern(text), *known.find(text)]))

    def sendable(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: sendable(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [sendable(each) for each in value]
        text = str(value)
        sent = _redacted_url(text, redacted) if is_uri(text) else redacted(text)
        return value if sent == text else sent

    return rewritten(run(**sendable(arguments)), lambda text, _: ledger.restored(text))


def _redacted_url(url: str, redacted: Callable[[str], str]) -> str:
    """The host is who is being told."""
    origin, rest = halves(url)
    origin, plain = _LOGIN.sub(lambda login: redacted(login[0]), origin), unquote_plus(rest)
    sent = redacted(plain)
    return origin + (rest if sent == plain else quote(sent, safe=_IN_URLS))


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for inner, each in value.items():
            yield from _leaves(str(inner), each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _leaves(name, each)
    else:
        yield name, str(value)
