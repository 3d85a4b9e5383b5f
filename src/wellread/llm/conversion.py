"""Converts Llama-layout safetensors to GGUF, a few rows at a time."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy to read bfloat16)
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from wellread.core.errors import ModelError
from wellread.core.progress import Observer, Progress
from wellread.hub import ModelFiles, require_space
from wellread.llm.vocabulary import add_vocabulary

Config = Mapping[str, Any]

_SMALL_MODEL = 10**9  # parameters, below which four bits do visible harm and save little
_PIECE_VALUES = 2**18  # quantised at a time, which stays in the processor's cache
_BLOCK_VALUES = 32


@dataclass(frozen=True, slots=True)
class _Tensor:
    shard: Path
    source: str
    name: str
    shape: tuple[int, ...]


def convert(files: ModelFiles, target: Path, threads: int, observer: Observer) -> None:
    config = files.read_json("config.json")
    with closing(gguf.GGUFWriter(target, "llama")) as writer:
        # Whatever can be refused is refused before gigabytes are downloaded.
        try:
            _add_architecture(writer, files.name, config)
            add_vocabulary(writer, files, config)
        except KeyError as error:
            raise ModelError(
                f"{files.name} does not state its {error.args[0]}; choose a GGUF build of it."
            ) from None
        tensors = [
            tensor for shard in files.fetch_safetensors() for tensor in _list_tensors(files, shard, config)
        ]
        with ThreadPoolExecutor(threads) as pool:
            for done, total in _write(writer, tensors, config, pool, target):
                observer(Progress(f"Converting {files.name}", done, total, "bytes"))


def _add_architecture(writer: gguf.GGUFWriter, model: str, config: Config) -> None:
    scaling = _rope(config).get("rope_type") or _rope(config).get("type") or "default"
    if (
        config.get("model_type") != "llama"
        or scaling not in ("default", "llama3")
        or "quantization_config" in config
    ):
        kind = config.get("model_type") if config.get("model_type") != "llama" else "a variant of Llama"
        raise ModelError(
            f"Cannot convert {model}: its layout is {kind}, not plain Llama; choose a GGUF build of it."
        )
    writer.add_name(Path(model).name)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(_rope(config)["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _list_tensors(files: ModelFiles, shard: Path, config: Config) -> Iterator[_Tensor]:
    try:
        with safe_open(shard, "numpy") as stored:
            shapes = {source: tuple(stored.get_slice(source).get_shape()) for source in stored.offset_keys()}
    except SafetensorError as error:
        raise files.unloadable(shard, error) from error
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, shape in shapes.items():
        if name := names.get_name(source, try_suffixes=(".weight", ".bias")):
            if not source.endswith("inv_freq"):  # llama.cpp computes these itself
                yield _Tensor(shard, source, name, shape)
        else:
            raise ModelError(
                f"Cannot convert {files.name}: Llama has no {source}; choose a GGUF build of it."
            )


def _write(
    writer: gguf.GGUFWriter, tensors: list[_Tensor], config: Config, pool: Executor, target: Path
) -> Iterator[tuple[int, int]]:
    """Write the file, yielding the bytes done and their total."""
    small = sum(math.prod(tensor.shape) for tensor in tensors) < _SMALL_MODEL
    precisions = [_precision(tensor, small) for tensor in tensors]
    sizes = []
    for tensor, precision in zip(tensors, precisions, strict=True):
        sizes.append(math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, precision)))
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), sizes[-1], precision)
    if (stretch := _rope_stretch(config)) is not None:
        writer.add_tensor_info("rope_freqs.weight", stretch.shape, stretch.dtype, stretch.nbytes)
    require_space(target.parent, sum(sizes), "convert the chat model")

    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for index, (tensor, precision) in enumerate(zip(tensors, precisions, strict=True)):
        yield sum(sizes[:index]), sum(sizes)
        writer.write_tensor_data(_quantize(_read(tensor, config), precision, pool))
    if stretch is not None:
        writer.write_tensor_data(stretch)
    yield sum(sizes), sum(sizes)


def _precision(tensor: _Tensor, small: bool) -> Precision:
    if len(tensor.shape) == 1 or tensor.shape[-1] % _BLOCK_VALUES:
        return Precision.F32
    return Precision.Q8_0 if small or not tensor.name.startswith("blk.") else Precision.Q4_0


def _read(tensor: _Tensor, config: Config) -> NDArray[Any]:
    # Opened for each tensor, so that the pages already read do not stay mapped.
    with safe_open(tensor.shard, "numpy") as stored:
        values: NDArray[Any] = stored.get_tensor(tensor.source)
    if ".attn_q." in tensor.name or ".attn_k." in tensor.name:
        # transformers rotates a head's two halves against each other; llama.cpp, neighbouring rows.
        halves = values.reshape(-1, 2, _head_size(config) // 2, *values.shape[1:])
        return halves.swapaxes(1, 2).reshape(values.shape)
    return values


def _quantize(values: NDArray[Any], precision: Precision, pool: Executor) -> NDArray[Any]:
    if precision == Precision.F32:
        return values.astype(np.float32)
    pieces = np.array_split(values, min(len(values), math.ceil(values.size / _PIECE_VALUES)))
    return np.concatenate(
        list(pool.map(lambda piece: gguf.quantize(piece.astype(np.float32), precision), pieces))
    )


def _head_size(config: Config) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _rope(config: Config) -> Config:
    """The rotary position settings, from wherever this version of transformers saved them."""
    stated = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), **stated}


def _rope_stretch(config: Config) -> NDArray[np.float32] | None:
    """How much Llama 3 slows each rotation: the slowest by its `factor`, the fastest not at all."""
    rope, size = _rope(config), _head_size(config)
    if rope.get("rope_type") != "llama3":
        return None
    wavelengths = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    speeds = np.interp(turns, [rope["low_freq_factor"], rope["high_freq_factor"]], [1 / rope["factor"], 1])
    return np.asarray(1 / speeds, np.float32)
