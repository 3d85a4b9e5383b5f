from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from tests.encoders.folders import CROSS_ENCODER, MINILM, MINILM_ONNX, TEXTS, make_folder, real_file
from wellread.core.errors import ModelError
from wellread.core.settings import Settings
from wellread.encoders import describe_encoders, open_embedder

pytestmark = pytest.mark.models
POOLING = [{"type": "sentence_transformers.models.Pooling", "path": "pooling"}]


@pytest.fixture(scope="module", params=[MINILM, MINILM_ONNX])
def embedder(request):
    return open_embedder(Settings(embedder=request.param, threads=2))


@pytest.fixture
def open_folder(tmp_path):
    def open_(name="mine", **changes):
        folder = make_folder(tmp_path / name, **changes)
        return open_embedder(Settings(embedder=folder, cache=tmp_path / "cache"))

    return open_


def test_a_query_is_nearest_to_the_passage_that_answers_it(embedder):
    vectors = embedder.embed_passages(TEXTS)
    assert (vectors.shape, vectors.dtype) == ((2, 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.argmax(vectors @ embedder.embed_query("When does the water stop?")) == 0
    assert np.argmax(vectors @ embedder.embed_query("connection limit setting")) == 1


def test_a_vector_depends_on_its_own_text_alone(embedder):
    texts = [f"Valve {number} " + "opens slowly " * (number * 7 % 11) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(embedder.embed_query, texts))
    np.testing.assert_allclose(embedder.embed_passages(texts), alone, atol=1e-6)


def test_the_window_is_the_one_the_model_was_trained_with(embedder):
    assert (embedder.window, embedder.overhead) == (256, 2)


def test_the_last_token_of_the_window_is_read_and_the_next_is_not(embedder):
    texts = [f"{'pump ' * count}{word}" for count in (253, 254) for word in ("red", "blue")]
    fits_red, fits_blue, cut_red, cut_blue = embedder.embed_passages(texts)
    assert not np.array_equal(fits_red, fits_blue)
    assert np.array_equal(cut_red, cut_blue)


def test_counts_are_neither_padded_nor_truncated(embedder):
    assert embedder.count_tokens(["", "pump", "pump " * 1000]) == [0, 1, 1000]


@pytest.mark.parametrize("name", ["SEP", "CLS", "PAD", "MASK"])
def test_the_name_of_a_special_token_is_only_text(embedder, name):
    assert embedder.count_tokens([f"[{name}]"]) == embedder.count_tokens([f"[ {name} ]"])
    assert np.array_equal(embedder.embed_query(f"a [{name}] b"), embedder.embed_query(f"a [ {name} ] b"))


def test_only_the_default_model_is_given_the_gist(embedder, open_folder):
    texts = ["`pump.stop()`", "pump stop"]
    assert np.array_equal(*embedder.embed_passages(texts))
    assert not np.array_equal(*open_folder().embed_passages(texts))


def test_odd_texts_get_finite_vectors(embedder):
    assert np.isfinite(embedder.embed_passages(["", " ", "\x00", "\udcff", "数据库", "x" * 20_000])).all()
    assert embedder.embed_passages([]).shape == (0, 384)


def test_counting_needs_no_weights(open_folder):
    embedder = open_folder(weights=False, sentence_bert_config={"max_seq_length": 100})
    assert (embedder.count_tokens(["two words"]), embedder.window, embedder.overhead) == ([2], 100, 2)


def test_the_window_never_passes_the_position_table(open_folder):
    assert open_folder(weights=False, tokenizer_config={"model_max_length": 10**30}).window == 512


def test_an_e5_model_gets_its_prefixes(open_folder):
    e5, plain = open_folder("my-e5-small"), open_folder("plain")
    assert "passage: " in e5.name
    assert e5.overhead == 4
    assert np.array_equal(e5.embed_query("pump"), plain.embed_query("query: pump"))
    assert np.array_equal(e5.embed_passages(["pump"]), plain.embed_passages(["passage: pump"]))


def test_prompts_stated_by_the_model_are_used(open_folder):
    prompts = {"prompts": {"query": "find: ", "document": "a text about "}}
    assert open_folder(weights=False, config_sentence_transformers=prompts).overhead == 5


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda tokens: tokens[0]),
        ({"pooling_mode": "max"}, lambda tokens: tokens.max(axis=0)),
    ],
)
def test_pooling_follows_the_models_configuration(open_folder, monkeypatch, pooling, pool):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    ids = np.array([[101, 10216, 6762, 102]])  # "pump stops"
    feed = {"input_ids": ids, "token_type_ids": ids * 0, "attention_mask": ids * 0 + 1}
    export = onnxruntime.InferenceSession(real_file(MINILM_ONNX, "onnx/model_quantized.onnx"))
    tokens = export.run(None, feed)[0][0]
    vector = open_folder(modules=POOLING, pooling__config=pooling).embed_query("pump stops")
    assert vector @ pool(tokens) / np.linalg.norm(pool(tokens)) > 0.98


