"""What a `--model` value means."""

from dataclasses import dataclass

from wellread.core.errors import UsageError
from wellread.core.settings import PAPER
from wellread.hub import is_hub_id, local_path

AUTO, NONE = "auto", "none"
_APIS = ("ollama", "openai", "anthropic")


@dataclass(frozen=True, slots=True)
class LocalSpec:
    """A model that runs in this process."""

    location: str
    """A hub id, a folder or a GGUF file."""
    file: str | None = None
    """Which of a repository's GGUF files: its name, or a part of it such as `Q4_K_M`."""

    def __str__(self) -> str:
        return f"local:{self.location}:{self.file}" if self.file else f"local:{self.location}"


@dataclass(frozen=True, slots=True)
class ServedSpec:
    """A model on a server."""

    api: str
    model: str

    def __str__(self) -> str:
        return f"{self.api}:{self.model}"


def check_model_spec(spec: str) -> None:
    """Raise `UsageError` if `spec` is malformed or names a missing path. Touches no network."""
    if spec not in (AUTO, NONE, PAPER) and not parse_served(spec):
        parse_local(spec)


def parse_served(spec: str) -> ServedSpec | None:
    api, _, model = spec.partition(":")
    if api not in _APIS:
        return None
    if not (model.strip() and model.isprintable()):
        raise UsageError(f"{spec!r} names no model; write it as {api}:<name>.")
    return ServedSpec(api, model.strip())


def parse_local(spec: str) -> LocalSpec:
    kind, _, target = spec.partition(":")
    if kind != "local" or not target:
        hint = (
            f" (did you mean local:{spec}?)" if (is_hub_id(spec) and "/" in spec) or local_path(spec) else ""
        )
        raise UsageError(
            f"There is no model {spec!r}{hint}; use auto, none, local:<hub id or path>, "
            "ollama:<name>, openai:<name> or anthropic:<name>."
        )
    if path := local_path(target):
        return LocalSpec(str(path))
    location, _, file = target.partition(":")
    if not file and target.count("/") >= 2 and target.lower().endswith(".gguf"):
        owner, repository, file = target.split("/", 2)
        location = f"{owner}/{repository}"
    if not is_hub_id(location) or "/" not in location or location.endswith(".gguf"):
        raise UsageError(
            f"There is no model at {target}; give a GGUF file, a folder or a hub id (owner/name)."
        )
    return LocalSpec(location, file or None)
