"""Fit voicerag/routing/intent_weights.py, and print the weights with cross-validated figures.

python -m scripts.fit_intent
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from scripts.logistic import Array, fit_logistic
from voicerag.bundled import SAMPLE_KB
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.routing.candidates import Candidates, Intent
from voicerag.routing.intent import SURE_LOG_ODDS
from voicerag.routing.phrase_cache import PhraseCache
from voicerag.routing.utterance import EmbeddedUtterance
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.shared_models import Models

ORGANISATIONS = Path(__file__).parents[1] / "fixtures" / "routing" / "fitting"
Labelled = list[tuple[str, str | None]]


@dataclass(frozen=True)
class Example:
    """One turn. It has no features if no task came near it."""

    organisation: str
    is_taught: bool
    is_request: bool
    features: dict[str, float]
    is_right: bool
    is_excluded: bool


def read_organisation(path: Path) -> tuple[list[Intent], Labelled]:
    """Its tasks with their few plain examples, and turns labelled with a task's name or None."""
    declared = json.loads(path.read_bytes())
    tasks = [Intent(t["name"], t["label"], tuple(t["examples"]), ()) for t in declared["tasks"]]
    turns: Labelled = [(text, t["name"]) for t in declared["tasks"] for text in t["requests"]]
    turns += [(text, None) for text in declared["others"]]
    if path.stem == "clinic":
        for task in load_settings(SAMPLE_KB).tasks:
            turns += [(text, task.name) for text in task.examples]
            turns += [(text, None) for text in task.counterexamples]
    plain_examples = {example for task in tasks for example in task.examples}
    return tasks, [turn for turn in dict.fromkeys(turns) if turn[0] not in plain_examples]


def taught(tasks: list[Intent], turns: Labelled) -> list[Intent]:
    def said(name: str | None) -> tuple[str, ...]:
        return tuple(text for text, label in turns if label == name)

    first, *rest = (replace(task, examples=task.examples + said(task.name)) for task in tasks)
    return [replace(first, counterexamples=said(None)), *rest]


def examples(path: Path, models: Models) -> Iterator[Example]:
    """Every turn twice: with the plain examples alone, and after the other half was taught."""
    settings = Settings()
    cache = PhraseCache(models.embedder, cache_folder(settings.models))
    tasks, turns = read_organisation(path)
    for training, test in (([], turns), (turns[::2], turns[1::2]), (turns[1::2], turns[::2])):
        candidates = Candidates(taught(tasks, training), cache)
        for heard, label in test:
            unnoticed = Example(path.stem, bool(training), bool(label), {}, False, True)
            said = EmbeddedUtterance(heard, clean(heard, settings.rewrite), models.embedder)
            if not (found := candidates.nearest(said)):
                yield unnoticed
                continue
            scores = models.checker.log_odds(list(found.prompts.values()))
            yield replace(
                unnoticed,
                features={**found.features, **dict(zip(found.prompts, scores, strict=True))},
                is_right=found.intent.name == label,
                is_excluded=found.is_excluded,
            )


def fit(turns: list[Example]) -> Array:
    noticed = [turn for turn in turns if turn.features]
    rows = np.array([list(turn.features.values()) for turn in noticed], float)
    return fit_logistic(rows, np.array([turn.is_right for turn in noticed], float))


def print_rates(turns: list[Example]) -> None:
    """Each organisation is scored by weights that were fitted without it."""
    weights = {
        name: fit([turn for turn in turns if turn.organisation != name])
        for name in {turn.organisation for turn in turns}
    }
    for is_clinic, is_taught in ((False, False), (False, True), (True, False), (True, True)):
        own = [
            t for t in turns if (t.organisation == "clinic", t.is_taught) == (is_clinic, is_taught)
        ]
        started = [
            turn.is_right
            for turn in own
            if not turn.is_excluded
            and weights[turn.organisation] @ [*turn.features.values(), 1] >= SURE_LOG_ODDS
        ]
        requests = sum(turn.is_request for turn in own)
        print(
            f"# {'clinic' if is_clinic else 'others'}, {'taught' if is_taught else 'untaught'}: "
            f"{sum(started)} of {requests} requests recognised, "
            f"{started.count(False)} false starts beside {len(own) - requests} other turns"
        )


def main() -> None:
    models, paths = Models(Settings()), sorted(ORGANISATIONS.glob("*.json"))
    turns = [example for path in paths for example in examples(path, models)]
    print_rates(turns)
    *weights, bias = fit(turns).round(2).tolist()
    names = next(turn.features for turn in turns if turn.features)
    print(
        f"BIAS = {bias}\nWEIGHTS = {json.dumps(dict(zip(names, weights, strict=True)), indent=4)}"
    )


if __name__ == "__main__":
    main()
