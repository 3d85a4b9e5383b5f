"""OpenAI's chat completions API, and the servers that copy it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from wellread.core.endpoints import openai_endpoint
from wellread.core.settings import Settings
from wellread.llm.completions import read_chunks, write_request
from wellread.llm.exchange import Chunk, Ended, Part, Request
from wellread.llm.served.model import ServedModel
from wellread.llm.specs import ServedSpec

_FEWEST_TOKENS_A_WORD = 0.8  # tokenizers give a word one or more


class OpenAIModel(ServedModel):
    """Begins with the request that most servers take, and changes it as this one complains."""

    route = "/chat/completions"
    optional: ClassVar[Mapping[str, str]] = {
        "temperature": "temperature",
        "reasoning_effort": "reasoning.effort",
        "stream_options": "stream_options|include_usage",
        "response_format": "response_format|json.schema",
    }

    def __init__(self, spec: ServedSpec, settings: Settings) -> None:
        super().__init__(spec, openai_endpoint(), settings)
        self._refuses_max_tokens = False

    def _write(self, request: Request) -> Chunk:
        body = write_request(request)
        if self._refuses_max_tokens:
            body |= {"max_completion_tokens": body.pop("max_tokens"), "reasoning_effort": "low"}
        return body

    def _adapt(self, body: Chunk, said: str) -> bool:
        if "max_tokens" in body and "max_completion_tokens" in said:  # as OpenAI's reasoning models say
            self._habits.reasons = self._refuses_max_tokens = True
            return True
        return super()._adapt(body, said)

    def _read(self, chunks: Iterable[Chunk], request: Request) -> Iterator[Part]:
        """The API has no way to forbid cutting a prompt, so the server's count is all that can show it."""
        words = sum(len(message.content.split()) for message in request.messages)
        for part in read_chunks(chunks, self.name):
            if isinstance(part, Ended) and 0 < part.prompt_tokens < words * _FEWEST_TOKENS_A_WORD:
                raise self._too_long(f"the server cut {words:,} words to {part.prompt_tokens:,} tokens")
            yield part
