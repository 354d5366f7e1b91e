"""The states of the int8 models that users get, kept on disk so that a second run is quick."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np
from safetensors.numpy import load, save

from voicerag.budget import Budget
from voicerag.index.vectors import cached_vectors
from voicerag.inference.interfaces import Embedder, Encoder, Vectors
from voicerag.inference.judge import load_encoder, pooled
from voicerag.models.store import cache_folder
from voicerag.settings.models import ModelSettings


class CachedEncoder:
    def __init__(self, encoder: Encoder, name: str, models: ModelSettings) -> None:
        self._encoder = encoder
        path = cache_folder(models) / f"states-v1-{name}.sqlite"
        self._store = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._store.execute("PRAGMA journal_mode = WAL")
        self._store.execute("PRAGMA synchronous = OFF")
        self._store.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, parts BLOB)")

    def states(self, parts: Sequence[str], budget: Budget | None = None) -> list[Vectors]:
        key = hashlib.sha256(json.dumps(list(parts)).encode()).digest()
        found = self._store.execute("SELECT parts FROM states WHERE key = ?", (key,)).fetchone()
        if not found:
            made = enumerate(self._encoder.states(parts, budget))
            found = (save({str(at): part.astype(np.float16) for at, part in made}),)
            self._store.execute("INSERT OR IGNORE INTO states VALUES (?, ?)", (key, found[0]))
        stored = load(found[0])
        return [stored[str(at)].astype(np.float32) for at in range(len(stored))]


class CachedEmbedder:
    def __init__(self, embedder: Embedder, models: ModelSettings) -> None:
        self._embedder, self._cache = embedder, cache_folder(models)
        self.identity, self.knows = embedder.identity, embedder.knows

    def embed(self, texts: Sequence[str]) -> Vectors:
        return cached_vectors(texts, self._embedder, self._cache)


def cached_encoder(models: ModelSettings) -> CachedEncoder:
    """The judge's encoder. `TrainedJudge(cached_encoder(models), models.judge)` is a judge."""
    return CachedEncoder(load_encoder(models), models.judge, models)


def verdict_features(prompts: Iterable[Sequence[str]], models: ModelSettings) -> Vectors:
    """A row a prompt, as `Judge.verdict` sees it."""
    encoder = cached_encoder(models)
    return np.array([pooled(encoder.states(parts)) for parts in prompts])
