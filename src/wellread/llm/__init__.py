"""Chat models."""

from wellread.core.errors import ModelError
from wellread.core.progress import Observer, ignore
from wellread.core.settings import Settings
from wellread.hub import ModelState
from wellread.llm.embedded import EmbeddedModel
from wellread.llm.protocols import ChatModel, Completed, Message, Schema, ToolCall, ToolSpec
from wellread.llm.repair import Misfit, fit_to_schema, parse_reply
from wellread.llm.served import open_served
from wellread.llm.server import find_gpu
from wellread.llm.specs import AUTO, NONE, check_model_spec, parse_local, parse_served
from wellread.llm.stepdown import cached_gguf, forget_step_down, open_best, read_steps, worth_trying

__all__ = [
    "ChatModel",
    "Completed",
    "Message",
    "Misfit",
    "Schema",
    "ToolCall",
    "ToolSpec",
    "check_model_spec",
    "describe_chat_model",
    "fit_to_schema",
    "forget_step_down",
    "is_served",
    "open_chat_model",
    "parse_reply",
]


def open_chat_model(spec: str, settings: Settings, observer: Observer = ignore) -> ChatModel | None:
    """Download, convert and load the model that `spec` names. `None` means: answer in quotes.

    A server is not contacted until its model is asked for a reply.
    """
    if spec == NONE:
        return None
    if spec == AUTO:
        return open_best(settings, observer)
    if served := parse_served(spec):
        return open_served(served, settings)
    return EmbeddedModel(parse_local(spec), settings, observer)


def is_served(spec: str) -> bool:
    return parse_served(spec) is not None


def describe_chat_model(spec: str, settings: Settings) -> ModelState:
    """The model that `spec` would open, without loading it or contacting the network."""
    if served := parse_served(spec):
        return ModelState("chat", str(served), None, str(open_served(served, settings).endpoint))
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
