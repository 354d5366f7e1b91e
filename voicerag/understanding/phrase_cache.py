"""The embeddings of phrases and the classifiers learned from them, kept on disk."""

import hashlib
import inspect
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from voicerag.inference.interfaces import Embedder, Vectors
from voicerag.knowledge.vectors import cached_vectors
from voicerag.models.cache_entry import code_digest, keep_sealed, unsealed
from voicerag.text.words import stem
from voicerag.understanding.phrase_classifier import PhraseClassifier, learn
from voicerag.understanding.utterance import gist

_FOLDER = "contrasts-v1"
# Learning takes memory by the square of this.
MOST_PHRASES_LEARNED = 4500


@dataclass(frozen=True)
class PhraseCache:
    embedder: Embedder
    folder: Path | None = None

    def classifier(
        self, groups: Sequence[Sequence[str]], others: Sequence[str]
    ) -> PhraseClassifier:
        """Tells the groups from each other and from `others`. A bad cache only costs time."""
        if self.folder is None:
            return self._learn(groups, others)
        key = json.dumps([_rules_digest(), self.embedder.identity, groups, others])
        entry = self.folder / _FOLDER / hashlib.sha256(key.encode()).hexdigest()
        if stored := unsealed(entry):
            return _unpacked(stored)
        classifier = self._learn(groups, others)
        keep_sealed(entry, _packed(classifier))
        return classifier

    def _learn(self, groups: Sequence[Sequence[str]], others: Sequence[str]) -> PhraseClassifier:
        lists = [*groups, others]
        step = -(-sum(map(len, lists)) // MOST_PHRASES_LEARNED)
        kept = [(gist(each), at) for at, listed in enumerate(lists) for each in listed[::step]]
        said = [phrase for phrase, _ in kept]
        membership = np.eye(len(lists), len(groups), dtype=np.float32)[[at for _, at in kept]]
        return learn(said, self.vectors(said), membership)

    def vectors(self, said: Sequence[str]) -> Vectors:
        return cached_vectors(said, self.embedder, self.folder, "Learning the example phrases")


def _packed(classifier: PhraseClassifier) -> bytes:
    terms = np.frombuffer("\n".join(classifier.terms).encode(), np.uint8)
    return save({**vars(classifier), "terms": terms})


def _unpacked(stored: bytes) -> PhraseClassifier:
    arrays = load(stored)
    terms = arrays.pop("terms").tobytes().decode().split("\n")
    return PhraseClassifier(terms={term: row for row, term in enumerate(terms)}, **arrays)


@cache
def _rules_digest() -> str:
    rules = (PhraseCache, learn, gist, stem)
    return code_digest(Path(inspect.getfile(inspect.unwrap(rule))) for rule in rules)
