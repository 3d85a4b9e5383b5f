"""llama.cpp's OpenAI-compatible server, with the settings that make wellread's own copy of it fast."""

import json
import os
import sys

from ..terms import CONTEXT_TOKENS, THREADS


def main() -> None:
    os.environ.setdefault("GOMP_SPINCOUNT", "5000")
    import xllamacpp  # OpenMP reads that as it loads

    given = json.loads(sys.stdin.readline())
    parameters = xllamacpp.CommonParams()
    parameters.model.path = given["weights"]
    parameters.hostname, parameters.port, parameters.api_keys = "127.0.0.1", given["port"], [given["key"]]
    parameters.verbosity = -1
    parameters.offline = parameters.endpoint_metrics = parameters.cache_prompt = True
    parameters.ui = parameters.endpoint_slots = parameters.warmup = parameters.fit_params = False
    parameters.n_ctx, parameters.n_parallel, parameters.n_gpu_layers = CONTEXT_TOKENS, 1, 0
    parameters.cache_ram_mib = 512
    parameters.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    parameters.speculative.ngram_simple.size_n, parameters.speculative.ngram_simple.size_m = 2, 3
    parameters.cpuparams_batch.n_threads = THREADS
    parameters.cpuparams.n_threads = -1 if os.cpu_count() == THREADS else THREADS
    server = xllamacpp.Server(parameters)
    server.handle_metrics()  # returns once its loop has begun
    print("{}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
