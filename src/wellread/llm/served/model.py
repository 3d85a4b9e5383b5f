"""A chat model on a server: the traffic, and what its failures mean."""

import json
import re
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from typing import ClassVar

from wellread.core.endpoints import Endpoint
from wellread.core.errors import ModelError, PromptTooLong
from wellread.core.limits import Deadline
from wellread.core.refusals import complaint, is_out_of_credit, quote, refusal, unreachable
from wellread.core.settings import MEGABYTE, Settings
from wellread.llm.adapter import Adapter
from wellread.llm.exchange import Chunk, Learnt, Part, Passing, Request, failure
from wellread.llm.prompting import with_schema_told
from wellread.llm.relay import relay
from wellread.llm.specs import ServedSpec
from wellread.net import PATIENT_ATTEMPTS, Dropped, Http, NetError, Reply, TooSlow, retry_after

_LONGEST_REPLY = 32 * MEGABYTE
_BUSY = (429, 503, 529)
# As Ollama, OpenAI, Anthropic, llama.cpp, vLLM and LM Studio put it.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|maximum (input|prompt|model) length",
    re.IGNORECASE,
)
_NO_TOOLS = re.compile(r"not support (tool|function)|tool.choice|tools param", re.IGNORECASE)
# The lines of a stream of server-sent events that carry no JSON.
_FRAMING = re.compile(rb"$|:|event:|id:|retry:|\[DONE\]")


class ServedModel(Adapter):
    """Contacts nothing until it is asked for a reply."""

    route: ClassVar[str]
    optional: ClassVar[Mapping[str, str]] = {}
    """Parameters that can be done without, each with a pattern for a server's complaint about it."""
    if_too_long: ClassVar[str] = (
        "shorten the question, lower evidence_tokens, or give the model a larger window"
    )

    def __init__(self, spec: ServedSpec, endpoint: Endpoint, settings: Settings) -> None:
        super().__init__(str(spec))
        self.endpoint = endpoint
        self._habits.is_served = True
        self._model, self._settings = spec.model, settings
        self._refused: set[tuple[str, str]] = set()

    @abstractmethod
    def _write(self, request: Request) -> Chunk: ...

    @abstractmethod
    def _read(self, chunks: Iterable[Chunk], request: Request) -> Iterator[Part]: ...

    def _exchange(self, request: Request) -> Generator[Part, None, None]:
        written = self._write(with_schema_told(request))
        body = {name: value for name, value in written.items() if (name, repr(value)) not in self._refused}
        with closing(self._post(self.route, body, request.deadline)) as chunks:
            try:
                yield from self._read(chunks, request)
            except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
                raise self._not_the_api() from None

    def _adapt(self, body: Chunk, said: str) -> bool:
        """Learn from a complaint about a request, and say whether the next will differ."""
        for name, pattern in self.optional.items():
            if name in body and re.search(pattern, said, re.IGNORECASE):
                self._refused.add((name, repr(body[name])))
                return True
        if "tools" in body and _NO_TOOLS.search(said):
            self._habits.takes_tools = False
            return True
        return False

    def _post(self, route: str, body: Chunk, deadline: Deadline) -> Generator[Chunk, None, None]:
        """The JSON objects in the reply. Closing the generator hangs up, which is what stops a server."""
        endpoint, seconds = self.endpoint, self._settings.model_seconds
        content = json.dumps({"model": self._model} | body, default=dict).encode()
        heard = False

        def work(send: Callable[[Chunk], None]) -> None:
            url, headers = endpoint.url(route), endpoint.headers | {"Content-Type": "application/json"}
            with closing(http):
                reply = http.stream(
                    url, headers, content, lambda line: self._decode(line, send), max_bytes=_LONGEST_REPLY
                )
            if not reply.ok:
                raise self._refusal(reply, body)

        try:
            http = Http(connections=1, seconds=seconds, proxied=not endpoint.is_local)
            try:
                for chunk in relay(work, deadline, seconds):
                    heard = True
                    yield chunk
            finally:
                http.hang_up()
        except (TimeoutError, TooSlow):
            raise ModelError(
                f"{endpoint} said nothing for {seconds:g} s; check the server, or raise model_seconds."
            ) from None
        except NetError as error:
            message = (
                failure(self.name, quote(endpoint, str(error))) if heard else unreachable(endpoint, error)
            )
            raise (Passing if isinstance(error, Dropped) else ModelError)(message) from None

    def _decode(self, line: bytes, send: Callable[[Chunk], None]) -> None:
        """One line of server-sent events or of JSON Lines. A keep-alive counts as silence."""
        line = line.removeprefix(b"\xef\xbb\xbf").removeprefix(b"data:").strip()
        if _FRAMING.match(line):
            return
        try:
            chunk = json.loads(line.decode(errors="replace"))
        except (ValueError, RecursionError):
            raise self._not_the_api() from None
        if not isinstance(chunk, dict):
            raise self._not_the_api()
        if chunk.get("error"):
            said = complaint(line)
            if _TOO_LONG.search(said):
                raise self._too_long(said)
            raise Passing(failure(self.name, quote(self.endpoint, said)))
        if chunk.get("type") != "ping":
            send(chunk)

    def _refusal(self, reply: Reply, body: Chunk) -> ModelError:
        said = complaint(reply.content)
        if reply.status == 413 or (reply.status in (400, 422, 500) and _TOO_LONG.search(said)):
            return self._too_long(said or reply.status_line)
        message = refusal(self.endpoint, self._model, reply.status, reply.content, "chat")
        if reply.status in (400, 422, 500) and self._adapt(body, said):
            return Learnt(message)
        wait = retry_after(reply.headers.get("retry-after"))
        may_pass = (reply.is_outage or reply.status == 409) and not is_out_of_credit(reply.content)
        if not may_pass or (wait or 0) > self._settings.model_seconds:
            return ModelError(message)
        if reply.status in _BUSY:
            return Passing(message, wait=wait, attempts=PATIENT_ATTEMPTS)
        return Passing(message, wait=wait)

    def _too_long(self, said: str) -> PromptTooLong:
        return PromptTooLong(
            f"The prompt does not fit {self.name} ({quote(self.endpoint, said)}); {self.if_too_long}."
        )

    def _not_the_api(self) -> ModelError:
        return ModelError(
            f"{self.endpoint} did not reply as a chat server does; "
            f"check {self.endpoint.variable}, and that it serves {self.name}."
        )
