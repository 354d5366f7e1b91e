"""Fitting a linear head, scoring it on groups that it has not met, and saving it."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from voicerag.inference.heads import FOLDER, Linear
from voicerag.inference.interfaces import Vectors
from voicerag.inference.selection_heads import Signals

FOLDS = 5


def fit_linear(
    rows: Vectors, labels: ArrayLike, freedom: float, trust: ArrayLike | None = None
) -> Linear:
    """Logistic regression. `freedom` is scikit-learn's C, and `trust` how much each row counts."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    model = LogisticRegression(C=freedom, max_iter=500).fit((rows - mean) / spread, labels, trust)
    weights = model.coef_ / spread
    bias = model.intercept_ - weights @ mean
    if len(weights) == 1:
        weights, bias = weights[0], bias.reshape(())
    return Linear(weights.astype(np.float32), bias.astype(np.float32))


def as_rows(signals: Sequence[Signals]) -> Vectors:
    if any(np.ndim(value) for value in signals[0].values()):
        return np.array([np.hstack(list(each.values())) for each in signals], np.float32)
    return np.array([list(each.values()) for each in signals], np.float32)


def fit_signals(
    signals: Sequence[Signals], labels: ArrayLike, freedom: float, trust: ArrayLike | None = None
) -> dict[str, Vectors]:
    """A weight for each named signal, in that signal's shape, and the bias."""
    linear, first = fit_linear(as_rows(signals), labels, freedom, trust), signals[0]
    parts = np.split(linear.weights, np.cumsum([np.size(value) for value in first.values()])[:-1])
    named = zip(first, parts, strict=True)
    return {name: part.reshape(np.shape(first[name])) for name, part in named} | {
        "bias": linear.bias
    }


def folds_of(groups: ArrayLike) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The rows to fit on and the rows to score, with no group in both."""
    return list(GroupKFold(FOLDS).split(groups, groups=groups))


def held_out(
    rows: Vectors,
    labels: ArrayLike,
    groups: ArrayLike,
    freedom: float,
    trust: ArrayLike | None = None,
) -> Vectors:
    """Each row's log-odds from a head that was fitted without its group."""
    labels = np.asarray(labels)
    counts = np.ones(len(rows)) if trust is None else np.asarray(trust)
    folds = folds_of(groups)
    scores = [fit_linear(rows[a], labels[a], freedom, counts[a])(rows[b]) for a, b in folds]
    return np.concatenate(scores)[np.concatenate([left_out for _, left_out in folds]).argsort()]


def save_head(name: str, tensors: Mapping[str, Vectors]) -> None:
    """A head on the judge is named after it: "flan-t5-large/entailment"."""
    path = FOLDER / f"{name}.safetensors"
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({key: np.array(tensor, order="C") for key, tensor in tensors.items()}, path)
