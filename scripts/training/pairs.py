"""The pairs of a question and a passage that the judge reads for training."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scripts.training.questions import Example
from voicerag.answer.select.contenders import Contender
from voicerag.answer.select.reading import prompt_for
from voicerag.inference.interfaces import Encoder, Vectors
from voicerag.inference.judge import reading_features
from voicerag.settings.retrieval import RetrievalSettings

# The scarcer kinds of question are read sooner.
_PLENTY = {"sites": 1.0, "clinc-oos": 2.0}
_SCARCE = 0.6
_LEAST_SIMILARITY = RetrievalSettings().min_similarity
_LIKELY_SHARE, _MOST_LIKELY, _DEEPEST = 0.12, 3, 5


@dataclass(frozen=True, eq=False)
class Pair:
    """One that `is_likely` was chosen by the ranking alone, whatever its label."""

    example: Example
    contender: Contender
    is_likely: bool
    whole: Vectors
    by_sentence: Vectors

    @property
    def wanted(self) -> list[bool]:
        """For each sentence shown, whether it should be said."""
        marks = self.example.marks(self.contender)
        return [position in marks for position in self.contender.shown]

    @property
    def is_right(self) -> bool:
        return self.example.is_right(self.contender.hit.passage.source, self.contender.reply)


def turn_to_be_read(example: Example) -> float:
    """A place in a fixed random order, so that a larger sample holds every smaller one."""
    draw = zlib.crc32(example.question.text.encode()) / 2**32
    return draw * _PLENTY.get(example.part, _SCARCE)


def pairs_of(example: Example, contenders: Sequence[Contender], encoder: Encoder) -> Iterator[Pair]:
    """The likeliest passages, and the first right one."""
    similarity = max((each.hit.similarity for each in contenders), default=-1)
    if similarity < _LEAST_SIMILARITY and not example.question.earlier:
        return
    right = next((each for each in contenders[:_DEEPEST] if example.marks(each)), None)
    for place, each in enumerate(contenders[:_DEEPEST]):
        share = math.exp(each.signals["log_share"])
        is_likely = not place or (place < _MOST_LIKELY and share >= _LIKELY_SHARE)
        if is_likely or each is right:
            states = encoder.states(prompt_for(example.question, each).parts)
            yield Pair(example, each, is_likely, *reading_features(states))
