"""Settings: arguments first, then `WELLREAD_*` variables, then `wellread.toml` in the home."""

import difflib
import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

import platformdirs

from wellread.core.errors import UsageError
from wellread.core.tools import McpServer
from wellread.core.users import ROLES, Role, User

Fusion = Literal["score", "rank"]

MEGABYTE = 2**20
SETTINGS_FILE = "wellread.toml"
_MAY_BE_ZERO = {
    *("overlap_tokens", "keep_versions", "max_redirects", "hops"),
    *("corrections", "min_confidence", "sql_repairs", "memory_tokens", "model_queue"),
}
_LISTS = ("tools", "functions", "web_allow", "server_names", "source_folders", "source_hosts")
_SMALLEST_PASSAGE = 32
_MOST_DAYS = 36_500
PAPER = "paper"
"""As a `model`, the pair in Agarwal's "From Retrieval to Reasoning"."""
_PAPER_MODEL, _PAPER_STRONG_MODEL = "ollama:llama3.1:8b", "ollama:deepseek-r1:14b"


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Everything that can be configured. docs/reference.md describes each."""

    home: Path = field(default_factory=lambda: platformdirs.user_data_path("wellread", appauthor=False))
    cache: Path = field(default_factory=lambda: platformdirs.user_cache_path("wellread", appauthor=False))
    db: str | None = field(default=None, repr=False)
    db_seconds: float = 15.0
    cluster: str | None = None
    cluster_seconds: float = 60.0

    model: str = "auto"
    strong_model: str | None = None
    embedder: str = "Xenova/all-MiniLM-L6-v2"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    reader: str = "deepset/tinyroberta-squad2"
    checker: str = "cross-encoder/nli-MiniLM2-L6-H768"
    device: Literal["auto", "cpu"] = "auto"
    threads: int = field(default_factory=_usable_cores)
    context_tokens: int = 4096
    model_seconds: float = 120.0
    prices: dict[str, tuple[float, float]] = field(default_factory=dict)

    max_steps: int = 20
    max_tokens: int = 16_000
    max_seconds: float = 300.0
    tool_seconds: float = 30.0
    min_confidence: float = 0.5
    corrections: int = 1
    critique: Literal["auto", "always", "never"] = "auto"
    history_tokens: int = 300
    memory_tokens: int = 200

    refresh_days: float = 7.0
    upkeep_pages: int = 1000
    upkeep_seconds: float = 600.0

    tools: tuple[str, ...] = ()
    functions: tuple[str | Callable[..., Any], ...] = ()
    mcp_servers: dict[str, McpServer] = field(default_factory=dict)
    sql_rows: int = 50
    sql_seconds: float = 10.0
    sql_repairs: int = 2
    python_seconds: float = 5.0
    python_mb: int = 64
    web_search: str | None = None
    web_allow: tuple[str, ...] = ()

    roles: dict[str, Role] = field(default_factory=dict)
    server_names: tuple[str, ...] = ()
    source_folders: tuple[str, ...] = ()
    source_hosts: tuple[str, ...] = ()
    requests_per_minute: int = 600
    max_request_kb: int = 256
    max_upload_mb: int = 100
    model_queue: int = 8
    model_slots: int | None = None

    redact: Literal["auto", "always", "never"] = "auto"
    names_model: str = "dslim/bert-base-NER"
    history_days: float | None = None
    log: str | None = None
    alert_webhook: str | None = field(default=None, repr=False)

    fusion: Fusion = "score"
    hops: int = 2
    recency_days: float | None = None

    context_lines: bool = False
    passage_tokens: int = 256
    overlap_tokens: int = 32
    evidence_tokens: int = 400
    answer_tokens: int = 256
    keep_versions: int = 3

    ocr: Literal["auto", "never"] = "auto"
    browser: str | None = None
    connections: int = 4

    max_file_mb: int = 256
    max_unpacked_mb: int = 1024
    max_nesting: int = 200
    max_redirects: int = 10
    page_seconds: float = 60.0

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if type(value) in (int, float) and not (
                value > 0 or (value == 0 and setting.name in _MAY_BE_ZERO)
            ):
                least = "0 or more" if setting.name in _MAY_BE_ZERO else "more than 0"
                raise UsageError(f"The setting {setting.name} is {value}; make it {least}.")
        for name, server in self.mcp_servers.items():
            if bool(server.command) == bool(server.url):
                raise UsageError(f"The MCP server {name} needs a command or a url; give it one of the two.")
        if self.min_confidence > 1:
            raise UsageError("The setting min_confidence is a chance; make it from 0 to 1.")
        for name in ("refresh_days", "history_days"):
            if (getattr(self, name) or 0) > _MOST_DAYS:
                raise UsageError(f"The setting {name} is too large; make it {_MOST_DAYS:,} or less.")
        if self.passage_tokens < _SMALLEST_PASSAGE:
            raise UsageError(f"The setting passage_tokens is too small; make it {_SMALLEST_PASSAGE} or more.")

    def role_of(self, user: User) -> Role:
        """One that has since been taken out of the settings counts as the least."""
        return (ROLES | self.roles).get(user.role or "admin", ROLES["guest"])


def load_settings(**given: object) -> Settings:
    """Merge the three places that settings come from. An argument of `None` counts as not given."""
    names = [setting.name for setting in fields(Settings)]
    values: dict[str, object] = {
        name: value for name in names if (value := os.environ.get(f"WELLREAD_{name.upper()}"))
    }
    values |= {name: value for name, value in given.items() if value is not None}
    home = Path(str(values.get("home") or Settings().home)).expanduser().absolute()
    values = _read_file(home / SETTINGS_FILE) | values | {"home": home}
    if values.get("model") == PAPER:
        values = {"strong_model": _PAPER_STRONG_MODEL} | values | {"model": _PAPER_MODEL}
    return checked_settings(values)


def checked_settings(values: dict[str, object]) -> Settings:
    from pydantic import TypeAdapter, ValidationError

    names = [setting.name for setting in fields(Settings)]
    if "cache" in values:
        values["cache"] = Path(str(values["cache"])).expanduser().absolute()
    for name in _LISTS:
        if isinstance(listed := values.get(name), str):
            values[name] = [each.strip() for each in listed.split(",") if each.strip()]

    for name in values.keys() - set(names):
        close = difflib.get_close_matches(name, names, n=1)
        remedy = f"did you mean {close[0]}?" if close else "docs/reference.md lists them all."
        raise UsageError(f"There is no setting named {name!r}; {remedy}")
    try:
        return TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"][0] in ("mcp_servers", "db"):  # their values may be secret
            place = ".".join(map(str, first["loc"]))
            raise UsageError(f"The setting {place} is wrong. {first['msg']}.") from None
        raise UsageError(f"The setting {first['loc'][0]} is {first['input']!r}. {first['msg']}.") from None


def _read_file(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path} ({error}); correct or delete it.") from None
