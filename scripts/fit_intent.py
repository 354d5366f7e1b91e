"""Fit voicerag/routing/intent_weights.py, and print the weights with cross-validated figures.

python -m scripts.fit_intent
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from scripts.labelled import remembering_judge
from scripts.logistic import Array, fit_logistic
from voicerag.bundled import SAMPLE_KB
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Judge
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.routing.candidates import Candidates
from voicerag.routing.intent import SURE_LOG_ODDS
from voicerag.routing.phrasebook import Phrasebook
from voicerag.routing.similarity import Meaning
from voicerag.settings import Settings
from voicerag.settings.load import load_settings
from voicerag.tasks.catalogue import Task

ORGANISATIONS = Path(__file__).parents[1] / "fixtures" / "routing" / "fitting"
Labelled = list[tuple[str, str | None]]


@dataclass(frozen=True)
class Example:
    """One turn. It has no signals if no task came near it."""

    organisation: str
    is_taught: bool
    is_request: bool
    signals: dict[str, float]
    is_right: bool
    is_ruled_out: bool


def read_organisation(path: Path) -> tuple[list[Task], Labelled]:
    """Its tasks with their few plain examples, and turns labelled with a task's name or None."""
    declared = json.loads(path.read_bytes())
    tasks = [Task(t["name"], t["label"], tuple(t["examples"]), (), ()) for t in declared["tasks"]]
    turns: Labelled = [(text, t["name"]) for t in declared["tasks"] for text in t["requests"]]
    turns += [(text, None) for text in declared["others"]]
    if path.stem == "clinic":
        for task in load_settings(SAMPLE_KB).tasks:
            turns += [(text, task.name) for text in task.examples]
            turns += [(text, None) for text in task.counterexamples]
    plain_examples = {example for task in tasks for example in task.examples}
    return tasks, [turn for turn in dict.fromkeys(turns) if turn[0] not in plain_examples]


def taught(tasks: list[Task], turns: Labelled) -> list[Task]:
    def said(name: str | None) -> tuple[str, ...]:
        return tuple(text for text, label in turns if label == name)

    first, *rest = (replace(task, examples=task.examples + said(task.name)) for task in tasks)
    return [replace(first, counterexamples=said(None)), *rest]


def examples(path: Path, judge: Judge) -> Iterator[Example]:
    """Every turn twice: with the plain examples alone, and after the other half was taught."""
    settings = Settings()
    phrasebook = Phrasebook(load_embedder(settings.models), cache_folder(settings.models))
    tasks, turns = read_organisation(path)
    for lesson, test in (([], turns), (turns[::2], turns[1::2]), (turns[1::2], turns[::2])):
        candidates = Candidates(taught(tasks, lesson), phrasebook)
        for heard, label in test:
            unnoticed = Example(path.stem, bool(lesson), bool(label), {}, False, True)
            meaning = Meaning(clean(heard, settings.rewrite), phrasebook.embedder)
            if not (found := candidates.nearest(heard, meaning)):
                yield unnoticed
                continue
            verdicts = judge.log_odds(list(found.prompts.values()))
            yield replace(
                unnoticed,
                signals={**found.signals, **dict(zip(found.prompts, verdicts, strict=True))},
                is_right=found.task.name == label,
                is_ruled_out=found.is_ruled_out,
            )


def fit(turns: list[Example]) -> Array:
    noticed = [turn for turn in turns if turn.signals]
    rows = np.array([list(turn.signals.values()) for turn in noticed], float)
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
            if not turn.is_ruled_out
            and weights[turn.organisation] @ [*turn.signals.values(), 1] >= SURE_LOG_ODDS
        ]
        requests = sum(turn.is_request for turn in own)
        print(
            f"# {'clinic' if is_clinic else 'others'}, {'taught' if is_taught else 'untaught'}: "
            f"{sum(started)} of {requests} requests recognised, "
            f"{started.count(False)} false starts beside {len(own) - requests} other turns"
        )


def main() -> None:
    with remembering_judge() as judge:
        paths = sorted(ORGANISATIONS.glob("*.json"))
        turns = [example for path in paths for example in examples(path, judge)]
    print_rates(turns)
    *weights, bias = fit(turns).round(2).tolist()
    names = next(turn.signals for turn in turns if turn.signals)
    print(
        f"BIAS = {bias}\nWEIGHTS = {json.dumps(dict(zip(names, weights, strict=True)), indent=4)}"
    )


if __name__ == "__main__":
    main()
