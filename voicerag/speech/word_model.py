"""How much likelier words are from this organisation's callers than in English at large."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from spellchecker import SpellChecker

from voicerag.inference.heads import load_head
from voicerag.text.words import words

CALLERS_HEAD = "caller-words"
_KEY = np.dtype("S24")
_START = "^"
_WEIGHT = 0.6
# Nothing that is English loses much, or silence would beat a word that nobody expected.
_LEAST_RATIO = 0.7
_UNKNOWN_WORD = -1.5
_MOST_LOG_RATIO = 6
_RAREST = 1e-8
_FEWEST_FOREIGN_WORDS = 4


class Counts:
    """Of words ("|fee ") and pairs ("late|fee "), sorted so that any prefix can be counted."""

    def __init__(self, keys: NDArray[Any], counts: NDArray[Any]) -> None:
        order = keys.argsort()
        self._keys, self._running = keys[order], np.concatenate([[0], counts[order].cumsum()])
        self._total = max(self._count("|"), 1)

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> Self:
        keys = np.array([key.encode() for key in counts], _KEY)
        return cls(keys, np.array(list(counts.values()), np.int64))

    def chance(self, word: str) -> float:
        return self._count(f"|{word}") / self._total

    def chance_after(self, previous: str, word: str, otherwise: float) -> float:
        """The more often `previous` was met, the less the chance `otherwise` counts."""
        met = self._count(f"{previous}|")
        weight = 2 * math.sqrt(met + 1)
        return (self._count(f"{previous}|{word}") + weight * otherwise) / (met + weight)

    def _count(self, prefix: str) -> int:
        key = prefix.encode()[: _KEY.itemsize - 1]
        first, last = self._running[self._keys.searchsorted(np.array([key, key + b"\xff"], _KEY))]
        return int(last - first)


def counted(texts: Iterable[str]) -> Counter[str]:
    """The number of texts that hold each word and pair."""
    counts: Counter[str] = Counter()
    for said in map(words, texts):
        pairs = {f"{previous}|{word} " for previous, word in pairwise([_START, *said])}
        counts.update(pairs | {f"|{word} " for word in said})
    return counts


class WordModel:
    """A `Bias` from pairs of words: the documents', and those that callers say anywhere."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._site = Counts.of(counted(passages))
        self._callers, self._english = _callers(), _english()
        self._gain = lru_cache(5_000)(self._word_gain)

    def __call__(self, spoken: str) -> float:
        said = spoken.split()
        keys = [f"{word} " for word in said]
        if said and not spoken.endswith(" "):
            keys[-1] = said[-1]
        return sum(map(self._gain, [_START, *said], keys))

    def _word_gain(self, previous: str, word: str) -> float:
        # A caller's number must not be drawn towards one in the documents.
        if any(map(str.isdigit, word)):
            return 0
        alone = (self._site.chance(word) + self._callers.chance(word)) / 2
        # How a passage begins says nothing of how a caller does.
        sources = (self._callers,) if previous == _START else (self._callers, self._site)
        expected = sum(each.chance_after(previous, word, alone) for each in sources) / len(sources)
        if not (usual := self._english.chance(word)) and not expected:
            return _UNKNOWN_WORD
        ratio = _LEAST_RATIO + expected / max(usual, _RAREST)
        return _WEIGHT * min(_MOST_LOG_RATIO, math.log(ratio))


def is_foreign(text: str) -> bool:
    """Whether it is a sentence, and most of its words are not English."""
    is_known = [_english().chance(f"{word} ") > 0 for word in words(text) if word.isalpha()]
    return len(is_known) >= _FEWEST_FOREIGN_WORDS and 2 * sum(is_known) < len(is_known)


@cache
def _callers() -> Counts:
    head: Mapping[str, Any] = load_head(CALLERS_HEAD)
    return Counts(np.array(head["keys"].tobytes().split(b"\n"), _KEY), head["counts"].astype(int))


@cache
def _english() -> Counts:
    return Counts.of({f"|{word} ": count for word, count in SpellChecker().word_frequency.items()})
