"""Recognising a question about the caller's own booking, bill or results."""

import re

from voicerag.understanding.built_in_examples import built_in_examples
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance

_FIRST_PERSON = re.compile(r"\b(?:i|me|my|we|our)\b")
_MIN_SCORE = 0.65


class OwnRecords:
    """The judge finds "when is my appointment?" well answered by any sentence with a time."""

    def __init__(self, cache: PhraseCache) -> None:
        examples = built_in_examples("own_records")
        about = built_in_examples("about")
        of_us = [each for name, group in about.items() if name != "other" for each in group]
        self._classifier = cache.classifier([examples["own"]], [*examples["general"], *of_us])

    def are_asked_for(self, said: EmbeddedUtterance) -> bool:
        is_personal = bool(_FIRST_PERSON.search(said.plain))
        return is_personal and self._classifier.scores(said)[0, 0] >= _MIN_SCORE
