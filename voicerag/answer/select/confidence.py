"""The chance that a reply is right: a logistic model over the judge's scores and the search's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from voicerag.settings.models import JudgeName


@dataclass(frozen=True)
class Weights:
    """One model for when the passage was read, and one for when the reply was judged as well."""

    after_reading: Mapping[str, float]
    after_verdict: Mapping[str, float]


def chance(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    known = {**signals, "bias": 1}
    return 1 / (1 + math.exp(-sum(weight * known[name] for name, weight in weights.items())))


# `python -m scripts.fit_confidence` fits and prints these.
WEIGHTS: dict[JudgeName, Weights] = {
    "flan-t5-large": Weights(
        after_reading={
            "lead": 12.03,
            "faq_match": 3.01,
            "is_outline": -1.48,
            "is_personal": -3.86,
            "answerable": 0.57,
            "length": 0.47,
            "bias": -3.09,
        },
        after_verdict={
            "lead": 10.65,
            "faq_match": 2.6,
            "is_outline": -1.72,
            "is_personal": -3.94,
            "answerable": 0.26,
            "length": 0.45,
            "verdict": 0.5,
            "bias": -2.81,
        },
    ),
}
