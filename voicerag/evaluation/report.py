"""The HTML report of an evaluation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from voicerag.evaluation.calibration import trade_off
from voicerag.evaluation.calls import calls_in
from voicerag.evaluation.pages import write_page
from voicerag.evaluation.running import Result, single_turns
from voicerag.settings.retrieval import RetrievalSettings

_BINS = 20


def write_report(
    path: Path, results: Sequence[Result], summary: dict[str, Any], thresholds: RetrievalSettings
) -> None:
    turns = single_turns(results)
    # A call's failures are shown in its transcript.
    failures = [result for result in turns if result.failed and not result.call]
    failed_calls = [call for call in calls_in(results) if not call.succeeds]
    write_page(
        path,
        "evaluation.html",
        summary=summary,
        thresholds=thresholds,
        confidence=_histograms(turns, [result.turn.confidence for result in turns]),
        similarity=_histograms(turns, [result.turn.similarity for result in turns]),
        trade_off=trade_off(turns) if turns else [],
        has_cases=any(result.call is None for result in results),
        failed_calls=sorted(failed_calls, key=lambda call: not call.misleads),
        failures=sorted(failures, key=lambda result: result.verdict != "wrong"),
    )


def _histograms(results: Sequence[Result], scores: Sequence[float | None]) -> list[list[int]]:
    """Counts for the answerable questions, then for the others. No score counts as 0."""
    values = np.clip([score or 0 for score in scores], 0, 1)
    answerable = np.array([result.answerable for result in results], bool)
    return [
        np.histogram(values[rows], _BINS, (0, 1))[0].tolist() for rows in (answerable, ~answerable)
    ]
