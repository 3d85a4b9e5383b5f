"""A Llama of a few thousand random weights, which converts and loads at once."""

import json
import string

import numpy as np
from safetensors.numpy import save

WIDTH = 64
SPECIAL = ["<|im_start|>", "<|im_end|>"]
VOCABULARY = [*SPECIAL, *string.ascii_letters, *string.punctuation, "Ġ", "Ċ", "ab"]
TEMPLATE = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


def tiny_weights():
    random = np.random.default_rng(0)
    layer = "model.layers.0"
    shapes = {
        "model.embed_tokens": (len(VOCABULARY), WIDTH),
        "model.norm": (WIDTH,),
        f"{layer}.input_layernorm": (WIDTH,),
        f"{layer}.post_attention_layernorm": (WIDTH,),
        **{f"{layer}.self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qkvo"},
        **{f"{layer}.mlp.{part}_proj": (WIDTH, WIDTH) for part in ("gate", "up", "down")},
    }
    return {
        f"{name}.weight": random.normal(0, 0.1, shape).astype(np.float16) for name, shape in shapes.items()
    }


def tiny_llama(config=None, tokenizer=None, options=None):
    """The model's files, by name, with changes to its three JSON files."""
    contents = {
        "config.json": {
            "model_type": "llama",
            "num_hidden_layers": 1,
            "max_position_embeddings": 512,
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_attention_heads": 2,
            "rms_norm_eps": 1e-5,
            "vocab_size": len(VOCABULARY),
            **(config or {}),
        },
        "tokenizer.json": {
            "pre_tokenizer": {"type": "ByteLevel"},
            "added_tokens": [{"id": n, "content": text, "special": True} for n, text in enumerate(SPECIAL)],
            "model": {"vocab": {text: n for n, text in enumerate(VOCABULARY)}, "merges": [["a", "b"]]},
            **(tokenizer or {}),
        },
        "tokenizer_config.json": {"eos_token": "<|im_end|>", "chat_template": TEMPLATE, **(options or {})},
    }
    files = {name: json.dumps(content).encode() for name, content in contents.items()}
    return files | {"model.safetensors": save(tiny_weights())}


def write_folder(folder, files):
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder
