"""The small models that `scripts/training` makes, which ship in `voicerag/heads`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Vectors

FOLDER = Path(__file__).parents[1] / "heads"


@dataclass(frozen=True, eq=False)
class Linear:
    """`weights` is one vector for a yes or no, and has a row a class otherwise."""

    weights: Vectors
    bias: Vectors

    @classmethod
    def of(cls, tensors: Mapping[str, Vectors], prefix: str = "") -> Self:
        return cls(tensors[f"{prefix}weights"], tensors[f"{prefix}bias"])

    def tensors(self, prefix: str = "") -> dict[str, Vectors]:
        return {f"{prefix}weights": self.weights, f"{prefix}bias": self.bias}

    def __call__(self, features: Vectors) -> Vectors:
        """The log-odds for one row of features, or for each of several."""
        scores = cosines(np.atleast_2d(features), self.weights) + self.bias
        return scores if features.ndim > 1 else np.asarray(scores[0])


@cache
def load_head(name: str) -> Mapping[str, Vectors]:
    return load_file(FOLDER / f"{name}.safetensors")
