"""The converted graphs against sentence-transformers 6.3 on PyTorch, whose outputs are recorded here."""

import numpy as np
import pytest

from tests.encoders.folders import CROSS_ENCODER, MINILM, TEXTS, make_folder
from wellread.core.settings import Settings
from wellread.encoders import open_embedder, open_reranker
from wellread.encoders.layout import find_graph
from wellread.encoders.tokenizer import Tokenizer
from wellread.hub import ModelFiles

pytestmark = pytest.mark.models

FIRST_DIMENSIONS = [
    [0.00894, 0.02169, -0.05774, -0.04663, 0.02979, -0.02384],
    [0.08218, 0.01043, -0.02442, 0.0067, -0.00236, -0.00442],
]
# From transformers 5.17. The text is long enough to use every row of MPNet's attention bias.
LONG_TEXT = " ".join(f"Valve {number} opens slowly." for number in range(40))
OTHER_LAYOUTS = {
    "sentence-transformers/all-mpnet-base-v2": [-0.09246, -0.03447, -0.03254, 0.04063, -0.05295, 0.00397],
    "distilbert/distilbert-base-uncased": [-0.03694, 0.00891, 0.04844, -0.00405, 0.02608, -0.01132],
}
QUESTION = "When does the pump stop?"
LOGITS = [8.76, -11.0928]


@pytest.fixture
def run_float32(tmp_path, monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    def run(model, head, inputs):
        files = ModelFiles(model, tmp_path)
        session = onnxruntime.InferenceSession(find_graph(files, head, int8=False))
        encoded = [Tokenizer(files).encode(*texts) for texts in inputs]
        feeds = [{"input_ids": [each.ids], "token_type_ids": [each.types]} for each in encoded]
        return [session.run(None, feed)[0][0] for feed in feeds]

    return run


def test_the_float_embedder_matches_the_reference_and_int8_stays_close(run_float32, tmp_path):
    exact = np.array([tokens.mean(axis=0) for tokens in run_float32(MINILM, "tokens", zip(TEXTS))])
    exact /= np.linalg.norm(exact, axis=1, keepdims=True)
    np.testing.assert_allclose(exact[:, :6], FIRST_DIMENSIONS, atol=3e-4)
    copy = make_folder(tmp_path / "copy")  # under another name it is given the texts whole
    rounded = open_embedder(Settings(embedder=copy, cache=tmp_path, device="cpu")).embed_passages(TEXTS)
    assert (exact * rounded).sum(axis=1).min() > 0.985


@pytest.mark.parametrize(("model", "expected"), OTHER_LAYOUTS.items())
def test_other_layouts_match_the_reference_and_int8_stays_close(run_float32, model, expected):
    [tokens] = run_float32(model, "tokens", [[LONG_TEXT]])
    exact = tokens.mean(axis=0) / np.linalg.norm(tokens.mean(axis=0))
    np.testing.assert_allclose(exact[:6], expected, atol=3e-4)
    assert exact @ open_embedder(Settings(embedder=model, device="cpu")).embed_query(LONG_TEXT) > 0.985


def test_the_float_reranker_matches_the_reference_and_int8_stays_close(run_float32):
    exact = run_float32(CROSS_ENCODER, "logits", [(QUESTION, text) for text in TEXTS])
    assert np.ravel(exact) == pytest.approx(LOGITS, abs=0.005)
    rounded = open_reranker(Settings(reranker=CROSS_ENCODER, device="cpu")).score(QUESTION, TEXTS)
    assert rounded == pytest.approx(LOGITS, abs=0.3)
