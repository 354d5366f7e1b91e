"""Finding the sentences nearest to a query."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Vectors
from voicerag.knowledge.index import Fact, Index
from voicerag.text.words import content_stems

FUSION_K = 60


@dataclass(frozen=True)
class Hit:
    fact: Fact
    sentence_cosine: float
    passage_cosine: float
    heading_cosine: float
    closeness: float
    lift: float

    @property
    def similarity(self) -> float:
        return max(self.sentence_cosine, self.passage_cosine)


def search(index: Index, query: str, vector: Vectors, *, count: int, hybrid: bool) -> list[Hit]:
    """The best `count` sentences, by their own cosine, their paragraph's and their heading's."""
    if not index.facts:
        return []
    sentence = cosines(index.fact_vectors, vector)
    passage = cosines(index.passage_vectors, vector)[index.passage_of_fact]
    heading = cosines(index.heading_vectors, vector)[index.heading_of_passage][
        index.passage_of_fact
    ]
    closeness = (2 * sentence + passage + np.maximum(heading, sentence)) / 4
    # What every sentence shares, such as the organisation's name, is no sign of an answer.
    lift = closeness - closeness.sum() / (len(closeness) + 3)
    order = closeness
    if hybrid:
        keyword = index.keywords.get_scores(content_stems(query))[index.passage_of_fact]
        order = _reciprocal_ranks(closeness) + _reciprocal_ranks(keyword) * (keyword > 0)
    best = np.argpartition(-order, min(count, len(order) - 1))[:count]
    return [
        Hit(
            index.facts[row],
            *(float(s[row]) for s in (sentence, passage, heading, closeness, lift)),
        )
        for row in sorted(best, key=lambda row: (-order[row], row))
    ]


def _reciprocal_ranks(scores: NDArray[np.float32]) -> NDArray[np.float64]:
    """Equal scores share a rank, as the sentences of one paragraph do under BM25."""
    _, ranks = np.unique(-scores, return_inverse=True)
    return 1 / (FUSION_K + 1.0 + ranks)
