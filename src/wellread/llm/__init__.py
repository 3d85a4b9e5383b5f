"""Chat models."""

from wellread.core.errors import ModelError
from wellread.core.progress import Observer, ignore
from wellread.core.settings import Settings
from wellread.hub import ModelState
from wellread.llm.embedded import EmbeddedModel
from wellread.llm.protocols import ChatModel, Completed, Message, Schema, ToolCall, ToolSpec
from wellread.llm.server import find_gpu
from wellread.llm.specs import AUTO, NONE, check_model_spec, parse_local
from wellread.llm.stepdown import cached_gguf, forget_step_down, open_best, read_steps, worth_trying

__all__ = [
    "ChatModel",
    "Completed",
    "Message",
    "Schema",
    "ToolCall",
    "ToolSpec",
    "check_model_spec",
    "describe_chat_model",
    "forget_step_down",
    "open_chat_model",
]


def open_chat_model(spec: str, settings: Settings, observer: Observer = ignore) -> ChatModel | None:
    """Download, convert and load the model that `spec` names. `None` means: answer in quotes."""
    if spec == NONE:
        return None
    if spec == AUTO:
        return open_best(settings, observer)
    return EmbeddedModel(parse_local(spec), settings, observer)


def describe_chat_model(spec: str, settings: Settings) -> ModelState:
    """The model that `spec` would open, without loading it or contacting the network."""
    notes: tuple[str, ...] = ()
    if spec == AUTO:
        specs = worth_trying(settings)
        notes = tuple(
            f"Stepped down from {name}. {step.reason}" for name, step in read_steps(settings).items()
        )
    else:
        specs = [] if spec == NONE else [parse_local(spec)]
    if not specs:
        return ModelState("chat", NONE, None, "CPU", notes)
    try:
        gpu = find_gpu()
    except ModelError as error:
        gpu, notes = None, (*notes, str(error))
    device = gpu if gpu and settings.device == "auto" else "CPU"
    return ModelState("chat", str(specs[0]), cached_gguf(specs[0], settings), device, notes)
