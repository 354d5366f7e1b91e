"""Ridge logistic regression, for the scripts that fit weights."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
_RIDGE = 5.0
_NEWTON_STEPS = 10


def fit_logistic(rows: Array, right: Array, trust: Array | float = 1) -> Array:
    """A weight for each column, then the bias. `trust` is how much each row counts."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-9
    scaled = np.c_[(rows - mean) / spread, np.ones(len(rows))]
    weights = np.zeros(scaled.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-scaled @ weights))
        curvature = (scaled.T * trust * chances * (1 - chances)) @ scaled
        slope = scaled.T @ (trust * (chances - right)) + _RIDGE * weights
        weights -= np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
    unscaled = weights[:-1] / spread
    return np.append(unscaled, weights[-1] - unscaled @ mean)
