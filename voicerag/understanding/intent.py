"""Whether a turn asks for a declared task, rather than about it or for something like it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from voicerag.budget import Budget
from voicerag.inference.cosines import cosines
from voicerag.inference.interfaces import Judge, Vectors
from voicerag.understanding.logistic import Guess, Logistic, yes_or_no
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance, gist
from voicerag.understanding.weights import TASK

# A question for facts is seldom a request, so the judge is troubled only if it is very near.
_MIN_COSINE, _MIN_COSINE_OF_A_QUESTION = 0.2, 0.45
_MOST_CANDIDATES = 2
_CLOSE_BEHIND = 0.125
# Stands in for the runner-up where one task is declared.
_UNRELATED_COSINE = 0.1
_COUNTEREXAMPLE_COSINE, _COUNTEREXAMPLE_LEAD = 0.7, 0.1
_LONG_REQUEST_WORDS = 14
# The judge hears the task's words in these, and misses who is to act, or when.
_CUES = {
    "asks_about_a_thing": re.compile(
        r"^(?:is|are|does|do|did|has|was|were|can|will|would) (?!you|i |we |some|it |there |not )"
        r"(?!.* (?:me|us)\b)"
    ),
    "will_do_it_themselves": re.compile(
        r"\b(?:i|we) will(?! not| take| have| need| be)|\bmyself|\balready"
    ),
    "looks_back": re.compile(r"\b(?:yesterday|last \w+|ago|thanks? (?:you )?for)\b"),
    "offers": re.compile(r"\b(?:i|we) (?:\w+ ){0,4}(?:to|will) \w+ (?:\w+ ){0,2}your?\b"),
}


@dataclass(frozen=True)
class Intent:
    """What routing needs to know of a task."""

    name: str
    label: str
    examples: tuple[str, ...]
    counterexamples: tuple[str, ...]


class IntentClassifier:
    """The examples point at a task, and the judge says whether it is being asked for."""

    def __init__(
        self, intents: Sequence[Intent], cache: PhraseCache, judge: Judge, model: Logistic = TASK
    ) -> None:
        self._intents, self._judge, self._model = intents, judge, model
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
        return self._model.choose(self.guesses(said), self._judge, budget)

    def guesses(self, said: EmbeddedUtterance) -> Iterator[Guess[Intent]]:
        text, wants_facts = said.cleaned.text, said.cleaned.asks_for_facts
        by_part = cosines(said.vectors, self._centres)
        nearness = (by_part[0] + by_part.max(axis=0)) / 2
        floor = _MIN_COSINE_OF_A_QUESTION if wants_facts else _MIN_COSINE
        for at in (-nearness).argsort(kind="stable")[:_MOST_CANDIDATES]:
            lead = float(nearness[at] - np.delete(nearness, at).max(initial=_UNRELATED_COSINE))
            if (
                by_part[:, at].max() < floor
                or lead < -_CLOSE_BEHIND
                or self._is_ruled_out(said, at)
            ):
                continue
            features = {
                "lead": lead,
                "wants_facts": wants_facts,
                # The judge doubts a request that comes with its reasons.
                "length": math.log(min(len(text.split()), _LONG_REQUEST_WORDS)),
                **{name: bool(cue.search(said.plain)) for name, cue in _CUES.items()},
            }
            yield Guess(self._intents[at], features, _prompts(text, self._intents[at]))

    def _is_ruled_out(self, said: EmbeddedUtterance, at: int) -> bool:
        if (counterexamples := self._counterexamples[at]) is None:
            return False
        against = cosines(counterexamples, said.vectors[0]).max()
        in_favour = cosines(self._examples[at], said.vectors[0]).max()
        return bool(against >= max(_COUNTEREXAMPLE_COSINE, in_favour + _COUNTEREXAMPLE_LEAD))


def _prompts(text: str, intent: Intent) -> dict[str, str]:
    label = intent.label
    if re.search(r"\byou\b", label):
        # "Call you back" is what we do, and the judge would look for a caller who does it.
        label = "request " + intent.name.replace("_", " ").removeprefix("request ")
    questions = {
        "wants": f'The customer said: "{text}". '
        f"Based on this, can we conclude that the customer wants to {label} now?",
        "requests": f'A caller says: "{text}" Is the caller making a request to {label}?',
        "intends": f'Customer: {text}\n\nIs the intent of the customer "{label}"?',
    }
    return {name: yes_or_no(question) for name, question in questions.items()}
