"""Flan-T5's encoder to CTranslate2 int8."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec

from voicerag.models.conversion.checkpoint import Checkpoint, Weights


def convert(source: Path, target: Path) -> None:
    checkpoint = Checkpoint(source)
    config, tensor = checkpoint.config, checkpoint.tensor
    encoder = TransformerEncoderSpec(
        config["num_layers"],
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    encoder.scale_embeddings = False
    encoder.layer_norm.gamma = tensor("encoder.final_layer_norm.weight")
    _store(encoder.embeddings[0], tensor("shared.weight"))
    for number, layer in enumerate(encoder.layer):
        _fill_attention(layer.self_attention, checkpoint, f"encoder.block.{number}.layer.0")
        dense = f"encoder.block.{number}.layer.1"
        layer.ffn.layer_norm.gamma = tensor(f"{dense}.layer_norm.weight")
        _store(layer.ffn.linear_0, tensor(f"{dense}.DenseReluDense.wi_0.weight"))
        _store(layer.ffn.linear_0_noact, tensor(f"{dense}.DenseReluDense.wi_1.weight"))
        _store(layer.ffn.linear_1, tensor(f"{dense}.DenseReluDense.wo.weight"))

    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(checkpoint.vocabulary())
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)


def _fill_attention(attention: Any, checkpoint: Checkpoint, prefix: str) -> None:
    tensor = checkpoint.tensor
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = tensor(f"{prefix}.layer_norm.weight")
    for linear, parts in zip(attention.linear, ("qkv", "o"), strict=True):
        _store(linear, tensor(*(f"{prefix}.SelfAttention.{part}.weight" for part in parts)))
    # The first layer's position bias serves every layer.
    attention.relative_attention_bias = tensor(
        "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
    )
    attention.relative_attention_max_distance = np.int32(
        checkpoint.config["relative_attention_max_distance"]
    )


def _store(layer: Any, weights: Weights) -> None:
    """Quantised at once: CTranslate2 would first hold the whole model as floats."""
    largest = np.abs(weights).max(axis=1)
    layer.weight_scale = 127 / np.where(largest == 0, np.float32(127), largest)
    layer.weight = np.rint(weights * layer.weight_scale[:, None]).astype(np.int8)
