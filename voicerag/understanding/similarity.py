"""How near in meaning a turn is to a list of phrases."""

from collections.abc import Sequence

from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Vectors
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance, gist


class PhraseIndex:
    def __init__(self, phrases: Sequence[str], cache: PhraseCache) -> None:
        self._phrases, self._vectors = phrases, cache.vectors([gist(each) for each in phrases])

    def nearest(self, vectors: Vectors, min_cosine: float) -> list[tuple[str, float]]:
        """The phrases near to any of `vectors`, with their cosines, nearest first."""
        alike = cosines(vectors, self._vectors).max(axis=0, initial=-1)
        rows = (-alike).argsort(kind="stable")
        return [(self._phrases[at], float(alike[at])) for at in rows if alike[at] >= min_cosine]

    def near_any_part(self, said: EmbeddedUtterance, min_cosine: float) -> list[tuple[str, float]]:
        return self.nearest(said.vectors[[bool(part) for part in said.parts]], min_cosine)