def test_a_roberta_layout_counts_positions_from_two(open_folder, tmp_path):
    embedder = open_folder(
        config={"model_type": "roberta", "pad_token_id": 1, "max_position_embeddings": 514}
    )
    weights = load_file(real_file(MINILM, "model.safetensors"))
    positions = "embeddings.position_embeddings.weight"
    weights[positions] = np.pad(weights[positions], ((2, 0), (0, 0)))
    save_file(
        {f"roberta.{name}": each for name, each in weights.items()}, tmp_path / "mine/model.safetensors"
    )
    assert embedder.window == 512
    assert np.array_equal(embedder.embed_passages(TEXTS), open_folder("plain").embed_passages(TEXTS))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"config": {"model_type": "albert"}}, "its layout is albert"),
        ({"weights": False}, "it has no safetensors"),
        ({"config": {"num_hidden_layers": 7}}, "has no encoder.layer.6"),
        ({"modules": [{"type": "sentence_transformers.models.Dense", "path": "2"}]}, "a Dense module"),
        ({"modules": POOLING, "pooling__config": {"pooling_mode_lasttoken": True}}, "pools by lasttoken"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused_with_the_reason(open_folder, changes, words):
    with pytest.raises(ModelError, match=f"{words}.*choose"):
        open_folder(**changes).embed_query("pump")


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_damaged_file_is_named(open_folder, tmp_path, name):
    embedder = open_folder()
    (tmp_path / "mine" / name).write_text("{damaged")
    with pytest.raises(ModelError, match=rf"^Cannot load \S+{name} .*; replace it"):
        embedder.embed_query("pump")


def test_a_damaged_conversion_says_to_delete_it_and_that_works(tmp_path, capfd):
    settings = Settings(embedder=make_folder(tmp_path / "mine"), cache=tmp_path / "cache")
    assert describe_encoders(settings)[0].path is None
    expected = open_embedder(settings).embed_query("pump")
    graph = describe_encoders(settings)[0].path
    graph.write_bytes(graph.read_bytes()[:1000])
    embedder = open_embedder(settings)
    with pytest.raises(ModelError, match=f"{graph.name} .*delete it"):
        embedder.embed_query("pump")
    graph.unlink()
    assert np.array_equal(embedder.embed_query("pump"), expected)
    assert capfd.readouterr() == ("", "")


def test_a_cross_encoder_is_not_taken_for_an_embedder():
    with pytest.raises(ModelError, match="not an embedder"):
        open_embedder(Settings(embedder=CROSS_ENCODER)).embed_query("pump")


@pytest.mark.models
def test_alignment_finds_each_words_nearest_in_meaning():
    embedder = open_embedder(Settings())
    alignment = embedder.align(
        "Delete a folder, irreversibly?", ["Remove the directory.", "Paint the directory."]
    )
    assert alignment.words == ["Delete", "a", "folder", "irreversibly"]
    removes, paints = alignment.cosines
    assert removes[0] > paints[0] + 0.2
    assert paints[2] > paints[0] + 0.2
    assert embedder.align("?!", ["Text."]) is None
