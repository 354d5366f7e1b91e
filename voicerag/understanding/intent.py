"""Whether a turn asks for a declared task, rather than about it or for something like it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from voicerag.budget import Budget
from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Vectors
from voicerag.shared_models import Models
from voicerag.understanding.decisions import Decision, Guess
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance, gist

TASK = Decision("task", floor=-2.5)
_MIN_COSINE = 0.2
_MOST_CANDIDATES = 2
_CLOSE_BEHIND = 0.125
# Stands in for the runner-up where one task is declared.
_UNRELATED_COSINE = 0.1
_COUNTEREXAMPLE_COSINE, _COUNTEREXAMPLE_LEAD = 0.7, 0.1


@dataclass(frozen=True)
class Intent:
    """What routing needs to know of a task."""

    name: str
    label: str
    examples: tuple[str, ...]
    counterexamples: tuple[str, ...]


class IntentClassifier:
    """The examples point at a task, and the judge says whether it is being asked for."""

    def __init__(self, intents: Sequence[Intent], cache: PhraseCache, models: Models) -> None:
        self._intents, self._heads, self._judge = intents, models.phrase_heads, models.judge
        self._examples = [cache.vectors([*map(gist, i.examples), i.label]) for i in intents]
        self._counterexamples = [
            cache.vectors([*map(gist, i.counterexamples)]) if i.counterexamples else None
            for i in intents
        ]
        centres = np.array([vectors.mean(axis=0) for vectors in self._examples])
        self._centres: Vectors = centres / np.linalg.norm(centres, axis=1, keepdims=True)
        self._listed: dict[str, Intent | None] = {
            **{gist(each): None for intent in intents for each in intent.counterexamples},
            **{gist(each): intent for intent in intents for each in intent.examples},
        }

    def classify(self, said: EmbeddedUtterance, budget: Budget) -> Intent | None:
        for form in (said.gist, said.cleaned.gist):
            if form in self._listed:
                return self._listed[form]
        return TASK.choose(self.guesses(said), self._judge, budget)

    def guesses(self, said: EmbeddedUtterance) -> Iterator[Guess[Intent]]:
        by_part = cosines(said.vectors, self._centres)
        nearness = (by_part[0] + by_part.max(axis=0)) / 2
        for at in (-nearness).argsort(kind="stable")[:_MOST_CANDIDATES]:
            lead = float(nearness[at] - np.delete(nearness, at).max(initial=_UNRELATED_COSINE))
            if (
                by_part[:, at].max() < _MIN_COSINE
                or lead < -_CLOSE_BEHIND
                or self._is_ruled_out(said, at)
            ):
                continue
            # "Cancel it", "can one cancel?" and "I have cancelled" are all near the examples.
            asks = self._heads.scores("request", said.parts, said.vectors)["request"]
            signals = (nearness[at], lead, asks[0], asks.max(), said.cleaned.asks_for_facts)
            yield Guess(self._intents[at], signals, _prompt(said.cleaned.plain, self._intents[at]))

    def _is_ruled_out(self, said: EmbeddedUtterance, at: int) -> bool:
        if (counterexamples := self._counterexamples[at]) is None:
            return False
        against = cosines(counterexamples, said.vectors[0]).max()
        in_favour = cosines(self._examples[at], said.vectors[0]).max()
        return bool(against >= max(_COUNTEREXAMPLE_COSINE, in_favour + _COUNTEREXAMPLE_LEAD))


def _prompt(said: str, intent: Intent) -> tuple[str, str]:
    label = intent.label
    if re.search(r"\byou\b", label):
        # "Call you back" is what we do, and the judge would look for a caller who does it.
        label = "request " + intent.name.replace("_", " ").removeprefix("request ")
    return f"Customer: {said}.", f"Does the customer want to {label} now?"
