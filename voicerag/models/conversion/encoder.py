"""What the conversions of text encoders share."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerEncoderModelSpec

from voicerag.models.conversion.checkpoint import Checkpoint, Weights


def store_int8(layer: Any, weights: Weights) -> None:
    """Quantised at once: CTranslate2 would first hold the whole model as floats."""
    largest = np.abs(weights).max(axis=1)
    layer.weight_scale = 127 / np.where(largest == 0, np.float32(127), largest)
    layer.weight = np.rint(weights * layer.weight_scale[:, None]).astype(np.int8)


def save_encoder(encoder: Any, checkpoint: Checkpoint, source: Path, target: Path) -> None:
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(checkpoint.vocabulary())
    spec.config.layer_norm_epsilon = checkpoint.config.get("layer_norm_eps")
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
