"""The trained weights that turn named signals into the decisions of selection."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from voicerag.inference.heads import load_head
from voicerag.inference.interfaces import Vectors

Signals = Mapping[str, float | Vectors]


@dataclass(frozen=True)
class SelectionHeads:
    """Whether a turn leans on the call, which passage and sentence to take, and how surely."""

    leaning: Signals
    rank: Signals
    mark: Signals
    confidence: Signals

    @classmethod
    def trained_for(cls, judge: str) -> Self:
        names = ("leaning", "rank", f"{judge}/mark", f"{judge}/confidence")
        return cls(*map(load_head, names))


def log_odds(signals: Signals, weights: Signals) -> float:
    known = {**signals, "bias": 1}
    return sum(float(np.dot(weight, known[name])) for name, weight in weights.items())


def chance(signals: Signals, weights: Signals) -> float:
    return (1 + math.tanh(log_odds(signals, weights) / 2)) / 2
