"""Ranking passages by their best sentence, their whole text and their keywords."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.knowledge.index import Fact, Index
from voicerag.knowledge.passages import Passage
from voicerag.text.words import content_stems

# Puts BM25 on the scale of a cosine.
_KEYWORD_WEIGHT = 0.008


@dataclass(frozen=True, eq=False)
class Hit:
    """`similarity` is to the question alone. `facts` and `closeness` cover the whole section."""

    passage: Passage
    score: float
    similarity: float
    faq_cosine: float
    facts: tuple[Fact, ...]
    closeness: Vectors


def search(
    index: Index, wordings: Mapping[str, float], embedder: Embedder, *, count: int, hybrid: bool
) -> list[Hit]:
    """The best `count` passages for a weighted mix of wordings; the first is the question."""
    if not index.passages:
        return []
    weights = np.array(list(wordings.values()), np.float32) / sum(wordings.values())
    vectors = embedder.embed(list(wordings))
    mixed = weights @ vectors
    mixed /= np.linalg.norm(mixed)
    whole = cosines(index.passage_vectors, mixed)
    headed, bare = cosines(index.fact_vectors, mixed), cosines(index.sentence_vectors, mixed)
    best_headed, best_bare = (np.maximum.reduceat(s, index.first_facts) for s in (headed, bare))
    faq = np.zeros_like(whole)
    faq[index.faq_rows] = cosines(index.faq_vectors, mixed)
    scores = (whole + best_headed + np.maximum(best_bare, faq)) / 3
    for wording, weight in zip(wordings, weights, strict=True) if hybrid else ():
        scores += _KEYWORD_WEIGHT * weight * index.keywords.get_scores(content_stems(wording))
    hits = []
    for row in np.argsort(-scores, kind="stable")[:count]:
        passage = index.passages[row]
        first = index.first_facts[row] - passage.span.start
        section = slice(first, first + len(passage.section))
        # Within a section the headings and the earlier question tell no sentence from another.
        closeness = (headed[section] + cosines(index.sentence_vectors[section], vectors[0])) / 2
        own = index.fact_vectors[section][passage.span.start : passage.span.stop]
        similarity = float(cosines(np.vstack([own, index.passage_vectors[row]]), vectors[0]).max())
        facts = index.facts[section]
        hits.append(Hit(passage, float(scores[row]), similarity, float(faq[row]), facts, closeness))
    return hits
