"""The task that a turn comes nearest to asking for, and what speaks for and against it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from voicerag.routing.look_alikes import Usage, wants_facts
from voicerag.routing.phrase_classifier import Contrast
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.similarity import Meaning, entailment, yes_or_no
from voicerag.routing.utterance import plain
from voicerag.tasks.catalogue import Task

_MIN_COSINE, _MIN_BELONGING = 0.3, 0.2
# With this many counterexamples, what was learned from them may overrule a rule.
_ENOUGH_COUNTEREXAMPLES, _OVERRULING_BELONGING = 20, 0.4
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
class Candidate:
    task: Task
    signals: dict[str, float]
    prompts: dict[str, str]
    """The judge's answers to these are further signals."""
    is_ruled_out: bool


class Candidates:
    def __init__(self, tasks: Sequence[Task], phrasebook: Phrasebook) -> None:
        self._tasks, self._phrasebook = tasks, phrasebook
        self._examples = [phrasebook.phrases(task.examples) for task in tasks]
        listed = {example for task in tasks for example in task.examples}
        # One task's example is a natural counterexample for another, and still starts its own.
        self._counterexamples = [
            each for task in tasks for each in task.counterexamples if each not in listed
        ]
        self.usage = {task.name: Usage(task.label, task.examples) for task in tasks}

    @cached_property
    def _contrast(self) -> Contrast:
        groups = [task.examples for task in self._tasks]
        return self._phrasebook.contrast(groups, self._counterexamples)

    def warm_up(self) -> None:
        _ = self._contrast
        for examples in self._examples:
            examples.warm_up()

    def nearest(self, heard: str, meaning: Meaning) -> Candidate | None:
        by_part = self._contrast.scores(meaning)
        whole, best = by_part[0], by_part.max(axis=0)
        at = int((whole + best).argmax())
        near = self._examples[at].near(meaning, _MIN_COSINE)
        if not near or best[at] < _MIN_BELONGING:
            return None
        task, text, said = self._tasks[at], meaning.text, plain(heard)
        is_question = wants_facts(text)
        part = meaning.parts[by_part[:, at].argmax()]
        is_look_alike = not self.usage[task.name].may_request(part)
        rival = float(np.delete(whole, at).max(initial=0))
        # The more counterexamples there were to learn from, the more the learned scores mean.
        experience = math.sqrt(min(len(self._counterexamples), _MOST_COUNTEREXAMPLES_FITTED))
        signals = {
            "belongs": float(whole[at]),
            "belongs_elsewhere": rival,
            "experience": experience,
            "belongs_by_experience": experience * float(whole[at]),
            "part_belongs_by_experience": experience * float(best[at]),
            "elsewhere_by_experience": experience * rival,
            "leads_by_experience": experience * self._contrast.lead(meaning, at),
            "wants_facts": is_question,
            "is_look_alike": is_look_alike,
            # The judge doubts a request that comes with its reasons.
            "length": math.log(min(len(text.split()), _LONG_REQUEST_WORDS)),
            **{name: bool(cue.search(said)) for name, cue in _CUES.items()},
        }
        prompts = {
            "entails_label": entailment(text, f"I want to {task.label}."),
            "intends_name": _intends(text, task.name.replace("_", " ")),
            "intends_example": _intends(text, near[0].phrase),
        }
        knows_better = (
            len(self._counterexamples) >= _ENOUGH_COUNTEREXAMPLES
            and best[at] >= _OVERRULING_BELONGING
        )
        is_suspect = (is_question or is_look_alike) and not knows_better
        return Candidate(
            task, signals, prompts, is_suspect or self.usage[task.name].rules_out(text)
        )


def _intends(text: str, intent: str) -> str:
    return yes_or_no(f'Customer: {text}\n\nIs the intent of the customer "{intent}"?')
