"""The trained head that tells what a turn does, from its embeddings and its words."""

import re
import zlib
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from voicerag.inference.heads import Linear, load_head
from voicerag.inference.interfaces import Embedder, Vectors

BUCKETS = 8192
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_TAIL_WORDS = 8
_SHORT_WORDS = 5
_VECTOR_WEIGHT = 1.5


def embedded_parts(text: str) -> list[str]:
    """The whole turn, and its last sentence. A recogniser may give no stops, so words are cut."""
    sentences = _sentences(text)
    whole = [word for sentence in sentences for word in sentence]
    last = sentences[-1] if len(sentences) > 1 else whole[-_TAIL_WORDS:]
    return [" ".join(whole), " ".join(last)]


def word_features(text: str, last_move: str) -> Vectors:
    """Hashed words, pairs and openings: "can I book" and "how do I book" embed alike."""
    sentences = _sentences(text)
    whole = [word for sentence in sentences for word in sentence]
    terms = {*whole, *map(" ".join, pairwise(whole)), f"{' '.join(whole[-1:])} $"}
    terms |= {" ".join(whole[at : at + 3]) for at in range(len(whole) - 2)}
    terms |= {f"^ {' '.join(sentence[:size])}" for sentence in sentences for size in (1, 2)}
    if len(whole) <= _SHORT_WORDS:
        terms |= {f"{last_move}: {term}" for term in (*whole, f"= {' '.join(whole)}")}
    mark = "?" if "?" in text else "." if re.search(r"[.!,]", text) else "none"
    shape = (f"after: {last_move}", f"mark: {mark}", f"length: {len(whole).bit_length()}")
    features = np.zeros(BUCKETS, np.float32)
    for group, weight in ((terms, len(terms) ** -0.25), (shape, 1.0)):
        for term in sorted(group):
            features[zlib.crc32(term.encode()) % BUCKETS] += weight
    return features


def _sentences(text: str) -> list[list[str]]:
    bare = re.sub(r"['’]", "", text.lower())
    found = (_WORD.findall(sentence) for sentence in _SENTENCE_END.split(bare))
    return [[re.sub(r"\d+", "9", word) for word in each] for each in found if each] or [[]]


def features(vectors: Vectors, text: str, last_move: str) -> Vectors:
    """`vectors` are those of `embedded_parts`."""
    return np.concatenate([_VECTOR_WEIGHT * vectors.ravel(), word_features(text, last_move)])


class ActHead:
    def __init__(self, embedder: Embedder) -> None:
        tensors = load_head("acts")
        self._embedder = embedder
        self._acts = tensors["acts"].tobytes().decode().split()
        self._head = Linear(tensors["weights"].astype(np.float32), tensors["bias"])

    def chances(self, text: str, last_move: str) -> Mapping[str, float]:
        scores = self._head(features(self._embedder.embed(embedded_parts(text)), text, last_move))
        odds = np.exp(scores - scores.max())
        return dict(zip(self._acts, map(float, odds / odds.sum()), strict=True))
