import subprocess
import sys

import numpy as np
import pytest

from tests.encoders.folders import MINILM, TEXTS
from tests.hub.mock_hub import serving_hub
from wellread.core.progress import Notice
from wellread.core.settings import Settings
from wellread.encoders import describe_encoders, open_embedder, open_reranker
from wellread.encoders.runtime import CPU, choose_provider

CUDA = "CUDAExecutionProvider"


@pytest.fixture
def onnxruntime(monkeypatch):
    """The real runtime, claiming a GPU that it does not have."""
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    if CUDA in onnxruntime.get_available_providers():
        pytest.skip("these tests need a runtime without CUDA")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["AzureExecutionProvider", CUDA, CPU])
    return onnxruntime


def notices(reports):
    return [report.text for report in reports if isinstance(report, Notice)]


def test_importing_and_opening_load_no_heavy_library():
    script = """
import sys
from wellread import encoders, llm
from wellread.core.settings import Settings

encoders.open_embedder(Settings()).name, encoders.open_reranker(Settings()), llm.check_model_spec("local:a/b")
print(*{"onnx", "onnxruntime", "tokenizers", "huggingface_hub", "xllamacpp", "gguf"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_opening_and_describing_contact_nothing_and_write_nothing(monkeypatch, tmp_path):
    settings = Settings(cache=tmp_path / "cache", device="cpu")
    with serving_hub(monkeypatch, tmp_path / "downloads") as hub:
        assert open_embedder(settings).name == f"{settings.embedder} (gist 1)"
        assert open_reranker(settings).score("pump", []) == []
        states = describe_encoders(settings)
    assert [(state.role, state.path, state.device) for state in states] == [
        ("embedder", None, "CPU"),
        ("reranker", None, "CPU"),
    ]
    assert hub.requests == []
    assert list(tmp_path.iterdir()) == []


def test_a_gpu_is_chosen_unless_the_settings_say_cpu(onnxruntime):
    assert choose_provider(Settings(device="auto")) == CUDA
    assert choose_provider(Settings(device="cpu")) == CPU
    assert describe_encoders(Settings())[0].device == "CUDA"


@pytest.mark.models
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_does_not_start_gives_way_to_the_cpu_with_one_notice(onnxruntime, tmp_path, capfd):
    reports = []
    embedder = open_embedder(Settings(embedder=MINILM, cache=tmp_path), reports.append)
    on_cpu = open_embedder(Settings(embedder=MINILM, device="cpu")).embed_passages(TEXTS)
    for _ in range(2):
        assert np.array_equal(embedder.embed_passages(TEXTS), on_cpu)
    (notice,) = notices(reports)
    assert notice.startswith(f"CUDA cannot run {MINILM}")
    assert capfd.readouterr().out == ""


@pytest.mark.models
def test_a_gpu_gets_the_float_graph_in_batches_and_may_fail_later(onnxruntime, monkeypatch, tmp_path):
    batches = []

    class Session(onnxruntime.InferenceSession):
        """Stands in for a GPU that has room for three texts at once."""

        def __init__(self, path, options, providers, **more):
            super().__init__(path, options, providers=[CPU], **more)
            self.graph, self.claimed = path.name, providers

        def get_providers(self):
            return self.claimed

        def run(self, outputs, feed):
            batches.append((self.claimed[0], "float32" in self.graph, len(feed["input_ids"])))
            if len(feed["input_ids"]) > 3:
                raise RuntimeError("out of memory")
            return super().run(outputs, feed)

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    reports = []
    embedder = open_embedder(Settings(embedder=MINILM, cache=tmp_path), reports.append)
    on_gpu = embedder.embed_passages(["red", TEXTS[0], "blue", "green"])
    assert batches == [(CUDA, True, 1), (CUDA, True, 3)]
    on_cpu = embedder.embed_passages(["red", TEXTS[0], "blue", "green", "black"])
    assert batches[-1] == (CPU, False, 1)
    assert (on_gpu * on_cpu[:4]).sum(axis=1).min() > 0.97
    assert notices(reports) == [f"CUDA cannot run {MINILM} (out of memory); using the CPU."]
