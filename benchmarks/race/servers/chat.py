"""llama.cpp's OpenAI-compatible server, with the settings that make wellread's own copy of it fast."""

import json
import os
import sys
from typing import Any

from ..terms import CONTEXT_TOKENS, THREADS


def parameters_for(weights: str, port: int, key: str) -> Any:
    import xllamacpp

    parameters = xllamacpp.CommonParams()
    parameters.model.path = weights
    parameters.hostnames, parameters.port, parameters.api_keys = ["127.0.0.1"], port, [key]
    parameters.verbosity = -1
    parameters.offline = parameters.endpoint_metrics = parameters.cache_prompt = True
    parameters.ui = parameters.endpoint_slots = parameters.warmup = parameters.fit_params = False
    parameters.n_ctx, parameters.n_parallel, parameters.n_gpu_layers = CONTEXT_TOKENS, 1, 0
    parameters.cache_ram_mib = 512
    parameters.n_batch = parameters.n_ubatch = 64
    parameters.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    parameters.speculative.ngram_simple.size_n, parameters.speculative.ngram_simple.size_m = 2, 3
    parameters.cpuparams_batch.n_threads = THREADS
    parameters.cpuparams.n_threads = -1 if os.cpu_count() == THREADS else THREADS
    return parameters


def main() -> None:
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    import xllamacpp  # OpenMP reads that as it loads

    server = xllamacpp.Server(parameters_for(**json.loads(sys.stdin.readline())))
    server.handle_metrics()  # returns once its loop has begun
    print("{}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
