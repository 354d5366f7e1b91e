"""The embeddings of the operator's phrases, kept on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voicerag.index.vectors import cached_vectors
from voicerag.inference.interfaces import Embedder, Vectors


@dataclass(frozen=True)
class PhraseCache:
    embedder: Embedder
    folder: Path | None = None

    def vectors(self, said: Sequence[str]) -> Vectors:
        return cached_vectors(said, self.embedder, self.folder, "Learning the example phrases")
