"""The task that a turn comes nearest to asking for, and the features that it is scored on."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicerag.routing.look_alikes import RequestRules, wants_facts
from voicerag.routing.phrase_cache import PhraseCache
from voicerag.routing.similarity import PhraseIndex, entailment, yes_or_no
from voicerag.routing.utterance import EmbeddedUtterance

_MIN_COSINE, _MIN_SCORE = 0.3, 0.2
# With this many counterexamples, what was learned from them may overrule a rule.
_ENOUGH_COUNTEREXAMPLES, _OVERRULING_SCORE = 20, 0.4
_MOST_COUNTEREXAMPLES_FITTED = 700
_LONG_REQUEST_WORDS = 14
_CUES = {
    "says_please": re.compile(r"\b(?:please|kindly)\b"),
    "asks_us": re.compile(r"\b(?:can|could|would|will) (?:you|some)"),
    "asks_about_a_thing": re.compile(
        r"^(?:is|are|does|do|did|has|was|were|can|will|would) (?!you|i |we |some|it |there )"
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


@dataclass(frozen=True)
class Candidate:
    """The checker's scores for `prompts` are further features."""

    intent: Intent
    features: dict[str, float]
    prompts: dict[str, str]
    is_excluded: bool


class Candidates:
    def __init__(self, intents: Sequence[Intent], cache: PhraseCache) -> None:
        self._intents = intents
        self._examples = [PhraseIndex(intent.examples, cache) for intent in intents]
        listed = {example for intent in intents for example in intent.examples}
        # One task's example is a natural counterexample for another, and still starts its own.
        self._counterexamples = [
            each for intent in intents for each in intent.counterexamples if each not in listed
        ]
        self.rules = {each.name: RequestRules(each.label, each.examples) for each in intents}
        self._classifier = cache.classifier([i.examples for i in intents], self._counterexamples)

    def nearest(self, said: EmbeddedUtterance) -> Candidate | None:
        by_part = self._classifier.scores(said)
        whole, best = by_part[0], by_part.max(axis=0)
        at = int((whole + best).argmax())
        near = self._examples[at].near_any_part(said, _MIN_COSINE)
        if not near or best[at] < _MIN_SCORE:
            return None
        intent, text = self._intents[at], said.cleaned.text
        is_question, rules = wants_facts(said.cleaned), self.rules[intent.name]
        is_look_alike = not rules.may_request(said.parts[by_part[:, at].argmax()])
        rival = float(np.delete(whole, at).max(initial=0))
        # The more counterexamples there were to learn from, the more the learned scores mean.
        support = math.sqrt(min(len(self._counterexamples), _MOST_COUNTEREXAMPLES_FITTED))
        features = {
            "score": float(whole[at]),
            "rival_score": rival,
            "support": support,
            "score_by_support": support * float(whole[at]),
            "part_score_by_support": support * float(best[at]),
            "rival_score_by_support": support * rival,
            "lead_by_support": support * self._classifier.lead(said, at),
            "wants_facts": is_question,
            "is_look_alike": is_look_alike,
            # The checker doubts a request that comes with its reasons.
            "length": math.log(min(len(text.split()), _LONG_REQUEST_WORDS)),
            **{name: bool(cue.search(said.plain)) for name, cue in _CUES.items()},
        }
        prompts = {
            "entails_label": entailment(text, f"I want to {intent.label}."),
            "intends_name": _intends(text, intent.name.replace("_", " ")),
            "intends_example": _intends(text, near[0][0]),
        }
        overrules = (
            len(self._counterexamples) >= _ENOUGH_COUNTEREXAMPLES and best[at] >= _OVERRULING_SCORE
        )
        is_suspect = (is_question or is_look_alike) and not overrules
        return Candidate(intent, features, prompts, is_suspect or rules.excludes(said.cleaned))


def _intends(text: str, intent: str) -> str:
    return yes_or_no(f'Customer: {text}\n\nIs the intent of the customer "{intent}"?')
