"""A tiny random checkpoint, converted, against the same network written plainly."""

import json

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from safetensors.numpy import save_file

from voicerag.inference.runtimes import onnx_session
from voicerag.models.conversion.onnx_graph import Graph
from voicerag.models.conversion.parakeet import convert
from voicerag.models.local import recogniser_kind
from voicerag.speech.conformer import Conformer
from voicerag.speech.log_mel import mel_filters, standard_log_mel

MELS, CHANNELS, WIDTH, HEADS, KERNEL, JOINT, TOKENS = 16, 4, 16, 2, 5, 8, 7
CONFIG = {
    "decoder_hidden_size": JOINT,
    "num_decoder_layers": 1,
    "encoder_config": {
        "hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 1,
        "num_mel_bins": MELS, "conv_kernel_size": KERNEL, "subsampling_conv_channels": CHANNELS,
    },
}  # fmt: skip
LAYER, SUBSAMPLING = "encoder.layers.0.", "encoder.subsampling."
NORMS = ("feed_forward1", "self_att", "conv", "feed_forward2", "out")
WITH_BIAS = {
    **{f"{SUBSAMPLING}layers.{n}": (CHANNELS, 1, 3, 3) for n in (0, 2, 5)},
    **{f"{SUBSAMPLING}layers.{n}": (CHANNELS, CHANNELS, 1, 1) for n in (3, 6)},
    f"{SUBSAMPLING}linear": (WIDTH, CHANNELS * MELS // 8),
    **{f"{LAYER}norm_{name}": (WIDTH,) for name in NORMS},
    f"{LAYER}conv.norm": (WIDTH,),
    "encoder_projector": (JOINT, WIDTH),
    "decoder.decoder_projector": (JOINT, JOINT),
    "joint.head": (TOKENS, JOINT),
}
SHAPES = {
    **{f"{name}.weight": shape for name, shape in WITH_BIAS.items()},
    **{f"{name}.bias": shape[:1] for name, shape in WITH_BIAS.items()},
    **{f"{LAYER}feed_forward{n}.linear1.weight": (2 * WIDTH, WIDTH) for n in (1, 2)},
    **{f"{LAYER}feed_forward{n}.linear2.weight": (WIDTH, 2 * WIDTH) for n in (1, 2)},
    **{f"{LAYER}self_attn.{n}_proj.weight": (WIDTH, WIDTH) for n in (*"qkvo", "relative_k")},
    **{f"{LAYER}self_attn.bias_{n}": (HEADS, WIDTH // HEADS) for n in "uv"},
    **{f"{LAYER}conv.norm.running_{n}": (WIDTH,) for n in ("mean", "var")},
    f"{LAYER}conv.pointwise_conv1.weight": (2 * WIDTH, WIDTH, 1),
    f"{LAYER}conv.depthwise_conv.weight": (WIDTH, 1, KERNEL),
    f"{LAYER}conv.pointwise_conv2.weight": (WIDTH, WIDTH, 1),
    "decoder.embedding.weight": (TOKENS, JOINT),
    **{f"decoder.lstm.weight_{n}_l0": (4 * JOINT, JOINT) for n in ("ih", "hh")},
    **{f"decoder.lstm.bias_{n}_l0": (4 * JOINT,) for n in ("ih", "hh")},
}
RANDOM = np.random.default_rng(0)
TENSORS = {
    name: RANDOM.uniform(0.5, 1.5, shape).astype("f4")
    if name.endswith(("var", "weight")) and len(shape) == 1
    else RANDOM.normal(0, np.prod(shape[1:] or 16) ** -0.5, shape).astype("f4")
    for name, shape in SHAPES.items()
}
SAMPLES = RANDOM.normal(0, 0.1, 20_000).astype("f4")
# Two tables are kept in float16 even when no weight is quantised.
ERRORS = {"int8": 0.05, "float": 0.0005}


@pytest.fixture(params=ERRORS)
def allowed(request, monkeypatch):
    """The relative error. Without quantising, it is too small for any slip to hide in."""

    def unquantised(graph, rows, weights):
        return graph.node("MatMul", rows, weights.squeeze().T)

    if request.param == "float":
        monkeypatch.setattr(Graph, "linear", unquantised)
    return ERRORS[request.param]


@pytest.fixture
def folder(tmp_path_factory, allowed):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("target")
    save_file(TENSORS, source / "model.safetensors")
    (source / "config.json").write_text(json.dumps(CONFIG))
    (source / "tokenizer.json").write_text("{}")
    convert(source, target)
    assert recogniser_kind(target) == "parakeet"
    return target


def sigmoid(rows):
    return 1 / (1 + np.exp(-rows))


def swish(rows):
    return rows * sigmoid(rows)


def linear(rows, name):
    return rows @ TENSORS[f"{name}.weight"].squeeze().T + TENSORS.get(f"{name}.bias", 0)


def normed(rows, part):
    standard = (rows - rows.mean(1, keepdims=True)) / rows.std(1, keepdims=True)
    return standard * TENSORS[f"{LAYER}norm_{part}.weight"] + TENSORS[f"{LAYER}norm_{part}.bias"]


def subsampled(mel):
    def halved(planes, number):
        name = f"{SUBSAMPLING}layers.{number}"
        patches = sliding_window_view(np.pad(planes, ((1, 1), (1, 1), (0, 0))), (3, 3), (0, 1))
        products = patches[::2, ::2] * TENSORS[f"{name}.weight"][:, 0]
        return products.sum((3, 4)) + TENSORS[f"{name}.bias"]

    # The encoder is given a frame of zeros ahead of the clip, and drops its output.
    planes = halved(np.pad(mel, ((8, 0), (0, 0)))[..., None], 0).clip(0)
    for number in (2, 5):
        planes = linear(halved(planes, number), f"{SUBSAMPLING}layers.{number + 1}").clip(0)
    return linear(planes.transpose(0, 2, 1).reshape(len(planes), -1)[1:], f"{SUBSAMPLING}linear")


def feed_forward(rows, part):
    wide = linear(normed(rows, part), f"{LAYER}{part}.linear1")
    return linear(swish(wide), f"{LAYER}{part}.linear2") / 2


def attention(rows):
    name, count = f"{LAYER}self_attn", len(rows)
    query, key, value = (linear(rows, f"{name}.{n}_proj").reshape(count, HEADS, -1) for n in "qkv")
    distances = np.subtract.outer(range(count), range(count))
    angles = distances[..., None] / 10_000 ** (np.arange(WIDTH) // 2 * 2 / WIDTH)
    positions = np.where(np.arange(WIDTH) % 2, np.cos(angles), np.sin(angles))
    relative = linear(positions, f"{name}.relative_k_proj").reshape(count, count, HEADS, -1)
    scores = np.einsum("ihd,jhd->hij", query + TENSORS[f"{name}.bias_u"], key)
    scores = scores + np.einsum("ihd,ijhd->hij", query + TENSORS[f"{name}.bias_v"], relative)
    shares = np.exp(scores / np.sqrt(WIDTH / HEADS))
    mixed = np.einsum("hij,jhd->ihd", shares / shares.sum(2, keepdims=True), value)
    return linear(mixed.reshape(count, WIDTH), f"{name}.o_proj")


def convolution(rows):
    name = f"{LAYER}conv"
    signal, gate = np.split(linear(rows, f"{name}.pointwise_conv1"), 2, axis=1)
    padded = np.pad(signal * sigmoid(gate), ((KERNEL // 2,) * 2, (0, 0)))
    kernel = TENSORS[f"{name}.depthwise_conv.weight"][:, 0]
    convolved = (sliding_window_view(padded, KERNEL, 0) * kernel).sum(2)
    parts = ("running_mean", "running_var", "weight", "bias")
    mean, variance, gain, bias = (TENSORS[f"{name}.norm.{part}"] for part in parts)
    standard = (convolved - mean) / np.sqrt(variance)
    return linear(swish(standard * gain + bias), f"{name}.pointwise_conv2")


def error(got, wanted):
    assert got.shape == wanted.shape
    return np.linalg.norm(got - wanted) / np.linalg.norm(wanted)


def test_the_encoder_agrees_with_plain_arithmetic(folder, allowed):
    rows = subsampled(standard_log_mel(SAMPLES, mel_filters(MELS, fft=512)))
    rows = rows + feed_forward(rows, "feed_forward1")
    rows = rows + attention(normed(rows, "self_att"))
    rows = rows + convolution(normed(rows, "conv"))
    rows = rows + feed_forward(rows, "feed_forward2")
    wanted = linear(normed(rows, "out"), "encoder_projector")
    encoder = Conformer(folder / "encoder.onnx", threads=1)
    frames = encoder.encode(SAMPLES, encoder.nothing, lambda: False).frames
    assert error(frames, wanted) < allowed


@pytest.mark.parametrize("known", [1, 7, 15])
def test_going_on_from_known_frames_gives_the_same_frames(folder, allowed, known):
    encoder = Conformer(folder / "encoder.onnx", threads=1)
    whole = encoder.encode(SAMPLES, encoder.nothing, lambda: False)
    resumed = encoder.encode(SAMPLES, whole.first(known), lambda: False)
    assert error(resumed.frames, whole.frames) < allowed
    assert error(resumed.memories[0], whole.memories[0]) < allowed


def test_the_decoder_agrees_with_plain_arithmetic(folder, allowed):
    tokens = np.array([0, 3, 6], np.int64)
    hidden, cell, frames = np.random.default_rng(1).normal(0, 1, (3, 3, JOINT)).astype("f4")
    feeds = {"tokens": tokens, "states": np.hstack([hidden, cell]), "frames": frames}
    logits, after = onnx_session(folder / "decoder.onnx", 1).run(None, feeds)
    gates = sum(
        rows @ TENSORS[f"decoder.lstm.weight_{n}_l0"].T + TENSORS[f"decoder.lstm.bias_{n}_l0"]
        for n, rows in {"ih": TENSORS["decoder.embedding.weight"][tokens], "hh": hidden}.items()
    )
    admit, keep, news, show = np.split(gates, 4, axis=1)
    cell = sigmoid(keep) * cell + sigmoid(admit) * np.tanh(news)
    hidden = sigmoid(show) * np.tanh(cell)
    joint = (frames + linear(hidden, "decoder.decoder_projector")).clip(0)
    assert error(after, np.hstack([hidden, cell])) < allowed
    assert error(logits, linear(joint, "joint.head")) < allowed
