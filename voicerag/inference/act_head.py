"""The trained head that tells what a turn does, from its embeddings and its words."""

import re
import zlib
from collections.abc import Mapping
from itertools import chain

import numpy as np

from voicerag.inference.heads import Linear, load_head
from voicerag.inference.interfaces import Embedder, Vectors

_BUCKETS = 12288
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_TAIL_WORDS = 8
_SHORT_WORDS = 5
_VECTOR_WEIGHT = 1.5
# With the other words blanked, these show the frame of a sentence: "could you _ me a _".
_FRAME_WORDS = frozenset(
    """a about am an and any anyone are at be but can cant could did do does dont for from had has
    have he her him his how i id if ill im in is it its ive me my no not of oh okay on or our please
    she should so some somebody someone that thats the then there they this to us was we well were
    what when where which who why will with would yes you your""".split()  # noqa: SIM905
)


def embedded_parts(text: str) -> list[str]:
    """The whole turn, and its last sentence."""
    sentences = _sentences(text)
    return [" ".join(chain(*sentences)), " ".join(_last(sentences))]


def features(vectors: Vectors, text: str, last_move: str) -> Vectors:
    """`vectors` are those of `embedded_parts`. Changing these means training the head again."""
    hashed = np.zeros(_BUCKETS, np.float32)
    for group, (terms, weight) in enumerate(_terms(text, last_move)):
        for term in sorted(terms):
            hashed[zlib.crc32(f"{group} {term}".encode()) % _BUCKETS] += weight / len(terms) ** 0.25
    return np.concatenate([_VECTOR_WEIGHT * vectors.ravel(), hashed])


def _terms(text: str, last_move: str) -> list[tuple[set[str], float]]:
    """Groups of terms, with their weights. "Can I book" and "how do I book" embed alike."""
    sentences = _sentences(text)
    whole, last = list(chain(*sentences)), _last(sentences)
    wording = _grams([*whole, "$"], 1, 2, 3)
    wording |= {" ".join(["^", *sentence[:size]]) for sentence in sentences for size in (1, 2)}
    if len(whole) <= _SHORT_WORDS:
        wording |= {f"{last_move}: {term}" for term in (*whole, f"= {' '.join(whole)}")}
    frames = (["^", *(w if w in _FRAME_WORDS else "_" for w in each), "$"] for each in sentences)
    mark = "?" if "?" in text else "." if re.search(r"[.!,]", text) else "none"
    return [
        (wording, 1.0),
        (_grams(last, 1, 2), 0.7),
        ({gram for frame in frames for gram in _grams(frame, 3, 4)}, 0.6),
        ({f"after {last_move}", f"mark {mark}", f"length {len(whole).bit_length()}"}, 1.3),
    ]


def _grams(words: list[str], *sizes: int) -> set[str]:
    return {" ".join(words[at : at + n]) for n in sizes for at in range(len(words) - n + 1)}


def _last(sentences: list[list[str]]) -> list[str]:
    """A recogniser may give no stops, so of a lone sentence it is the last words."""
    return sentences[-1] if len(sentences) > 1 else sentences[0][-_TAIL_WORDS:]


def _sentences(text: str) -> list[list[str]]:
    bare = re.sub(r"['’]", "", text.lower())
    found = (_WORD.findall(sentence) for sentence in _SENTENCE_END.split(bare))
    return [[re.sub(r"\d+", "9", word) for word in each] for each in found if each] or [[]]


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
