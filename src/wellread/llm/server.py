"""llama.cpp's server, inside this process."""

import atexit
import os
import secrets
import threading
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wellread.core.errors import ModelError
from wellread.core.limits import Deadline
from wellread.hub import first_line
from wellread.llm.exchange import Chunk
from wellread.llm.relay import relay

# Cancelling waits for the batch in hand, and on a CPU larger ones are no faster.
_CPU_BATCH_TOKENS = 64
# Answers copy from their evidence. When the last two tokens occur in the prompt, the three that follow them
# there are checked in one step. Tuned with SmolLM2-1.7B on questions about documentation.
_MATCHED_TOKENS, _GUESSED_TOKENS = 2, 3
_PROMPT_CACHE_MIB = 512  # earlier prompts kept for their prefixes, besides the latest
# How long an OpenMP thread spins before it sleeps. With one of two cores busy, the default of 300,000 made
# replies up to seven times slower than this; on an idle machine this costs nothing.
_SPINS = 5000


def import_runtime() -> Any:
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", str(_SPINS))
    try:
        import xllamacpp
    except ImportError as error:  # its Linux wheel needs the system's OpenMP, which slim images leave out
        remedy = (
            "install the libgomp1 (or libgomp) package" if "libgomp" in str(error) else "reinstall xllamacpp"
        )
        raise ModelError(f"Cannot load llama.cpp ({first_line(error)}); {remedy}.") from error
    return xllamacpp


def find_gpu() -> str | None:
    """The name of the GPU that this build of llama.cpp would use."""
    gpus = [device for device in import_runtime().get_device_info() if device["type"].name.endswith("GPU")]
    return str(gpus[0]["description"]) if gpus else None


class Server:
    """Answers one request at a time, each on a thread of its own: the caller's would miss Ctrl-C."""

    def __init__(self, path: Path, context_tokens: int, threads: int, *, gpu: bool) -> None:
        with ThreadPoolExecutor(1) as pool:  # where Ctrl-C cannot drop a half-started server
            self._server = pool.submit(_start, _parameters(path, context_tokens, threads, gpu)).result()
        self._turn = threading.Lock()
        self._closed = False
        atexit.register(self.close)  # a thread still generating at exit aborts the process

    def chat(self, request: Chunk, deadline: Deadline) -> Generator[Chunk, None, None]:
        """The chunks of a streamed chat completion. The deadline, or closing the generator, cancels it."""
        cancelled = threading.Event()
        try:
            yield from relay(partial(self._answer, request, cancelled), deadline)
            if self._closed:
                raise ModelError("The chat model was closed before it could answer; open it again.")
        finally:
            cancelled.set()

    def close(self) -> None:
        self._closed = True
        while self._server is not None:
            # Leaving early would abort the process, and the wait is one batch at most.
            with suppress(KeyboardInterrupt), self._turn:
                self._server = None
        atexit.unregister(self.close)

    def _answer(self, request: Chunk, cancelled: threading.Event, send: Callable[[Chunk], None]) -> None:
        def receive(batch: Chunk | list[Chunk]) -> bool:
            for chunk in batch if isinstance(batch, list) else [batch]:
                send(chunk)
            return cancelled.is_set() or self._closed

        try:
            with self._turn:
                if not (cancelled.is_set() or self._closed):
                    # Progress reports are the only chance to cancel while the prompt is read.
                    streamed = request | {"stream": True, "return_progress": True}
                    if refusal := self._server.handle_chat_completions(streamed, receive):
                        receive(refusal)
        except Exception as error:  # noqa: BLE001 (raised again on the caller's thread)
            send({"error": {"message": str(error)}})


def _start(parameters: Any) -> Any:
    server = import_runtime().Server(parameters)
    # Dropping a server whose loop has not begun hangs for ever. An answer proves that it has.
    server.handle_metrics()
    return server


def _parameters(path: Path, context_tokens: int, threads: int, gpu: bool) -> Any:
    xllamacpp = import_runtime()
    parameters = xllamacpp.CommonParams()
    parameters.model.path = os.fspath(path)
    parameters.verbosity = -1
    parameters.offline = True

    # It always listens on loopback, where any local program or web page could otherwise use it.
    parameters.api_keys = [secrets.token_urlsafe(32)]
    parameters.ui = parameters.endpoint_slots = False
    parameters.endpoint_metrics = True
    parameters.n_threads_http = 1

    parameters.n_ctx = context_tokens
    parameters.n_parallel = 1
    parameters.ctx_shift = False
    parameters.cache_ram_mib = _PROMPT_CACHE_MIB
    parameters.warmup = False
    parameters.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    parameters.speculative.ngram_simple.size_n = _MATCHED_TOKENS
    parameters.speculative.ngram_simple.size_m = _GUESSED_TOKENS

    parameters.cpuparams_batch.n_threads = threads
    # Writing waits on memory, so given the whole machine, llama.cpp leaves out hyperthreads and slow cores.
    parameters.cpuparams.n_threads = -1 if threads == os.cpu_count() else threads
    if not gpu:
        parameters.n_gpu_layers = 0
        parameters.no_op_offload = True
        parameters.fit_params = False
        parameters.n_batch = parameters.n_ubatch = _CPU_BATCH_TOKENS
    return parameters
