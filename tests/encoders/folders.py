"""Local model folders, made by varying a real model."""

import json
import shutil

from wellread.core.settings import Settings
from wellread.hub import ModelFiles

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
TEXTS = ["The pump stops when the tank is full.", "Set pool.max_size to 8, then restart the café's server."]


def real_file(model, name):
    return ModelFiles(model, Settings().cache).fetch(name)


def make_folder(folder, *, weights=True, config=None, **json_files):
    """A copy of MiniLM with changes to its config, and more JSON files (`__` in a name stands for `/`)."""
    folder.mkdir()
    for name in ["tokenizer.json", *(["model.safetensors"] if weights else [])]:
        shutil.copy(real_file(MINILM, name), folder / name)
    json_files["config"] = json.loads(real_file(MINILM, "config.json").read_text()) | (config or {})
    for name, content in json_files.items():
        path = folder / f"{name.replace('__', '/')}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    return str(folder)
