"""Which search engine the setting `web_search` names, where it is, and how to sign in to it."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from wellread.core.endpoints import Endpoint, read_key
from wellread.core.errors import UsageError

_VENDORS = {
    "brave": "https://api.search.brave.com/res/v1/web/search",
    "tavily": "https://api.tavily.com/search",
}


@dataclass(frozen=True, slots=True)
class Engine:
    name: str
    endpoint: Endpoint


def engine_from(setting: str) -> Engine:
    """No error quotes the setting, which may hold a password."""
    name, _, url = setting.strip().partition(":")
    name = name.lower()
    if name in ("http", "https"):
        name, url = "searxng", setting
    if name == "searxng":
        base = _parse(url)
        base = base._replace(path=base.path.rstrip("/").removesuffix("/search") + "/search")
        return Engine(name, Endpoint("web_search", base, "", headers=_login(base)))
    if name in _VENDORS:
        return Engine(name, _vendor(name, url))
    raise _malformed()


def _vendor(name: str, url: str) -> Endpoint:
    """A gateway may add the key itself, so only the vendor's own server is known to need one."""
    variable = f"{name.upper()}_API_KEY"
    base, key = _parse(url or _VENDORS[name]), read_key(variable)
    if not base.path.strip("/"):
        base = base._replace(path=urlsplit(_VENDORS[name]).path)
    if not (key or url):
        raise UsageError(f"The setting web_search is {name}, but {variable} is not set; set it to your key.")
    signed = {"X-Subscription-Token": key} if name == "brave" else {"Authorization": f"Bearer {key}"}
    return Endpoint("web_search", base, "", variable, key, _login(base) | (signed if key else {}))


def _parse(url: str) -> SplitResult:
    with suppress(ValueError):
        base = urlsplit(url.strip())
        # An @ past the host means that a password with / ? or # in it was taken for the host.
        is_whole = "@" not in base.path + base.query + base.fragment
        if base.scheme in ("http", "https") and base.hostname and base.port != 0 and is_whole:
            return base
    raise _malformed()


def _login(base: SplitResult) -> dict[str, str]:
    if base.username is None:
        return {}
    login = unquote(f"{base.username}:{base.password or ''}").encode(errors="surrogateescape")
    return {"Authorization": f"Basic {base64.b64encode(login).decode()}"}


def _malformed() -> UsageError:
    return UsageError(
        "The setting web_search is malformed; write searxng:http://host:port, brave or tavily "
        "(brave:URL or tavily:URL for a gateway)."
    )
