"""Classifying a phrase by its meaning and its wording, with a trained kernel machine.

Meaning alone misses what small words do: "call me" and "I'll call" lie side by side.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from voicerag.inference.cosines import cosines
from voicerag.inference.heads import load_head
from voicerag.inference.interfaces import Vectors

_SHARPNESS = 2
_PAIR_WEIGHT = 0.7
_STEM_LETTERS = 5


class PhraseHead:
    """`scripts/training/phrases.py` makes the tensors."""

    def __init__(self, tensors: Mapping[str, Vectors]) -> None:
        self._groups, terms = (
            tensors[name].tobytes().decode().split("\n") for name in ("groups", "terms")
        )
        self._rows = {term: row for row, term in enumerate(terms)}
        examples = tensors["examples"].astype(np.float32)
        self._examples = examples / np.linalg.norm(examples, axis=1, keepdims=True)
        self._tensors = tensors

    def scores(self, phrases: Sequence[str], vectors: Vectors) -> dict[str, Vectors]:
        alike = kernel(cosines(vectors, self._examples))
        by_meaning = cosines(alike, self._tensors["example_weights"]) + self._tensors["bias"]
        scores = by_meaning + np.array([self._by_wording(phrase) for phrase in phrases])
        return dict(zip(self._groups, scores.T, strict=True))

    def _by_wording(self, phrase: str) -> Vectors:
        terms, total = terms_of(phrase), int(self._tensors["total"])
        rows = [self._rows.get(term) for term in terms]
        counts = (1 if row is None else int(self._tensors["counts"][row]) for row in rows)
        # Words that no example has make the others count for less.
        rarities = np.array([rarity(*each, total) for each in zip(terms, counts, strict=True)])
        weights = self._tensors["term_weights"][[row for row in rows if row is not None]]
        known = rarities[[row is not None for row in rows]]
        scores: Vectors = known @ weights / np.linalg.norm(rarities)
        return scores


class PhraseHeads:
    def scores(self, head: str, phrases: Sequence[str], vectors: Vectors) -> Mapping[str, Vectors]:
        return _loaded(head).scores(phrases, vectors)


@cache
def _loaded(name: str) -> PhraseHead:
    return PhraseHead(load_head(f"{name}-phrases"))


def kernel(alike: Vectors) -> Vectors:
    weighed: Vectors = np.exp(_SHARPNESS * (alike - 1))
    return weighed


def rarity(term: str, count: int, total: int) -> float:
    return math.log((total + 1) / count) * (_PAIR_WEIGHT if " " in term else 1)


def terms_of(phrase: str) -> list[str]:
    """Its stems, and the pairs of them side by side."""
    stems = [word[:_STEM_LETTERS] for word in phrase.split()]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(["^", *stems, "$"]))]))
