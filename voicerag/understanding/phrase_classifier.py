"""Classifying a turn among groups of phrases, learned from examples and counterexamples.

This is kernel ridge regression on meaning and on wording. Meaning alone misses what small words
do: "call me" and "I'll call" lie side by side.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Vectors
from voicerag.text.words import stem
from voicerag.understanding.utterance import EmbeddedUtterance

_SHARPNESS = 2
_PAIR_WEIGHT = 0.7
_RIDGE = 0.1


@dataclass(frozen=True, eq=False)
class PhraseClassifier:
    vectors: Vectors
    membership: Vectors
    phrase_weights: Vectors
    terms: dict[str, int]
    term_rarities: Vectors
    term_weights: Vectors

    def scores(self, said: EmbeddedUtterance) -> Vectors:
        """A row a part of the turn and a column a group: near 1 inside it, and near 0 outside."""
        kernel = _kernel(cosines(said.vectors, self.vectors))
        by_wording = np.array([self._by_wording(part) for part in said.parts])
        scores: Vectors = cosines(kernel, self.phrase_weights.T) + by_wording
        return scores

    def closeness(self, said: EmbeddedUtterance) -> Vectors:
        """For each group, the cosine of its phrase that is nearest to the whole turn."""
        alike = cosines(self.vectors, said.vectors[0])
        nearest: Vectors = (alike[:, None] * self.membership).max(axis=0)
        return nearest

    def lead(self, said: EmbeddedUtterance, group: int) -> float:
        """How much nearer the whole turn is to a phrase of the group than to any other phrase."""
        alike, inside = cosines(self.vectors, said.vectors[0]), self.membership[:, group] > 0
        return float(alike[inside].max() - alike[~inside].max(initial=0))

    def _by_wording(self, said: str) -> Vectors:
        terms = _terms(said)
        rows = [self.terms[term] for term in terms if term in self.terms]
        rarities = self.term_rarities[rows]
        # Words that no phrase has make the ones it shares count for less.
        unseen = (_rarity(term, 1, len(self.vectors)) for term in terms if term not in self.terms)
        scores: Vectors = rarities @ self.term_weights[rows] / math.hypot(*rarities, *unseen)
        return scores


def learn(phrases: Sequence[str], vectors: Vectors, membership: Vectors) -> PhraseClassifier:
    """`membership` has a row a phrase and a column a group; a counterexample's row is all 0."""
    terms = [_terms(phrase) for phrase in phrases]
    rarity = {
        term: _rarity(term, count, len(phrases))
        for term, count in Counter(term for own in terms for term in own).items()
    }
    lengths = np.array([math.hypot(*map(rarity.__getitem__, own)) for own in terms], np.float32)
    holders = defaultdict(list)
    for row, own in enumerate(terms):
        for term in own:
            holders[term].append(row)
    shares = {term: rarity[term] / lengths[rows] for term, rows in holders.items()}

    kernel = _kernel(vectors @ vectors.T)
    for term, rows in holders.items():
        kernel[np.ix_(rows, rows)] += np.outer(shares[term], shares[term])
    kernel[np.diag_indices_from(kernel)] += _RIDGE
    weights = np.linalg.solve(kernel, membership).astype(np.float32)
    return PhraseClassifier(
        vectors,
        membership,
        weights,
        {term: row for row, term in enumerate(holders)},
        np.array([rarity[term] for term in holders], np.float32),
        np.array([shares[term] @ weights[rows] for term, rows in holders.items()]),
    )


def _kernel(alike: Vectors) -> Vectors:
    kernel: Vectors = np.exp(_SHARPNESS * (alike - 1))
    return kernel


def _rarity(term: str, count: int, total: int) -> float:
    return math.log((total + 1) / count) * (_PAIR_WEIGHT if " " in term else 1)


def _terms(said: str) -> list[str]:
    """Its stems, and the pairs of them side by side."""
    stems = [stem(word) for word in said.split()]
    return list(dict.fromkeys([*stems, *map(" ".join, pairwise(["^", *stems, "$"]))]))
