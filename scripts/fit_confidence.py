"""Fit the weights in answer/select/confidence.py, and print them with held-out figures.

python -m scripts.fit_confidence DATA_FOLDER
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from scripts.labelled import FITTED_SETS, ORDINARY_DAY, index_of, labelled_sets, remembering_judge
from scripts.logistic import Array, fit_logistic
from voicerag.answer.select.contenders import judge_prompt, screen
from voicerag.answer.select.question import Question
from voicerag.answer.select.selection import Selector
from voicerag.dialog.questions import Memory, Questions
from voicerag.inference.embedder import load_embedder
from voicerag.inference.interfaces import Judge
from voicerag.query.relative_days import name_the_day
from voicerag.settings import Settings
from voicerag.settings.load import load_settings

_JUDGED = 4
_FOLDS = 5
# These label only the document, so a wrong sentence from the right one counts as right.
_LOOSELY_LABELLED = {"doc2dial": 0.5}


@dataclass(frozen=True)
class Example:
    """One turn: its contenders' signals, and which of them would be a right answer."""

    set_name: str
    conversation: int
    answerable: bool
    signals: list[dict[str, float]]
    right: list[bool]


def examples(data: Path, judge: Judge) -> Iterator[Example]:
    settings = Settings()
    embedder = load_embedder(settings.models)
    conversation = 0
    for set_name, file, kb in labelled_sets(data, FITTED_SETS):
        index = index_of(kb)
        questions = Questions(load_settings(kb), index)
        selector = Selector(index, settings.retrieval, embedder, judge)
        for case in file.cases:
            conversation, memory = conversation + 1, Memory()
            for label in case.turns:
                context = questions.rewrite(label.text, memory)
                query, _ = name_the_day(context.query, ORDINARY_DAY)
                hits = selector.retrieve(query)
                question = Question.of(query, index, embedder)
                near = max(hit.similarity for hit in hits) >= settings.retrieval.min_similarity
                best = screen(question, hits, None, index)[0][: _JUDGED * near]
                verdicts = judge.log_odds([judge_prompt(question, each.fact) for each in best])
                right = [not label.fault(each.fact.passage.source, each.fact.text) for each in best]
                signals = [{**c.signals, "judge": v} for c, v in zip(best, verdicts, strict=True)]
                yield Example(set_name, conversation, label.expect == "answer", signals, right)
                memory = Memory(context)


def fit(turns: list[Example], names: list[str]) -> Array:
    """A weight for each name, then the bias."""
    rows = np.array(
        [[row[name] for name in names] for turn in turns for row in turn.signals], float
    )
    right = np.array([each for turn in turns for each in turn.right], float)
    trust = np.array(
        [_LOOSELY_LABELLED.get(turn.set_name, 1) for turn in turns for _ in turn.right]
    )
    return fit_logistic(rows, right, trust)


def held_out_choices(turns: list[Example], names: list[str]) -> list[tuple[float, bool]]:
    """Each turn's best confidence and whether it is right, by weights fitted without that turn."""
    folds = [fit([t for t in turns if t.conversation % _FOLDS != k], names) for k in range(_FOLDS)]
    choices = []
    for turn in turns:
        weights = folds[turn.conversation % _FOLDS]
        scores = [weights @ [*(row[name] for name in names), 1] for row in turn.signals]
        chances = (float(1 / (1 + np.exp(-score))) for score in scores)
        choices.append(max(zip(chances, turn.right, strict=True), default=(0.0, False)))
    return choices


def print_rates(turns: list[Example], choices: list[tuple[float, bool]], threshold: float) -> None:
    rates = []
    for name in dict.fromkeys(turn.set_name for turn in turns):
        own = [(t, *c) for t, c in zip(turns, choices, strict=True) if t.set_name == name]
        given = [is_right for _, confidence, is_right in own if confidence >= threshold]
        answerable = max(1, sum(turn.answerable for turn, *_ in own))
        rates.append(f"{name} {sum(given) / answerable:.0%}/{given.count(False) / len(own):.0%}")
    print(f"# {threshold:.2f}: {', '.join(rates)}")


def main(data: Path) -> None:
    with remembering_judge() as judge:
        turns = list(examples(data, judge))
    names = list(next(turn for turn in turns if turn.signals).signals[0])
    print("# Right/wrong by threshold, cross-validated:")
    choices = held_out_choices(turns, names)
    for threshold in (0.3, 0.35, 0.4, 0.45, 0.5, 0.6):
        print_rates(turns, choices, threshold)
    weights = dict(zip([*names, "bias"], fit(turns, names).round(2).tolist(), strict=True))
    print(f"BIAS = {weights.pop('bias')}\nJUDGE_WEIGHT = {weights.pop('judge')}")
    print(f"WEIGHTS = {json.dumps(weights, indent=4)}")


if __name__ == "__main__":
    typer.run(main)
