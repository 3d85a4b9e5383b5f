"""What an encoder's configuration files say about it, and which graph runs it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from wellread.core.errors import ModelError
from wellread.hub import ModelFiles

if TYPE_CHECKING:
    from wellread.encoders.conversion import Head

Pooling = Literal["mean", "cls", "max"]

_COUNTED_FROM_PADDING = {"roberta", "xlm-roberta", "camembert", "mpnet"}
_CONVERTIBLE = {"bert", "distilbert", *_COUNTED_FROM_PADDING}
_DISTILBERT_KEYS = {
    "dim": "hidden_size",
    "n_layers": "num_hidden_layers",
    "n_heads": "num_attention_heads",
    "activation": "hidden_act",
}
_CONVERSION = 1  # raise it when the converted graph changes, so that cached ones are rebuilt
_FLOAT_GRAPHS = ("onnx/model.onnx", "model.onnx")
_INT8_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "model_quantized.onnx")
_POOLINGS: dict[str, Pooling] = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # the same direction, and vectors are normalised
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
}
_LONGEST_WINDOW = 2048  # attention's memory grows with the square of the length

# What model cards say and their files do not, or what ONNX exports leave out.
_SEARCH_INSTRUCTION = "Represent this sentence for searching relevant passages: "
_PREFIXES = {
    r"(^|[\W_])e5([\W_]|$)": ("query: ", "passage: "),
    r"nomic-embed-text": ("search_query: ", "search_document: "),
    r"\bbge-\w+-en|arctic-embed|mxbai-embed": (_SEARCH_INSTRUCTION, ""),
}
_WINDOWS = {r"all-minilm": 256, r"paraphrase-": 128, r"^text-embedding-(3|ada)": 8191}
_GIVEN_THE_GIST = r"all-minilm-l6"  # only where it was measured to cost nothing
_ENGLISH_RERANKERS = r"(?<!m)ms-?marco(?!.*(multi|-de-))|-en$|^mxbai-rerank-\w+-v1"
_POOLED_BY_CLS = r"\bbge-|arctic-embed|mxbai-embed"


def known_prefixes(name: str) -> tuple[str, str]:
    """The texts that go before a query and a passage, as far as the model's name tells."""
    return next((pair for pattern, pair in _PREFIXES.items() if _is_named(name, pattern)), ("", ""))


def known_window(name: str) -> int | None:
    return next((size for pattern, size in _WINDOWS.items() if _is_named(name, pattern)), None)


def takes_gist(name: str) -> bool:
    return _is_named(name, _GIVEN_THE_GIST)


def reads_only_english(name: str) -> bool:
    return _is_named(name, _ENGLISH_RERANKERS)


def read_prefixes(files: ModelFiles) -> tuple[str, str]:
    prompts = files.read_json("config_sentence_transformers.json").get("prompts") or {}
    stated = (prompts.get("query") or "", prompts.get("document") or prompts.get("passage") or "")
    return stated if any(stated) else known_prefixes(files.name)


def read_config(files: ModelFiles) -> dict[str, Any]:
    config = files.read_json("config.json")
    for needed in ("config.json", "vocab.txt" if _tags(config) else "tokenizer.json"):
        if needed not in files.names:
            raise ModelError(f"{files.name} has no {needed}; choose a BERT-layout model that has one.")
    renamed = _DISTILBERT_KEYS if config.get("model_type") == "distilbert" else {}
    return {renamed.get(key, key): value for key, value in config.items()}


def first_position(config: Mapping[str, Any]) -> int:
    return config.get("pad_token_id", 1) + 1 if config.get("model_type") in _COUNTED_FROM_PADDING else 0


def read_window(files: ModelFiles) -> int:
    config = read_config(files)
    positions = config.get("max_position_embeddings", 512) - first_position(config)
    stated = (
        files.read_json("sentence_bert_config.json").get("max_seq_length")
        or known_window(files.name)
        or files.read_json("tokenizer_config.json").get("model_max_length")
    )
    return int(min(stated or positions, positions, _LONGEST_WINDOW))


