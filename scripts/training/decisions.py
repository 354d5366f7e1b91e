"""Fitting a `Decision`: its prior from the cheap signals, and then the judge's head."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from scripts.training.features import verdict_features
from scripts.training.fitting import fit_linear, held_out, save_head
from scripts.training.phrases import LeftOut, fold_of
from voicerag.inference.heads import Linear
from voicerag.models.store import cache_folder
from voicerag.query.clean import clean
from voicerag.settings import Settings
from voicerag.settings.models import ModelSettings
from voicerag.shared_models import Models
from voicerag.understanding.decisions import Decision, Guess
from voicerag.understanding.phrase_cache import PhraseCache
from voicerag.understanding.utterance import EmbeddedUtterance

_PRIOR_FREEDOM, _JUDGE_FREEDOM = 10.0, 0.01
# The verdict is scaled to be added to the prior, which needs the prior to count for something.
_LEAST_PRIOR_WEIGHT = 0.2


@dataclass(frozen=True)
class Case:
    """One guess at a turn, or None if the right one is not made. A `family` is left out whole."""

    source: str
    family: str
    is_right: bool
    guess: Guess[Any] | None


class Parts:
    """What the package's classifiers are built from."""

    def __init__(self, models: ModelSettings) -> None:
        self._settings = Settings(models=models)
        self.models = Models(self._settings)
        self.cache = PhraseCache(self.models.embedder, cache_folder(models))

    def without(self, family: str, heads: Sequence[LeftOut]) -> Models:
        return Models(self._settings, judge=self.models.judge, phrase_heads=heads[fold_of(family)])

    def said(self, text: str) -> EmbeddedUtterance:
        return EmbeddedUtterance(text, clean(text, self._settings.rewrite), self.models.embedder)


def fit_prior(cases: Sequence[Case]) -> tuple[Linear, Any]:
    """With each case's log-odds."""
    signals = np.array([case.guess.signals for case in cases if case.guess], np.float32)
    prior = fit_linear(signals, [case.is_right for case in cases if case.guess], _PRIOR_FREEDOM)
    log_odds = np.full(len(cases), -np.inf)
    log_odds[[case.guess is not None for case in cases]] = prior(signals)
    return prior, log_odds


def train_decision(
    decision: Decision,
    cases: Sequence[Case],
    models: ModelSettings,
    false_share: float,
    most_judged: int | None = None,
) -> None:
    """Of the wrong guesses that reach the judge, `false_share` are accepted.

    A pass is dear, so the head learns from at most `most_judged` of the cases in doubt.
    """
    prior, log_odds = fit_prior(cases)
    save_head(f"{decision.head}-prior", prior.tensors())
    doubtful = np.flatnonzero((decision.floor < log_odds) & (log_odds < decision.ceiling))
    chosen = sorted(
        map(int, doubtful), key=lambda at: random.Random(str(_prompt(cases[at]))).random()
    )
    judged = np.array(chosen[:most_judged])
    rows = verdict_features((_prompt(cases[at]) for at in judged), models)
    labels = np.array([cases[at].is_right for at in judged])
    verdicts = held_out(rows, labels, [cases[at].family for at in judged], _JUDGE_FREEDOM)
    of_prior, of_verdict = fit_linear(np.c_[log_odds[judged], verdicts], labels, 1.0).weights
    scale = of_verdict / max(of_prior, _LEAST_PRIOR_WEIGHT)
    log_odds[judged] += scale * verdicts
    threshold = np.quantile(log_odds[judged][~labels], 1 - false_share)
    log_odds[judged] -= threshold
    head = fit_linear(rows, labels, _JUDGE_FREEDOM)
    scaled = Linear(scale * head.weights, np.asarray(scale * head.bias - threshold, np.float32))
    save_head(f"{models.judge}/{decision.head}", scaled.tensors())
    print(f"{decision.head}: {len(doubtful)} of {len(cases)} in doubt, {len(judged)} judged")
    counts = np.ones(len(cases))
    counts[doubtful], counts[judged] = 0, len(doubtful) / len(judged)
    print_figures(cases, log_odds >= 0, counts)


def print_figures(cases: Sequence[Case], accepted: Any, counts: Any) -> None:
    """A judged case `counts` for those in doubt that were not judged, too."""
    is_right = np.array([case.is_right for case in cases])
    for source in dict.fromkeys(case.source for case in cases):
        own = counts * [case.source == source for case in cases]
        shares = (
            f"{np.average(accepted, weights=weights):.1%} of {weights.sum():.0f} {name}"
            for name, weights in (("right", own * is_right), ("wrong", own * ~is_right))
            if weights.any()
        )
        print(f"  {source}, left out: accepts {' and '.join(shares)} guesses")


def _prompt(case: Case) -> tuple[str, ...]:
    return case.guess.prompt if case.guess else ()
