"""Chooses the chat model when the user has not: the best one that can be had here, or none."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from wellread.core.errors import ModelError, StorageError
from wellread.core.progress import Notice, Observer, ignore
from wellread.core.settings import Settings
from wellread.hub import ModelFiles, ModelRefused
from wellread.llm.embedded import EmbeddedModel
from wellread.llm.protocols import ChatModel
from wellread.llm.specs import LocalSpec
from wellread.llm.weights import find_gguf

LADDER = (LocalSpec("Qwen/Qwen3-1.7B-GGUF"), LocalSpec("HuggingFaceTB/SmolLM2-1.7B-Instruct"))

# How long a failure is believed while there is no model at all. A refusal is likely to be repeated;
# an outage or a full disk passes, and is remembered only so that a run of questions does not wait on it.
_REFUSAL_SECONDS = 24 * 3600
_OUTAGE_SECONDS = 120


@dataclass(frozen=True, slots=True)
class StepDown:
    reason: str
    retry_at: float


def open_best(
    settings: Settings, observer: Observer, ladder: Sequence[LocalSpec] = LADDER
) -> ChatModel | None:
    steps = read_steps(settings)
    candidates = worth_trying(settings, ladder)
    for spec, following in zip(candidates, [*candidates[1:], None], strict=False):
        try:
            model = EmbeddedModel(spec, settings, observer)
        except ModelError as error:
            wait = _REFUSAL_SECONDS if isinstance(error, ModelRefused) else _OUTAGE_SECONDS
            steps[spec.location] = StepDown(str(error), time.time() + wait)
            _write_steps(settings, steps)
            instead = f"Using {following.location}" if following else "Answering in quotes"
            observer(Notice(f"{instead} instead of {spec.location}. {error}"))
        else:
            if steps.pop(spec.location, None):
                _write_steps(settings, steps)
            return model
    if not candidates:
        observer(
            Notice(
                "Answering in quotes, since no chat model could be had a short while ago. "
                "To try again now, run `wellread doctor --retry-models` first."
            )
        )
    return None


def worth_trying(settings: Settings, ladder: Sequence[LocalSpec] = LADDER) -> list[LocalSpec]:
    """A model that failed is passed over for a while, and for good once a lesser one is cached.

    Otherwise some later question would contact the network, and wait for gigabytes, unasked.
    """
    steps = read_steps(settings)
    cached = [cached_gguf(spec, settings) is not None for spec in ladder]

    def is_passed_over(rung: int, step: StepDown | None) -> bool:
        return step is not None and not cached[rung] and (time.time() < step.retry_at or any(cached[rung:]))

    return [spec for rung, spec in enumerate(ladder) if not is_passed_over(rung, steps.get(spec.location))]


def cached_gguf(spec: LocalSpec, settings: Settings) -> Path | None:
    with suppress(ModelError):
        files = ModelFiles(spec.location, settings.cache, cached_only=True)
        return find_gguf(files, spec.file, settings.threads, ignore)
    return None


def forget_step_down(settings: Settings) -> bool:
    """Let the next question try the best model again. Returns whether anything was remembered."""
    try:
        _steps_file(settings).unlink()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        raise StorageError(
            f"Cannot delete {error.filename} ({error.strerror}); delete it by hand."
        ) from error
    return True


def read_steps(settings: Settings) -> dict[str, StepDown]:
    """Why each model was given up. A damaged record only means that they are tried again."""
    with suppress(OSError, ValueError, TypeError, AttributeError, KeyError):
        stored = json.loads(_steps_file(settings).read_bytes())
        return {name: StepDown(str(step["reason"]), float(step["retry_at"])) for name, step in stored.items()}
    return {}


def _write_steps(settings: Settings, steps: dict[str, StepDown]) -> None:
    with suppress(OSError):  # a full disk may be the very reason for the step
        settings.cache.mkdir(parents=True, exist_ok=True)
        _steps_file(settings).write_text(
            json.dumps({name: asdict(step) for name, step in steps.items()}, indent=2)
        )


def _steps_file(settings: Settings) -> Path:
    return settings.cache / "step-down.json"
