"""Builds an ONNX graph from BERT-layout safetensors, out of ONNX Runtime's fused operators."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from wellread.encoders.layout import first_position
from wellread.encoders.weights import Weights, distance_buckets

Head = Literal["tokens", "first token", "logits", "spans", "tags"]

_FUSED = "com.microsoft"
_UNTYPED = {"distilbert", "mpnet"}
_LARGEST_WEIGHT = 63  # AVX2 adds pairs of products in 16 bits, which the full ±127 would overflow


def convert(
    shards: Sequence[Path], config: Mapping[str, Any], head: Head, target: Path, *, int8: bool
) -> None:
    """Write a graph from the token ids and types of unpadded texts to `head`."""
    graph = _Graph(Weights(shards), config, int8)
    hidden = graph.embed()
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        only_first = head in ("first token", "logits") and layer == layers - 1
        hidden = graph.encode(hidden, f"encoder.layer.{layer}", only_first)
    if head == "logits":
        hidden = graph.classify(hidden)
    elif head == "spans":
        hidden = graph.point(hidden)
    elif head == "tags":
        hidden = graph.tag(hidden)
    target.write_bytes(graph.serialize(hidden))


class _Graph:
    """Each method appends nodes, and returns the name of the value that they compute."""

    def __init__(self, weights: Weights, config: Mapping[str, Any], int8: bool) -> None:
        self._weights, self._config, self._int8 = weights, config, int8
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        empty = helper.make_graph([], "encoder", [], [])
        self._model = helper.make_model(empty, opset_imports=versions, ir_version=8)
        self._graph = self._model.graph  # filled in place, since each of onnx's helpers copies the weights

    def embed(self) -> str:
        start = first_position(self._config)
        positions = self._constant(self._weights.read("embeddings.position_embeddings.weight")[start:])
        length = self._node("Shape", "input_ids", start=1, end=2)
        places = self._node("Slice", positions, self._constant(np.array([0], np.int64)), length)
        # Half precision loses nothing that matters here, and this table is most of the file.
        words = self._constant(self._weights.read("embeddings.word_embeddings.weight", np.float16))
        tokens = self._node("Cast", self._node("Gather", words, "input_ids"), to=TensorProto.FLOAT)
        if self._config["model_type"] not in _UNTYPED:
            types = self._float("embeddings.token_type_embeddings.weight")
            places = self._node("Add", self._node("Gather", types, "token_type_ids"), places)
        return self._normalize(tokens, places, "embeddings.LayerNorm")

    def encode(self, hidden: str, layer: str, only_first: bool) -> str:
        attended = self._attend(hidden, f"{layer}.attention.self")
        if only_first:  # nothing reads the other tokens from here on, which saves most of a layer
            first = self._constant(np.array([0], np.int64))
            attended, hidden = (self._node("Gather", each, first, axis=1) for each in (attended, hidden))
        projected = self._dense(attended, f"{layer}.attention.output.dense")
        hidden = self._normalize(projected, hidden, f"{layer}.attention.output.LayerNorm")
        gelu = "FastGelu" if self._int8 else "Gelu"  # twice as fast, and off by less than rounding to int8 is
        widened = self._node(gelu, self._dense(hidden, f"{layer}.intermediate.dense"), domain=_FUSED)
        # A few of MPNet's activations here are so large that int8 rounds the others away.
        narrow = self._float_dense if self._config["model_type"] == "mpnet" else self._dense
        narrowed = narrow(widened, f"{layer}.output.dense")
        return self._normalize(narrowed, hidden, f"{layer}.output.LayerNorm")

    def classify(self, first_token: str) -> str:
        if self._config["model_type"] == "distilbert":
            return self._float_dense(
                self._node("Relu", self._float_dense(first_token, "pre_classifier")), "classifier"
            )
        is_bert = self._config["model_type"] == "bert"
        pooler, scorer = (
            ("pooler.dense", "classifier") if is_bert else ("classifier.dense", "classifier.out_proj")
        )
        return self._float_dense(self._node("Tanh", self._float_dense(first_token, pooler)), scorer)

    def point(self, tokens: str) -> str:
        """For each token, the logits of an answer's starting and ending there."""
        return self._float_dense(tokens, "qa_outputs")

    def tag(self, tokens: str) -> str:
        """For each token, a logit for each label."""
        return self._float_dense(tokens, "classifier")

    def serialize(self, output: str) -> bytes:
        for name in ("input_ids", "token_type_ids"):
            self._graph.input.append(
                helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            )
        self._graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        return bytes(self._model.SerializeToString())

    def _attend(self, hidden: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        if self._config["model_type"] == "mpnet":  # the int8 attention operator takes no bias
            projected = [self._dense(hidden, part) for part in parts]
            return self._node(
                "MultiHeadAttention", *projected, "", "", self._distance_bias, domain=_FUSED, num_heads=heads
            )
        matrix = np.concatenate([self._weights.read(f"{part}.weight") for part in parts]).T
        bias = self._constant(np.concatenate([self._weights.read(f"{part}.bias") for part in parts]))
        if not self._int8:
            return self._node(
                "Attention", hidden, self._constant(matrix), bias, domain=_FUSED, num_heads=heads
            )
        codes, scale, zero = (f"{name}.{part}" for part in ("codes", "scale", "zero"))
        self._graph.node.append(helper.make_node("DynamicQuantizeLinear", [hidden], [codes, scale, zero]))
        weights, scales = self._quantized(matrix)
        inputs = (codes, weights, bias, scale, scales, "", zero)
        return self._node("QAttention", *inputs, domain=_FUSED, num_heads=heads)

    @cached_property
    def _distance_bias(self) -> str:
        """What every layer of MPNet adds to each head's attention, by how far apart two tokens are."""
        buckets = self._constant(distance_buckets(self._config["max_position_embeddings"]))
        length = self._node("Shape", "input_ids", start=1, end=2)
        corner = self._node("Concat", length, length, axis=0)
        used = self._node("Slice", buckets, self._constant(np.zeros(2, np.int64)), corner)
        by_head = self._weights.read("encoder.relative_attention_bias.weight").T[None]
        return self._node("Gather", self._constant(by_head), used, axis=2)

    def _dense(self, value: str, name: str) -> str:
        if not self._int8:
            return self._float_dense(value, name)
        weights, scales = self._quantized(self._weights.read(f"{name}.weight").T)
        bias = self._float(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", value, weights, scales, "", bias, domain=_FUSED)

    def _float_dense(self, value: str, name: str) -> str:
        product = self._node("MatMul", value, self._constant(self._weights.read(f"{name}.weight").T))
        return self._node("Add", product, self._float(f"{name}.bias"))

    def _normalize(self, value: str, residual: str, name: str) -> str:
        inputs = (
            self._node("Add", value, residual),
            self._float(f"{name}.weight"),
            self._float(f"{name}.bias"),
        )
        return self._node(
            "LayerNormalization", *inputs, epsilon=float(self._config.get("layer_norm_eps", 1e-12))
        )

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _quantized(self, matrix: NDArray[np.float32]) -> tuple[str, str]:
        """Int8 weights, and a scale for each column."""
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(_LARGEST_WEIGHT)
        return self._constant(np.rint(matrix / scales).astype(np.int8)), self._constant(scales)

    def _float(self, name: str) -> str:
        return self._constant(self._weights.read(name))

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
