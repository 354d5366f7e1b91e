"""The head that tells a sentence aimed at an assistant from one that only has the same words."""

from pathlib import Path

import numpy as np

from scripts.training.features import verdict_features
from scripts.training.fitting import fit_linear, held_out, save_head
from scripts.training.phrases import examples_in
from voicerag.operations.check_orders import order_prompt
from voicerag.settings.models import ModelSettings

_FREEDOM = 0.01


def train(data: Path, models: ModelSettings) -> None:
    written = examples_in("orders")
    sentences = written["orders"] + written["innocent"]
    is_order = np.arange(len(sentences)) < len(written["orders"])
    rows = verdict_features(map(order_prompt, sentences), models)
    save_head(f"{models.judge}/order", fit_linear(rows, is_order, _FREEDOM).tensors())
    found = held_out(rows, is_order, sentences, _FREEDOM) > 0
    for name, own in (("orders", is_order), ("innocent sentences", ~is_order)):
        print(f"{found[own].sum()} of {own.sum()} {name} are flagged when left out")
