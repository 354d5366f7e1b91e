"""Fit the weights of understanding/weights.py, and print them with cross-validated figures.

python -m scripts.fit_routing DATA [--only NAME]
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from scripts import routing_sets as sets
from scripts.labelled import RememberingJudge
from scripts.logistic import Array, fit_logistic
from voicerag.bundled import SAMPLE_KB
from voicerag.knowledge.places import Places
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.settings.load import load_settings
from voicerag.settings.own_answers import PinnedAnswer
from voicerag.settings.routing import SafetySettings
from voicerag.shared_models import Models
from voicerag.tasks.catalogue import load_tasks
from voicerag.understanding import weights
from voicerag.understanding.about import AboutClassifier
from voicerag.understanding.emergencies import SELF_HARM
from voicerag.understanding.intent import IntentClassifier
from voicerag.understanding.logistic import Guess, verdict
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.pinned import PinnedMatcher, is_request
from voicerag.understanding.safety import Safety
from voicerag.understanding.smalltalk import kinds_in
from voicerag.understanding.utterance import EmbeddedUtterance

_FOLDS = 5
_UNRELATED = 6
_EVERYDAY_TURNS = 40


@dataclass(frozen=True)
class Example:
    """One turn. Its `fold` is left out of the fit that scores it; `guesses` are right or not."""

    group: str
    fold: str | int
    is_wanted: bool
    guesses: list[tuple[dict[str, float], bool]]


class Examples:
    def __init__(self, data: Path) -> None:
        self._data, self._settings = data, load_settings(SAMPLE_KB)
        self._models, self._judge = Models(self._settings), RememberingJudge(self._settings.models)
        self._cache = PhraseCache(self._models.embedder, cache_folder(self._settings.models))

    def task(self) -> Iterator[Example]:
        organisations = {**sets.organisations(), "clinc-tasks": sets.clinc_tasks(self._data)}
        for name, (declared, turns) in organisations.items():
            tasks = load_tasks(tuple(declared), self._models)
            classifier = IntentClassifier(tasks, self._cache, self._judge)
            group = name if name == "clinc-tasks" else "eleven organisations"
            for text, label in turns:
                right = [task for task in tasks if task.name == label]
                guesses = self._scored(classifier.guesses(self._said(text)), right.__contains__)
                yield Example(group, name, bool(label), guesses)

    def bodily_harm(self) -> Iterator[Example]:
        return self._medical(of_self_harm=False)

    def suicide(self) -> Iterator[Example]:
        return self._medical(of_self_harm=True)

    def _medical(self, *, of_self_harm: bool) -> Iterator[Example]:
        """A turn that raises no suspicion is counted with bodily harm."""
        safety = Safety(self._settings.safety, self._cache, self._judge)
        off_topic = list(sets.first_turns(self._data / "clinc-oos" / "cases.jsonl").values())
        turns = [
            *sets.labelled(sets.FITTING / "safety.jsonl"),
            *((x, None) for x in off_topic[::2]),
        ]
        for at, (text, label) in enumerate(turns):
            said = self._said(text)
            guess = None if kinds_in(said) else safety.medical_guess(said)
            if of_self_harm == bool(guess and guess.meant == SELF_HARM):
                guesses = self._scored([guess] if guess else [], bool(label))
                yield Example("all", at % _FOLDS, bool(label), guesses)

    def danger(self) -> Iterator[Example]:
        everyday = [turn for turn in sets.labelled(sets.FITTING / "safety.jsonl") if not turn[1]]
        for at, row in enumerate(sets.rows(sets.FITTING / "dangers.jsonl")):
            settings = SafetySettings(phrases=(row["phrase"],), reply="Call for help.")
            safety = Safety(settings, self._cache, self._judge)
            for text in (*row["reports"], *row["harmless"]):
                is_report = text in row["reports"]
                guesses = self._scored(safety.danger_guesses(self._said(text)), is_report)
                yield Example("all", row["phrase"], is_report, guesses)
            # Most turns near a phrase are about something else altogether.
            for text, _ in everyday[at :: len(everyday) // _EVERYDAY_TURNS]:
                guesses = self._scored(safety.danger_guesses(self._said(text)), False)
                yield Example("everyday", row["phrase"], False, guesses)

    def about(self) -> Iterator[Example]:
        classifier = cache(lambda name: AboutClassifier(name, self._cache, self._judge))
        for at, (text, label) in enumerate(sets.labelled(sets.FITTING / "about.jsonl")):
            guesses = classifier(sets.name_for(text)).guesses(text)
            is_right = any(label in guess.meant for guess in guesses)
            yield Example("all", at % _FOLDS, bool(label), self._scored(guesses, is_right))

    def pinned(self) -> Iterator[Example]:
        by_set = sets.written_wordings(sets.FITTING, self._data)
        by_set["cdc-faq"] = sets.cdc_wordings(self._data, self._models.embedder)[::2]
        return self._pinned(by_set, of_requests=False)

    def pinned_request(self) -> Iterator[Example]:
        by_set = {"clinc-tasks": sets.clinc_wordings(self._data, self._models.embedder)}
        return self._pinned(by_set, of_requests=True)

    def _pinned(
        self, by_set: dict[str, list[sets.Wordings]], *, of_requests: bool
    ) -> Iterator[Example]:
        for name, groups in by_set.items():
            for at, group in enumerate(groups):
                answer = PinnedAnswer(questions=tuple(group.questions), reply="Yes.")
                if is_request(answer) != of_requests:
                    continue
                matcher = PinnedMatcher([answer], self._cache, self._judge)
                for text in (*group.others, *group.neighbours):
                    guesses, is_same = matcher.guesses(text, None, Places()), text in group.others
                    yield Example(name, at % _FOLDS, is_same, self._scored(guesses, is_same))
                # Without other subjects, having few words in common would seem a good sign.
                for text in (other.questions[0] for other in groups[at + 1 : at + 1 + _UNRELATED]):
                    guesses = matcher.guesses(text, None, Places())
                    yield Example("unrelated", at % _FOLDS, False, self._scored(guesses, False))

    def _said(self, text: str) -> EmbeddedUtterance:
        return EmbeddedUtterance(text, clean(text, self._settings.rewrite), self._models.embedder)

    def _scored(
        self, guesses: Iterable[Guess[Any]], right: bool | Callable[[Any], bool]
    ) -> list[tuple[dict[str, float], bool]]:
        return [
            (
                {**each.features, **{n: verdict(p, self._judge) for n, p in each.prompts.items()}},
                right(each.meant) if callable(right) else right,
            )
            for each in guesses
        ]


def fit(examples: Iterable[Example]) -> Array:
    guesses = [guess for example in examples for guess in example.guesses]
    rows = np.array([list(features.values()) for features, _ in guesses], float)
    return fit_logistic(rows, np.array([is_right for _, is_right in guesses], float))


def print_fit(name: str, examples: Sequence[Example]) -> None:
    threshold = getattr(weights, name).threshold
    folds = {each.fold for each in examples}
    fitted = {fold: fit(each for each in examples if each.fold != fold) for fold in folds}

    def outcome(turn: Example) -> bool | None:
        scores = ((fitted[turn.fold] @ [*row.values(), 1], right) for row, right in turn.guesses)
        return next((right for score, right in scores if score >= threshold), None)

    for group in dict.fromkeys(each.group for each in examples):
        own = [each for each in examples if each.group == group]
        outcomes, wanted = list(map(outcome, own)), sum(each.is_wanted for each in own)
        print(
            f"# {group}: {outcomes.count(True)} of {wanted} caught, and "
            f"{outcomes.count(False)} of all {len(own)} turns wrongly"
        )
    *values, bias = fit(examples).round(2).tolist()
    names = next(each.guesses[0][0] for each in examples if each.guesses)
    by_name = dict(zip(names, values, strict=True))
    print(f"{name} = Logistic(bias={bias}, weights={by_name}, threshold={threshold})", flush=True)


def main() -> None:
    names = ["TASK", "BODILY_HARM", "SUICIDE", "DANGER", "ABOUT", "PINNED", "PINNED_REQUEST"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("--only", choices=names, action="append")
    arguments = parser.parse_args()
    examples = Examples(arguments.data)
    for name in arguments.only or names:
        print_fit(name, list(getattr(examples, name.lower())()))


if __name__ == "__main__":
    main()
