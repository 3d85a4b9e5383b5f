"""Runs an encoder's graph with ONNX Runtime, on a GPU if it has one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from wellread.core.errors import ModelError
from wellread.core.progress import Notice, Observer
from wellread.core.settings import Settings
from wellread.encoders.layout import find_graph
from wellread.encoders.protocols import Vectors
from wellread.encoders.tokenizer import Tokens
from wellread.hub import ModelFiles, first_line

if TYPE_CHECKING:
    from wellread.encoders.conversion import Head

CPU = "CPUExecutionProvider"
# CoreML is left out: it lacks the fused operators, and recompiles for every length of text.
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_GPU_BATCH_TEXTS = 32


def choose_provider(settings: Settings) -> str:
    available = _onnxruntime().get_available_providers() if settings.device == "auto" else ()
    return next((provider for provider in _GPUS if provider in available), CPU)


def device_name(provider: str) -> str:
    return provider.removesuffix("ExecutionProvider").replace("Dml", "DirectML")


class Runtime:
    def __init__(self, files: ModelFiles, head: "Head", settings: Settings, observer: Observer) -> None:
        self._files, self._head, self._observer = files, head, observer
        self._threads = settings.threads
        provider = choose_provider(settings)
        try:
            self._session = self._open(provider)
        except ModelError as error:
            if provider == CPU:
                raise
            self._fall_back(provider, error)

    def run(self, texts: Sequence[Tokens], reduce: Callable[[Vectors], Vectors]) -> Vectors:
        """A row for each text, which `reduce` makes from the graph's output for a batch of them."""
        session = self._session
        provider = session.get_providers()[0]
        try:
            return self._run(session, texts, reduce)
        except Exception as error:  # ONNX Runtime's exceptions share no base class
            if provider == CPU:
                raise ModelError(
                    f"{self._files.name} failed to run ({first_line(error)}); choose another model."
                ) from error
            self._fall_back(provider, error)
            return self.run(texts, reduce)

    def _run(self, session: Any, texts: Sequence[Tokens], reduce: Callable[[Vectors], Vectors]) -> Vectors:
        on_cpu = session.get_providers()[0] == CPU
        # A CPU runs one text at a time as fast as a batch, and int8 rounding then depends on that text alone.
        batches = _batches(texts, 1 if on_cpu else _GPU_BATCH_TEXTS)

        def run_batch(batch: Sequence[int]) -> Vectors:
            return reduce(_infer(session, [texts[index] for index in batch]))

        workers = min(self._threads, len(batches)) if on_cpu else 1
        if workers == 1:
            rows = [run_batch(batch) for batch in batches]
        else:
            with ThreadPoolExecutor(workers, "wellread-encoder") as pool:
                rows = list(pool.map(run_batch, batches))
        return np.concatenate(rows)[np.argsort(np.concatenate(batches))]

    def _open(self, provider: str) -> Any:
        # The int8 operators have no GPU kernels.
        path = find_graph(self._files, self._head, int8=provider == CPU)
        onnxruntime = _onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts in parallel beat threads within a text
        options.enable_mem_pattern = False  # it keeps a plan for every length of text
        options.log_severity_level = 4
        # On a CPU the fused operator is five times slower than the two that it replaces.
        unwanted = {"SkipLayerNormFusion"} if provider == CPU else set()
        try:
            session = onnxruntime.InferenceSession(
                path, options, providers=[provider], enable_fallback=False, disabled_optimizers=unwanted
            )
        except Exception as error:
            raise self._files.unloadable(path, error) from error
        if session.get_providers()[0] != provider:
            raise ModelError("its driver or libraries did not load")
        return session

    def _fall_back(self, provider: str, error: BaseException) -> None:
        self._session = self._open(CPU)
        reason = first_line(error.__cause__ or error)
        self._observer(
            Notice(f"{device_name(provider)} cannot run {self._files.name} ({reason}); using the CPU.")
        )


def _batches(texts: Sequence[Tokens], size: int) -> list[list[int]]:
    """Indexes of texts of one length, so that nothing is padded. Longest first, so workers end together."""
    by_length: dict[int, list[int]] = {}
    for index, text in enumerate(texts):
        by_length.setdefault(len(text.ids), []).append(index)
    groups = (by_length[length] for length in sorted(by_length, reverse=True))
    return [group[start : start + size] for group in groups for start in range(0, len(group), size)]


def _infer(session: Any, batch: Sequence[Tokens]) -> Vectors:
    ids = np.array([text.ids for text in batch], np.int64)
    known = {
        "input_ids": ids,
        "token_type_ids": np.array([text.types for text in batch], np.int64),
        "attention_mask": np.ones_like(ids),
    }
    output = session.run(None, {wanted.name: known[wanted.name] for wanted in session.get_inputs()})[0]
    return np.asarray(output, np.float32)


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)
    return onnxruntime
