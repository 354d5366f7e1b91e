"""Fitting a phrase head: a support vector machine a group, on meaning and wording."""

import tomllib
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from scripts.routing_sets import FITTING
from scripts.training.fitting import FOLDS, save_head
from voicerag.index.vectors import cached_vectors
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Vectors
from voicerag.inference.phrase_heads import PhraseHead, kernel, rarity, terms_of
from voicerag.models.store import cache_folder
from voicerag.settings.models import ModelSettings
from voicerag.understanding.utterance import gist

_FREEDOM = 3.0


@dataclass(frozen=True)
class Example:
    """Without a `group`, a counterexample. Those of one `family` are left out together."""

    text: str
    group: str | None
    family: str = ""


@dataclass(frozen=True)
class LeftOut:
    """Stands in for the shipped heads, with one that has not met the turn that it scores."""

    head: PhraseHead

    def scores(self, head: str, phrases: Sequence[str], vectors: Vectors) -> Mapping[str, Vectors]:
        return self.head.scores(phrases, vectors)


def examples_in(name: str) -> dict[str, list[str]]:
    return tomllib.loads((FITTING / f"{name}.toml").read_text("utf-8"))


def fold_of(family: str) -> int:
    return zlib.crc32(gist(family).encode()) % FOLDS


def train_phrases(name: str, examples: Sequence[Example], models: ModelSettings) -> list[LeftOut]:
    """Saves the head, and returns one for each fold. Of two like examples, the first counts."""
    by_phrase = {gist(each.text): each for each in reversed(examples)}
    phrases, labels = list(by_phrase), np.array([each.group or "" for each in by_phrase.values()])
    vectors = cached_vectors(phrases, load_embedder(models), cache_folder(models), name)
    machine = _Machine(phrases, vectors, labels)
    save_head(f"{name}-phrases", machine.fitted(np.arange(len(phrases))))
    folds = np.array([fold_of(each.family or each.text) for each in by_phrase.values()])
    return [LeftOut(PhraseHead(machine.fitted(np.flatnonzero(folds != k)))) for k in range(FOLDS)]


class _Machine:
    def __init__(self, phrases: Sequence[str], vectors: Vectors, labels: Any) -> None:
        self._labels, self._groups = labels, sorted(set(labels) - {""})
        # Examples ship as bytes, which keeps a head small.
        self._examples = (127 * normalize(vectors, "max")).round().astype(np.int8)
        counts = Counter(term for phrase in phrases for term in terms_of(phrase))
        rarities = [{t: rarity(t, counts[t], len(phrases)) for t in terms_of(p)} for p in phrases]
        columns = DictVectorizer(dtype=np.float32)
        self._wordings = normalize(columns.fit_transform(rarities))
        self._terms = columns.get_feature_names_out()
        self._counts = np.array([counts[term] for term in self._terms], np.uint16)
        self._alike = kernel(vectors @ vectors.T) + (self._wordings @ self._wordings.T).toarray()

    def fitted(self, rows: Any) -> dict[str, Any]:
        alike = self._alike[np.ix_(rows, rows)].astype(np.float64)
        weights, bias = np.zeros((len(self._groups), len(self._labels)), np.float32), []
        for own, group in zip(weights, self._groups, strict=True):
            svm = SVC(C=_FREEDOM, kernel="precomputed").fit(alike, self._labels[rows] == group)
            own[rows[svm.support_]] = svm.dual_coef_[0]
            bias.append(svm.intercept_[0])
        term_weights, supports = self._wordings.T @ weights.T, weights.any(axis=0)
        kept = term_weights.any(axis=1) | (self._counts > 1)
        return {
            "groups": as_tensor(self._groups),
            "terms": as_tensor(self._terms[kept]),
            "counts": self._counts[kept],
            "total": np.array(len(self._labels)),
            "term_weights": term_weights[kept].astype(np.float16),
            "examples": self._examples[supports],
            "example_weights": weights[:, supports],
            "bias": np.array(bias, np.float32),
        }


def as_tensor(lines: Sequence[str]) -> Any:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
