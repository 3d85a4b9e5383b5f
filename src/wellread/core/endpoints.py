"""Where a model server is and how to sign in to it, by the variables that its own clients read."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from wellread.core.errors import UsageError

_OLLAMA_PORT = 11434
_OPENAI = "https://api.openai.com/v1"
_ANTHROPIC = "https://api.anthropic.com"
_ANTHROPIC_VERSION = "2023-06-01"
_BIND_ADDRESSES = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "[::1]"}
_SHORTEST_SECRET = 4  # to hide a placeholder key such as "x" would only garble a message


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A password, a query and a key are all sent, and none is ever shown."""

    variable: str
    base: SplitResult = field(repr=False)
    if_not_found: str
    """What to do about a 404, with a place for the `{model}`."""
    key_variable: str = ""
    key: str = field(default="", repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        return f"{self.base.scheme}://{self.base.netloc.rpartition('@')[2]}{self.base.path.rstrip('/')}"

    @property
    def is_local(self) -> bool:
        return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", self.base.hostname or ""))

    def url(self, route: str) -> str:
        return self.base._replace(path=self.base.path.rstrip("/") + route, fragment="").geturl()

    def without_secrets(self, text: str) -> str:
        """For what a server says, which may quote the request."""
        password = self.base.password or ""
        for secret in (self.key, password, unquote(password), *dict(parse_qsl(self.base.query)).values()):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return text


def ollama_endpoint() -> Endpoint:
    """`box` means port 11434 and `http://box` port 80. The variable also tells the server where to bind."""
    value = _read("OLLAMA_HOST")
    if "://" in value:
        base = _parse("OLLAMA_HOST", value)
        port = base.port
    else:
        is_bare_ipv6 = re.fullmatch(r"[\da-fA-F]*(:[\da-fA-F]*){2,}", value)
        base = _parse("OLLAMA_HOST", f"http://[{value}]" if is_bare_ipv6 else f"http://{value}")
        port = base.port or _OLLAMA_PORT
    login, at, address = base.netloc.rpartition("@")
    host = _BIND_ADDRESSES.get(base.hostname) or re.sub(r":\d*$", "", address)
    base = base._replace(netloc=f"{login}{at}{host}" + (f":{port}" if port else ""))
    return Endpoint("OLLAMA_HOST", base, "run `ollama pull {model}`, or check OLLAMA_HOST")


def openai_endpoint() -> Endpoint:
    base, key = _address_and_key("OPENAI_BASE_URL", "OPENAI_API_KEY", _OPENAI)
    remedy = "check the model's name, and OPENAI_BASE_URL, which usually ends in /v1"
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return Endpoint("OPENAI_BASE_URL", base, remedy, "OPENAI_API_KEY", key, headers)


def anthropic_endpoint() -> Endpoint:
    """Its routes begin with /v1, which people add to the address from habit."""
    base, key = _address_and_key("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", _ANTHROPIC)
    base = base._replace(path=base.path.rstrip("/").removesuffix("/v1"))
    remedy = "check the model's name, and ANTHROPIC_BASE_URL"
    headers = {"anthropic-version": _ANTHROPIC_VERSION} | ({"x-api-key": key} if key else {})
    return Endpoint("ANTHROPIC_BASE_URL", base, remedy, "ANTHROPIC_API_KEY", key, headers)


def read_key(variable: str) -> str:
    """Empty if it is not set."""
    key = _read(variable)
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{variable} has a character that no key has; copy it again.")
    return key


def _address_and_key(variable: str, key_variable: str, default: str) -> tuple[SplitResult, str]:
    """Only the vendor's own server is known to need a key."""
    value, key = _read(variable), read_key(key_variable)
    if not (value or key):
        raise UsageError(f"{key_variable} is not set; set it, or set {variable} to a compatible server.")
    base = _parse(variable, value or default)
    if not base.hostname:
        raise _malformed(variable)
    return base, key


def _read(variable: str) -> str:
    return os.environ.get(variable, "").strip().strip("\"'")


def _parse(variable: str, url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        # An @ past the host means that a password with a slash in it was taken for the host and path.
        if parts.scheme in ("http", "https") and parts.port != 0 and "@" not in parts.path:
            return parts
    except ValueError:
        pass
    raise _malformed(variable)


def _malformed(variable: str) -> UsageError:
    return UsageError(f"{variable} is not a server's address; write it as http://host:port/path.")
