"""The chance that a reply is right: a logistic model over the judge's scores and the search's.

`python -m scripts.fit_confidence` fits and prints these weights.
"""

import math
from collections.abc import Mapping

from voicerag.settings.models import JudgeName

Weights = Mapping[str, float]
# The first holds once the passage was read, the second once the reply was judged as well.
WEIGHTS: dict[JudgeName, tuple[Weights, Weights]] = {
    "flan-t5-large": (
        {"bias": -1.3, "answerable": 0.49, "lead": 8.2, "is_outline": -1.44, "is_personal": -3.04},
        {
            "bias": -1.37,
            "answerable": 0.33,
            "verdict": 0.34,
            "lead": 7.78,
            "is_outline": -1.47,
            "is_personal": -2.94,
        },
    ),
}


def chance(signals: Mapping[str, float], weights: Weights) -> float:
    log_odds = sum(weight * signals.get(name, 1) for name, weight in weights.items())
    return 1 / (1 + math.exp(-log_odds))
