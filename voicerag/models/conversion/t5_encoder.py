"""Flan-T5's encoder to CTranslate2 int8."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderSpec

from voicerag.models.conversion.checkpoint import Checkpoint
from voicerag.models.conversion.encoder import save_encoder, store_int8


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
    store_int8(encoder.embeddings[0], tensor("shared.weight"))
    for number, layer in enumerate(encoder.layer):
        _fill_attention(layer.self_attention, checkpoint, f"encoder.block.{number}.layer.0")
        dense = f"encoder.block.{number}.layer.1"
        layer.ffn.layer_norm.gamma = tensor(f"{dense}.layer_norm.weight")
        store_int8(layer.ffn.linear_0, tensor(f"{dense}.DenseReluDense.wi_0.weight"))
        store_int8(layer.ffn.linear_0_noact, tensor(f"{dense}.DenseReluDense.wi_1.weight"))
        store_int8(layer.ffn.linear_1, tensor(f"{dense}.DenseReluDense.wo.weight"))
    save_encoder(encoder, checkpoint, source, target)


def _fill_attention(attention: Any, checkpoint: Checkpoint, prefix: str) -> None:
    tensor = checkpoint.tensor
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = tensor(f"{prefix}.layer_norm.weight")
    for linear, parts in zip(attention.linear, ("qkv", "o"), strict=True):
        store_int8(linear, tensor(*(f"{prefix}.SelfAttention.{part}.weight" for part in parts)))
    # The first layer's position bias serves every layer.
    attention.relative_attention_bias = tensor(
        "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
    )
    attention.relative_attention_max_distance = np.int32(
        checkpoint.config["relative_attention_max_distance"]
    )
