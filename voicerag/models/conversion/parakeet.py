"""Parakeet TDT to two ONNX graphs: an encoder that can go on from earlier frames, and a decoder."""

import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto

from voicerag.models.conversion.checkpoint import Checkpoint, Weights
from voicerag.models.conversion.onnx_graph import Graph

# In frames of 80 ms. Frames further apart than this are taken to be this far apart.
_FURTHEST = 256


def convert(source: Path, target: Path) -> None:
    checkpoint = Checkpoint(source)
    _Encoder(checkpoint, Graph(target / "encoder.onnx")).write()
    _write_decoder(checkpoint, Graph(target / "decoder.onnx"))
    for name in ("tokenizer.json", "config.json"):
        shutil.copy(source / name, target)


class _Encoder:
    """A FastConformer. A layer's `memory` is a row a frame: key, value and convolution's input."""

    def __init__(self, checkpoint: Checkpoint, graph: Graph) -> None:
        self._tensor, self._graph, self._node = checkpoint.tensor, graph, graph.node
        self._config = config = checkpoint.config["encoder_config"]
        self._width, self._heads = config["hidden_size"], config["num_attention_heads"]

    def write(self) -> None:
        graph, node, config = self._graph, self._node, self._config
        rows = self._subsampled(graph.input("mel", np.float32, (None, config["num_mel_bins"])))
        # Every distance from a new frame to any frame, and which of them each such pair has.
        distances = graph.input("distances", np.int64, (None,))
        self._distances = node("Add", node("Clip", distances, -_FURTHEST, _FURTHEST), _FURTHEST)
        self._pairs = graph.input("pairs", np.int64, (self._heads, None, None))
        self._windows = graph.input("windows", np.int64, (None, config["conv_kernel_size"]))
        outputs = {}
        for number in range(config["num_hidden_layers"]):
            memory = graph.input(f"memory{number}", np.float32, (None, 3 * self._width))
            rows, outputs[f"added{number}"] = self._layer(rows, memory, f"encoder.layers.{number}")
        graph.save({"frames": self._exact_linear(rows, "encoder_projector"), **outputs})

    def _subsampled(self, mel: str) -> str:
        """The first frame is dropped: its input is only there as the next one's context."""
        node, name = self._node, "encoder.subsampling"
        planes = node("Unsqueeze", mel, [0, 1])
        channels = self._config["subsampling_conv_channels"]
        halving = {"strides": [2, 2], "pads": [1] * 4}
        depthwise = {**halving, "group": channels}
        for number, options in {0: halving, 2: depthwise, 3: {}, 5: depthwise, 6: {}}.items():
            weights = self._weight_and_bias(f"{name}.layers.{number}")
            planes = node("Conv", planes, *weights, **options)
            planes = planes if options is depthwise else node("Relu", planes)
        rows = node("Flatten", node("Transpose", planes, perm=[0, 2, 1, 3]), axis=2)
        return self._exact_linear(node("Slice", rows, [1], [2**31], [0]), f"{name}.linear")

    def _layer(self, rows: str, memory: str, name: str) -> tuple[str, str]:
        node = self._node
        keys, values, gated = self._graph.columns(memory, self._width, 3)
        rows = node("Add", rows, self._feed_forward(rows, name, "feed_forward1"))
        attended, key, value = self._attention(rows, keys, values, name)
        rows = node("Add", rows, attended)
        convolved, new_gated = self._convolution(rows, gated, name)
        rows = node("Add", rows, convolved)
        rows = node("Add", rows, self._feed_forward(rows, name, "feed_forward2"))
        return self._normed(rows, f"{name}.norm_out"), node("Concat", key, value, new_gated, axis=1)

    def _feed_forward(self, rows: str, layer: str, part: str) -> str:
        wide = self._linear(self._normed(rows, f"{layer}.norm_{part}"), f"{layer}.{part}.linear1")
        halved = self._tensor(f"{layer}.{part}.linear2.weight") / np.float32(2)
        return self._graph.linear(self._swish(wide), halved)

    def _attention(self, rows: str, keys: str, values: str, layer: str) -> tuple[str, str, str]:
        node, name = self._node, f"{layer}.self_attn"
        normed = self._normed(rows, f"{layer}.norm_self_att")
        projected = self._linear(normed, *(f"{name}.{part}_proj" for part in "qkv"))
        query, key, value = self._graph.columns(projected, self._width, 3)

        def by_head(rows: str, *order: int) -> str:
            return node("Transpose", node("Reshape", rows, [0, self._heads, -1]), perm=order)

        def scores(bias: str, against: str) -> str:
            biased = node("Add", query, self._tensor(f"{name}.{bias}").ravel())
            return node("MatMul", by_head(biased, 1, 0, 2), by_head(against, 1, 2, 0))

        table = self._sinusoids() @ self._tensor(f"{name}.relative_k_proj.weight").T
        relative = node("Gather", table.astype(np.float16), self._distances)
        by_distance = scores("bias_v", node("Cast", relative, to=TensorProto.FLOAT))
        by_content = scores("bias_u", node("Concat", keys, key, axis=0))
        total = node("Add", by_content, node("GatherElements", by_distance, self._pairs, axis=2))
        scale = np.array((self._width / self._heads) ** -0.5, np.float32)
        shares = node("Softmax", node("Mul", total, scale), axis=2)
        mixed = node("MatMul", shares, by_head(node("Concat", values, value, axis=0), 1, 0, 2))
        joined = node("Flatten", node("Transpose", mixed, perm=[1, 0, 2]), axis=1)
        return self._linear(joined, f"{name}.o_proj"), key, value

    def _convolution(self, rows: str, earlier: str, layer: str) -> tuple[str, str]:
        """As a gather and a product, which the runtime does far faster than a grouped Conv."""
        node, tensor, name = self._node, self._tensor, f"{layer}.conv"
        wide = self._linear(self._normed(rows, f"{layer}.norm_conv"), f"{name}.pointwise_conv1")
        signal, gate = self._graph.columns(wide, self._width, 2)
        gated = node("Mul", signal, node("Sigmoid", gate))
        reach = self._config["conv_kernel_size"] // 2
        padded = node("Pad", node("Concat", earlier, gated, axis=0), [reach, 0, reach, 0])
        # The batch norm is folded into the kernel.
        gain = tensor(f"{name}.norm.weight") / np.sqrt(tensor(f"{name}.norm.running_var") + 1e-5)
        bias = tensor(f"{name}.norm.bias") - gain * tensor(f"{name}.norm.running_mean")
        kernel = tensor(f"{name}.depthwise_conv.weight")[:, 0].T * gain
        products = node("Mul", node("Gather", padded, self._windows), kernel)
        convolved = node("Add", node("ReduceSum", products, [1], keepdims=0), bias)
        return self._linear(self._swish(convolved), f"{name}.pointwise_conv2"), gated

    def _sinusoids(self) -> Weights:
        rates = 10_000.0 ** -(np.arange(0, self._width, 2) / self._width)
        angles = np.outer(np.arange(-_FURTHEST, _FURTHEST + 1), rates)
        return np.dstack([np.sin(angles), np.cos(angles)]).reshape(-1, self._width).astype("f4")

    def _linear(self, rows: str, *names: str) -> str:
        return self._graph.linear(rows, self._tensor(*(f"{name}.weight" for name in names)))

    def _exact_linear(self, rows: str, name: str) -> str:
        return self._node("Gemm", rows, *self._weight_and_bias(name), transB=1)

    def _normed(self, rows: str, name: str) -> str:
        return self._node("LayerNormalization", rows, *self._weight_and_bias(name))

    def _swish(self, rows: str) -> str:
        return self._node("Mul", rows, self._node("Sigmoid", rows))

    def _weight_and_bias(self, name: str) -> tuple[Weights, Weights]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")


