"""Shares, intervals and percentiles."""

import math
from collections.abc import Sequence

import numpy as np

_Z_95 = 1.96


def share(count: int, total: int) -> float | None:
    return round(count / total, 4) if total else None


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for few cases and for shares near 0 or 1."""
    if not total:
        return 0.0, 1.0
    centre = (count + _Z_95**2 / 2) / (total + _Z_95**2)
    half = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
    return round(max(0.0, centre - half), 4), round(min(1.0, centre + half), 4)


def rate(name: str, count: int, total: int) -> dict[str, object]:
    return {name: share(count, total), f"{name}_interval": interval(count, total)}


def percentiles(values: Sequence[float]) -> dict[str, float] | None:
    if not values:
        return None
    median, high = np.percentile(values, (50, 95))
    return {"p50": round(float(median), 1), "p95": round(float(high), 1)}
