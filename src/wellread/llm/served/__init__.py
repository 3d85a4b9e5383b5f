"""Chat models on servers, one API to a file."""

from wellread.core.settings import Settings
from wellread.llm.served.anthropic import AnthropicModel
from wellread.llm.served.model import ServedModel
from wellread.llm.served.ollama import OllamaModel
from wellread.llm.served.openai import OpenAIModel
from wellread.llm.specs import ServedSpec


def open_served(spec: ServedSpec, settings: Settings) -> ServedModel:
    if spec.api == "ollama":
        return OllamaModel(spec, settings)
    return OpenAIModel(spec, settings) if spec.api == "openai" else AnthropicModel(spec, settings)
