"""Ranking passages by their best sentence, their whole text and their keywords."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from voicerag.index.dating import Dating
from voicerag.index.facts import Fact
from voicerag.index.index import Index
from voicerag.index.passages import Passage
from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.text.words import content_stems

# Puts BM25 on the scale of a cosine.
_KEYWORD_WEIGHT = 0.008


@dataclass(frozen=True, eq=False)
class Hit:
    """`similarity` is to the question alone. `facts` and `closeness` cover the whole section."""

    row: int
    passage: Passage
    dating: Dating
    score: float
    similarity: float
    faq_cosine: float
    facts: tuple[Fact, ...]
    closeness: Vectors


@dataclass(frozen=True, eq=False)
class Search:
    """Every passage's score for one mix of wordings, and the parts of that score."""

    index: Index
    question: Vectors
    by_fact: Vectors
    whole: Vectors
    best_fact: Vectors
    faq: Vectors
    keywords: Vectors
    scores: Vectors

    @classmethod
    def of(
        cls, index: Index, wordings: Mapping[str, float], vectors: Vectors, *, hybrid: bool
    ) -> Self:
        """`vectors` has a row for each wording, of which the first is the question."""
        weights = np.array(list(wordings.values()), np.float32) / sum(wordings.values())
        mixed = weights @ vectors
        mixed /= np.linalg.norm(mixed)
        whole = cosines(index.passage_vectors, mixed)
        bare = cosines(index.sentence_vectors, mixed)
        headed = (bare + whole[index.fact_rows]) / index.fact_norms
        best_fact, best_bare = (np.maximum.reduceat(s, index.first_facts) for s in (headed, bare))
        faq, keywords = np.zeros_like(whole), np.zeros_like(whole)
        faq[index.faq_rows] = cosines(index.faq_vectors, mixed)
        for wording, weight in zip(wordings, weights, strict=True) if hybrid else ():
            keywords += _KEYWORD_WEIGHT * weight * index.keywords.get_scores(content_stems(wording))
        meaning = (whole + best_fact + np.maximum(best_bare, faq)) / np.float32(3)
        scores: Vectors = meaning + keywords
        return cls(index, vectors[0], headed, whole, best_fact, faq, keywords, scores)

    def best_rows(self, count: int) -> list[int]:
        rows = np.argsort(-self.scores, kind="stable")
        return [int(row) for row in rows[~np.isin(rows, self.index.copies)][:count]]

    def hit(self, row: int) -> Hit:
        index, passage = self.index, self.index.passages[row]
        first = index.first_facts[row] - passage.span.start
        section = slice(first, first + len(passage.section))
        # Within a section the headings tell no sentence from another.
        bare = cosines(index.sentence_vectors[section], self.question)
        whole = cosines(index.passage_vectors[row : row + 1], self.question)[0]
        headed = (bare + whole) / index.fact_norms[section]
        similarity = max(whole, headed[passage.span.start : passage.span.stop].max())
        return Hit(
            row,
            passage,
            index.datings[row],
            float(self.scores[row]),
            float(similarity),
            float(self.faq[row]),
            index.facts[section],
            (self.by_fact[section] + bare) / 2,
        )


def search(
    index: Index, wordings: Mapping[str, float], embedder: Embedder, *, count: int, hybrid: bool
) -> list[Hit]:
    """The best `count` passages for a weighted mix of wordings; the first is the question."""
    if not index.passages:
        return []
    found = Search.of(index, wordings, embedder.embed(list(wordings)), hybrid=hybrid)
    return [found.hit(row) for row in found.best_rows(count)]
