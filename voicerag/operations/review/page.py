"""A review as one HTML page."""

import math
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from voicerag.evaluation.pages import write_page
from voicerag.operations.review.findings import Findings, Rates
from voicerag.storage.journal import SHORT_ID_CHARACTERS

MOST_ROWS = 50
_MOST_DATE_LABELS = 6


@dataclass(frozen=True)
class Chart:
    """`lines` hold (day, x, y, value), with x and y from 0 to 1, for each day with a value."""

    top: float
    lines: list[list[tuple[str, float, float, float]]]


def write_review_page(path: Path, findings: Findings) -> None:
    days = findings.days
    places = _places(days)
    write_page(
        path,
        "review.html",
        findings=findings,
        most_rows=MOST_ROWS,
        id_characters=SHORT_ID_CHARACTERS,
        date_labels=_date_labels(places),
        refusals=_chart(days, places, ("refusal_rate",), scale=100),
        drafts=_chart(days, places, ("retry_rate", "fallback_rate"), scale=100),
        delay=_chart(days, places, ("delay_p50_ms", "delay_p95_ms"), scale=1),
        disagreements=_chart(days, places, ("disagreement_rate",), scale=100),
    )


def _places(days: list[Rates]) -> dict[str, float]:
    """By the calendar, so that days without callers take up their room."""
    numbers = {str(day.day): date.fromisoformat(str(day.day)).toordinal() for day in days}
    first, last = min(numbers.values(), default=0), max(numbers.values(), default=0)
    return {day: (number - first + 0.5) / (last - first + 1) for day, number in numbers.items()}


def _date_labels(places: dict[str, float]) -> list[tuple[float, str]]:
    labels: list[tuple[float, str]] = []
    for day, place in places.items():
        if not labels or place - labels[-1][0] >= 1 / _MOST_DATE_LABELS:
            labels.append((place, date.fromisoformat(day).strftime("%b %d")))
    return labels


def _chart(
    days: list[Rates], places: dict[str, float], names: tuple[str, ...], scale: float
) -> Chart:
    series = [
        {str(day.day): value * scale for day in days if (value := getattr(day, name)) is not None}
        for name in names
    ]
    top = _round_top(max((value for line in series for value in line.values()), default=0))
    lines = [[(day, places[day], y / top, y) for day, y in line.items()] for line in series]
    return Chart(top, lines)


def _round_top(highest: float) -> float:
    """The top of an axis whose four steps are round numbers."""
    least_step = max(highest / 4, 1)
    power = 10.0 ** math.floor(math.log10(least_step))
    factors = (1, 2, 2.5, 5, 10) if power > 1 else (1, 2, 5, 10)
    return 4 * power * next(factor for factor in factors if factor * power >= least_step)