def read_pooling(files: ModelFiles) -> Pooling:
    modules = {
        module["type"].rpartition(".")[2]: module["path"] for module in files.read_json("modules.json")
    }
    if others := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise ModelError(
            f"{files.name} has a {min(others)} module, which wellread cannot run; choose another."
        )
    config = files.read_json(f"{modules.get('Pooling', '1_Pooling')}/config.json")
    if not config:
        return "cls" if _is_named(files.name, _POOLED_BY_CLS) else "mean"
    flags = [
        key.removeprefix("pooling_mode_") for key, on in config.items() if on is True and "_mode_" in key
    ]
    mode = str(config.get("pooling_mode") or " and ".join(flags))
    if mode not in _POOLINGS:
        raise ModelError(f"{files.name} pools by {mode}; choose an embedder that pools by mean, cls or max.")
    return _POOLINGS[mode]


def find_graph(files: ModelFiles, head: "Head", *, int8: bool) -> Path:
    """Our own conversion where the layout allows it, since it is the faster; else the model's ONNX file."""
    config = read_config(files)
    _check_role(files.name, config, head)
    if files.has_safetensors and _is_convertible(config):
        name = f"{head.replace(' ', '-')}-{'int8' if int8 else 'float32'}.onnx"
        return files.converted(name, lambda target: _convert(files, head, target, int8), _CONVERSION)
    if head == "spans":  # an export has two outputs where ours has one
        raise ModelError(f"Cannot run {files.name}; choose a BERT or RoBERTa model in safetensors.")
    for name in _INT8_GRAPHS + _FLOAT_GRAPHS if int8 else _FLOAT_GRAPHS + _INT8_GRAPHS:
        if name in files.names:
            if f"{name}_data" in files.names:
                files.fetch(f"{name}_data")
            return files.fetch(name)
    lack = f"its layout is {config.get('model_type')}" if files.has_safetensors else "it has no safetensors"
    raise ModelError(
        f"Cannot run {files.name}: {lack} and it has no onnx/model.onnx; "
        "choose a BERT, RoBERTa, DistilBERT or MPNet model in safetensors, or an ONNX export."
    )


def _check_role(name: str, config: dict[str, Any], head: "Head") -> None:
    """Either would run in the other's place, and give nonsense."""
    architectures = config.get("architectures") or ()
    if _tags(config) != (head == "tags"):
        does = "only labels" if _tags(config) else "does not label"
        raise ModelError(f"{name} {does} words; choose a model that was trained for this job.")
    if head == "spans":
        if not any(each.endswith("ForQuestionAnswering") for each in architectures):
            raise ModelError(f"{name} does not pick out answers; choose a model trained on SQuAD 2.0.")
        return
    classifies = any(each.endswith("ForSequenceClassification") for each in architectures)
    if classifies and head != "logits":
        raise ModelError(f"{name} is a classifier, not an embedder; choose a sentence embedding model.")
    if architectures and not classifies and head == "logits":
        raise ModelError(f"{name} is not a cross-encoder; choose one, such as ms-marco-MiniLM-L6-v2.")


def _tags(config: Mapping[str, Any]) -> bool:
    return any(each.endswith("ForTokenClassification") for each in config.get("architectures") or ())


def _is_convertible(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in _CONVERTIBLE
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def _convert(files: ModelFiles, head: "Head", target: Path, int8: bool) -> None:
    from safetensors import SafetensorError

    from wellread.encoders.conversion import convert

    shards = files.fetch_safetensors()
    try:
        convert(shards, read_config(files), head, target, int8=int8)
    except SafetensorError as error:
        raise files.unloadable(shards[0], error) from error
    except KeyError as error:
        raise ModelError(
            f"{files.name} has no {error.args[0]}, which the BERT layout needs; choose another model."
        ) from None


def _is_named(name: str, pattern: str) -> bool:
    return bool(re.search(pattern, Path(name).name.lower()))
