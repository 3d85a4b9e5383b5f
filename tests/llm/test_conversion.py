import json
from contextlib import closing

import gguf
import numpy as np
import pytest
from safetensors.numpy import save

from tests.llm.tiny_llama import SPECIAL, TEMPLATE, tiny_llama, tiny_weights, write_folder
from wellread.core.errors import ModelError
from wellread.core.settings import Settings
from wellread.llm import Message, describe_chat_model, open_chat_model
from wellread.llm.header import Header, read_header

LLAMA_3_ROPE = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 256,
}


@pytest.fixture
def convert(tmp_path):
    def convert_(files, observer=lambda _: None):
        settings = Settings(
            model=f"local:{write_folder(tmp_path / 'llama', files)}", cache=tmp_path / "cache"
        )
        with closing(open_chat_model(settings.model, settings, observer)) as model:
            assert list(model.stream([Message("user", "ab")], 1))[-1].completion_tokens == 1
        return describe_chat_model(settings.model, settings).path

    return convert_


def read_tensors(path):
    return {each.name: gguf.dequantize(each.data, each.tensor_type) for each in gguf.GGUFReader(path).tensors}


def test_weights_survive_and_rotated_pairs_become_neighbours(convert):
    tensors, source = read_tensors(convert(tiny_llama())), tiny_weights()
    attention = "model.layers.0.self_attn"
    np.testing.assert_allclose(
        tensors["blk.0.attn_v.weight"], source[f"{attention}.v_proj.weight"], atol=0.003
    )
    np.testing.assert_allclose(
        tensors["blk.0.attn_k.weight"][[0, 1, 2, 32, 33]],
        source[f"{attention}.k_proj.weight"][[0, 16, 1, 32, 48]],
        atol=0.003,
    )


def test_the_header_gives_the_window_and_the_control_tokens(convert):
    assert read_header(convert(tiny_llama())) == Header(512, tuple(SPECIAL))


def test_progress_rises_to_its_total(convert):
    reports = []
    convert(tiny_llama(), reports.append)
    done = [report.done for report in reports]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, reports[0].total)


def test_shards_and_a_separate_template_file_are_read(convert):
    files, weights = tiny_llama(options={"chat_template": None}), tiny_weights()
    del files["model.safetensors"]
    homes = {name: f"part-{number % 2}.safetensors" for number, name in enumerate(weights)}
    for shard in set(homes.values()):
        files[shard] = save({name: tensor for name, tensor in weights.items() if homes[name] == shard})
    files["model.safetensors.index.json"] = json.dumps({"weight_map": homes}).encode()
    assert len(read_tensors(convert(files | {"chat_template.jinja": TEMPLATE.encode()}))) == len(weights)


def test_llama_3_slows_only_its_slow_rotations(convert):
    stretch = read_tensors(convert(tiny_llama({"rope_scaling": LLAMA_3_ROPE})))["rope_freqs.weight"]
    assert stretch[[0, 4, 5, 6, 7, 15]] == pytest.approx([1, 1, 1.99, 4.78, 8, 8], abs=0.01)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (tiny_llama({"model_type": "qwen3"}), "its layout is qwen3"),
        (tiny_llama({"rope_scaling": {"type": "yarn"}}), "a variant of Llama"),
        (tiny_llama({"quantization_config": {}}), "a variant of Llama"),
        (tiny_llama(tokenizer={"pre_tokenizer": None}), "its tokenizer.json is not"),
        (tiny_llama(options={"chat_template": None}), "no chat template"),
    ],
)
def test_what_cannot_be_converted_is_refused_before_its_weights_are_downloaded(hub, tmp_path, files, words):
    hub.models["acme/odd"] = files
    with pytest.raises(ModelError, match=f"{words}.*choose"):
        open_chat_model("local:acme/odd", Settings(cache=tmp_path))
    assert hub.downloads("model.safetensors") == 0


def test_damaged_weights_are_named(convert):
    files = tiny_llama()
    with pytest.raises(ModelError, match=r"^Cannot load \S+model.safetensors"):
        convert(files | {"model.safetensors": files["model.safetensors"][:-10]})
