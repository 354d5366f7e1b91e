"""Flan-T5 to CTranslate2 int8."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec

from voicerag.models.conversion.checkpoint import Checkpoint, Weights


def convert(source: Path, target: Path) -> None:
    checkpoint = Checkpoint(source)
    config = checkpoint.config
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    _fill_stack(spec.encoder, checkpoint, "encoder")
    _fill_stack(spec.decoder, checkpoint, "decoder")

    vocabulary = checkpoint.vocabulary()
    embeddings = checkpoint.tensor("shared.weight")
    _store(spec.encoder.embeddings[0], embeddings)
    _store(spec.decoder.embeddings, embeddings)
    _store(spec.decoder.projection, checkpoint.tensor("lm_head.weight"))
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"

    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)


def _fill_stack(stack: Any, checkpoint: Checkpoint, side: str) -> None:
    tensor = checkpoint.tensor
    stack.scale_embeddings = False
    stack.layer_norm.gamma = tensor(f"{side}.final_layer_norm.weight")
    # The first layer's position bias serves every layer.
    bias = tensor(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    max_distance = np.int32(checkpoint.config["relative_attention_max_distance"])
    for number, layer in enumerate(stack.layer):
        block = f"{side}.block.{number}.layer"
        _fill_attention(layer.self_attention, checkpoint, f"{block}.0", "SelfAttention", "qkv o")
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = max_distance
        if side == "decoder":
            _fill_attention(layer.attention, checkpoint, f"{block}.1", "EncDecAttention", "q kv o")
        dense = f"{block}.{2 if side == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = tensor(f"{dense}.layer_norm.weight")
        _store(layer.ffn.linear_0, tensor(f"{dense}.DenseReluDense.wi_0.weight"))
        _store(layer.ffn.linear_0_noact, tensor(f"{dense}.DenseReluDense.wi_1.weight"))
        _store(layer.ffn.linear_1, tensor(f"{dense}.DenseReluDense.wo.weight"))


def _fill_attention(
    attention: Any, checkpoint: Checkpoint, prefix: str, module: str, fused: str
) -> None:
    """Each word of `fused` lists the projections that CTranslate2 keeps in one matrix."""
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = checkpoint.tensor(f"{prefix}.layer_norm.weight")
    for linear, parts in zip(attention.linear, fused.split(), strict=True):
        _store(linear, checkpoint.tensor(*(f"{prefix}.{module}.{part}.weight" for part in parts)))


def _store(layer: Any, weights: Weights) -> None:
    """Quantised at once: CTranslate2 would first hold the whole model as floats, over 3 GB."""
    largest = np.abs(weights).max(axis=1)
    layer.weight_scale = 127 / np.where(largest == 0, np.float32(127), largest)
    layer.weight = np.rint(weights * layer.weight_scale[:, None]).astype(np.int8)
