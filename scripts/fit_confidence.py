"""Fit the weights in answer/select/confidence.py, and print what each signal earns.

python -m scripts.fit_confidence DATA_FOLDER [--judge flan-t5-base]
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from scripts.labelled import FITTED_SETS, ORDINARY_DAY, RememberingJudge, labelled_sets
from scripts.logistic import fit_logistic
from voicerag.answer.select.confidence import Weights, chance
from voicerag.answer.select.contenders import screen
from voicerag.answer.select.judging import with_reading, with_verdict, worth_judging
from voicerag.answer.select.selection import Selector
from voicerag.dialog.rewriter import Rewriter
from voicerag.inference.embedder import load_embedder
from voicerag.knowledge.folder import read_folder
from voicerag.knowledge.index import build_index
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.query.followups import Context
from voicerag.settings.load import load_settings
from voicerag.settings.models import ModelSettings

# These label only the document, so a wrong sentence from the right one counts as right.
_LOOSELY_LABELLED = {"doc2dial": 0.1, "cdc-faq": 0.7}
# A reply that the reading makes less likely than this is never put to the judge again.
_LEAST_ANSWERABLE, _LEAST_PER_LEAD = -1.5, 10


@dataclass(frozen=True)
class Example:
    """One passage as the answer to one question."""

    organisation: str
    signals: dict[str, float]
    is_right: bool


def examples(data: Path, models: ModelSettings) -> Iterator[Example]:
    """Turns with two questions are left out, since their labels do not say which fact is whose."""
    embedder, judge, cache = load_embedder(models), RememberingJudge(models), cache_folder(models)
    for labelled in labelled_sets(data, FITTED_SETS):
        settings = load_settings(labelled.kb)
        index = build_index(read_folder(labelled.kb, cache).documents, embedder, cache)
        rewriter = Rewriter(settings, index, embedder)
        selector = Selector(index, settings, embedder, judge)
        for case in labelled.file.cases:
            context = Context()
            for label in case.turns:
                query = clean(label.text, settings.rewrite)
                rewritten = rewriter.rewrite(query, context, (), ORDINARY_DAY)
                context, (question, *others) = rewritten.context, rewritten.questions
                hits = selector.retrieve(question)
                if others or max(h.similarity for h in hits) < settings.retrieval.min_similarity:
                    continue
                for each in worth_judging(screen(question, hits, index)[0]):
                    each = with_reading(question, each, judge)
                    behind = hits[0].score - each.hit.score
                    least = _LEAST_ANSWERABLE + (_LEAST_PER_LEAD * behind if behind else -1.5)
                    if each.reply and each.signals["answerable"] > least:
                        each = with_verdict(question, each, judge)
                    is_right = not label.fault(each.hit.passage.source, each.reply)
                    yield Example(labelled.organisation, each.signals, is_right)


def fit(found: Sequence[Example], without: str = "") -> Weights:
    """`without` is an organisation or a signal to leave out."""
    kept = [each for each in found if each.organisation != without]
    judged_twice = [each for each in kept if "verdict" in each.signals]
    names = [name for name in judged_twice[0].signals if name != without]
    once = [name for name in names if name != "verdict"]
    return Weights(_weights(kept, once), _weights(judged_twice, names))


def _weights(found: Sequence[Example], names: list[str]) -> dict[str, float]:
    rows = np.array([[each.signals[name] for name in names] for each in found], float)
    right = np.array([each.is_right for each in found], float)
    trust = np.array([_LOOSELY_LABELLED.get(each.organisation, 1) for each in found])
    weights = fit_logistic(rows, right, trust).round(2).tolist()
    return dict(zip([*names, "bias"], weights, strict=True))


def held_out_loss(found: Sequence[Example], without: str) -> float:
    """The log loss on each closely labelled organisation, by weights fitted on the others."""
    losses = []
    for organisation in {each.organisation for each in found} - set(_LOOSELY_LABELLED):
        weights = fit([each for each in found if each.organisation != organisation], without)
        for each in found:
            if each.organisation == organisation and "verdict" in each.signals:
                confidence = chance(each.signals, weights.after_verdict)
                losses.append(-np.log(confidence if each.is_right else 1 - confidence))
    return float(np.mean(losses))


def main(data: Path, judge: str = ModelSettings().judge) -> None:
    found = list(examples(data, ModelSettings.model_validate({"judge": judge})))
    weights = fit(found)
    for name in ("nothing", *weights.after_verdict):
        if name != "bias":
            print(f"# Held-out log loss without {name}: {held_out_loss(found, name):.4f}")
    print(f"{judge!r}: {weights},")


if __name__ == "__main__":
    typer.run(main)