def _write_decoder(checkpoint: Checkpoint, graph: Graph) -> None:
    """One step for each row: the LSTM reads a token, and the joint network scores a frame."""
    tensor, node = checkpoint.tensor, graph.node
    width, layers = (
        checkpoint.config[key] for key in ("decoder_hidden_size", "num_decoder_layers")
    )

    def linear(rows: str, name: str) -> str:
        """`name` has a gap for "weight" or "bias"."""
        product = graph.linear(rows, tensor(name.format("weight")))
        return node("Add", product, tensor(name.format("bias")))

    embeddings = tensor("decoder.embedding.weight").astype(np.float16)
    rows = node("Gather", embeddings, graph.input("tokens", np.int64, (None,)))
    rows = node("Cast", rows, to=TensorProto.FLOAT)
    before = graph.input("states", np.float32, (None, 2 * layers * width))
    states = graph.columns(before, width, 2 * layers)
    for number in range(layers):
        given = linear(rows, f"decoder.lstm.{{}}_ih_l{number}")
        gates = node("Add", given, linear(states[2 * number], f"decoder.lstm.{{}}_hh_l{number}"))
        admit, keep, news, show = graph.columns(gates, width, 4)
        kept = node("Mul", node("Sigmoid", keep), states[2 * number + 1])
        cell = node("Add", kept, node("Mul", node("Sigmoid", admit), node("Tanh", news)))
        rows = node("Mul", node("Sigmoid", show), node("Tanh", cell))
        states[2 * number : 2 * number + 2] = rows, cell
    frames = graph.input("frames", np.float32, (None, width))
    joint = node("Relu", node("Add", frames, linear(rows, "decoder.decoder_projector.{}")))
    graph.save({"logits": linear(joint, "joint.head.{}"), "after": node("Concat", *states, axis=1)})
