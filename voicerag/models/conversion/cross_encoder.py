"""A BERT cross-encoder to CTranslate2 int8, without its classifier, which our head replaces."""

from pathlib import Path
from typing import Any

from ctranslate2.specs import Activation, EmbeddingsMerge, TransformerEncoderSpec

from voicerag.models.conversion.checkpoint import Checkpoint
from voicerag.models.conversion.encoder import save_encoder, store_int8


def convert(source: Path, target: Path) -> None:
    checkpoint = Checkpoint(source)
    config, tensor = checkpoint.config, checkpoint.tensor
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for embeddings, name in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        store_int8(embeddings, tensor(f"bert.embeddings.{name}_embeddings.weight"))
    encoder.position_encodings.encodings = tensor("bert.embeddings.position_embeddings.weight")

    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))

    def fill_linear(linear: Any, *names: str) -> None:
        store_int8(linear, tensor(*(f"{name}.weight" for name in names)))
        linear.bias = tensor(*(f"{name}.bias" for name in names))

    fill_norm(encoder.layernorm_embedding, "bert.embeddings")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"bert.encoder.layer.{number}", layer.self_attention
        projections = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        fill_linear(attention.linear[0], *projections)
        fill_linear(attention.linear[1], f"{at}.attention.output.dense")
        fill_norm(attention.layer_norm, f"{at}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{at}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{at}.output")
    save_encoder(encoder, checkpoint, source, target)
