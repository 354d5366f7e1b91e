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
            "lead": 11.84,
            "faq_match": 2.91,
            "is_outline": -1.3,
            "is_personal": -3.85,
            "answerable": 0.57,
            "length": 0.55,
            "bias": -3.31,
        },
        after_verdict={
            "lead": 10.62,
            "faq_match": 2.51,
            "is_outline": -1.7,
            "is_personal": -3.93,
            "answerable": 0.28,
            "length": 0.51,
            "verdict": 0.48,
            "bias": -2.99,
        },
    ),
    "flan-t5-base": Weights(
        after_reading={
            "lead": 12.62,
            "faq_match": 3.07,
            "is_outline": -1.22,
            "is_personal": -3.96,
            "answerable": 0.56,
            "length": 0.68,
            "bias": -3.49,
        },
        after_verdict={
            "lead": 10.69,
            "faq_match": 2.0,
            "is_outline": -1.64,
            "is_personal": -3.97,
            "answerable": 0.21,
            "length": 0.63,
            "verdict": 0.45,
            "bias": -2.88,
        },
    ),
}
