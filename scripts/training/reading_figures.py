"""How the judge does on organisations that it was fitted without, among the pairs that it read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scripts.training.pairs import Pair
from scripts.training.questions import Example
from voicerag.settings.retrieval import RetrievalSettings

_BANDS = (0.2, 0.4, 0.6, 0.7, 0.9, 1.0)


def print_figures(examples: Sequence[Example], pairs: Sequence[Pair]) -> None:
    """Up to three passages a question were read here, so the product finds a few more answers."""
    best = {pair.example: pair for pair in sorted(pairs, key=_confidence)}
    confidence = np.array([_confidence(best[each]) if each in best else 0 for each in examples])
    is_right = np.array([each in best and best[each].is_right for each in examples])
    is_answerable = np.array([bool(each.answers) for each in examples])
    # Labels that name sentences are harsher than those that name facts, which `eval` uses.
    parts = np.array(
        [f"{each.part}, {'facts' if each.label else 'sentences'}" for each in examples]
    )
    usual = RetrievalSettings().min_confidence
    thresholds = (0, usual - 0.1, usual, usual + 0.1, usual + 0.2)
    print("right / wrong from a confidence of", ", ".join(f"{each:.2f}" for each in thresholds))
    for part in dict.fromkeys(parts):
        inside = parts == part
        rates = (
            f"{(given & is_right).sum() / max((inside & is_answerable).sum(), 1):.1%} / "
            f"{(given & ~is_right).sum() / inside.sum():.1%}"
            for given in (inside & (confidence > each) for each in thresholds)
        )
        print(f"  {part} ({inside.sum()}): {', '.join(rates)}")
    for low, high in pairwise(_BANDS):
        inside = (confidence > low) & (confidence <= high)
        print(f"  from {low} to {high}: {is_right[inside].mean():.0%} of {inside.sum()} are right")
    said = [
        len(pair.contender.reply.split()) for pair in best.values() if _confidence(pair) > usual
    ]
    print(f"  median reply: {np.median(said):.0f} words")


def _confidence(pair: Pair) -> float:
    return pair.contender.confidence or 0
