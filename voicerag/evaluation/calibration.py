"""How right and wrong move with the thresholds, and which thresholds to choose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicerag.errors import VoiceragError
from voicerag.evaluation.figures import interval
from voicerag.evaluation.running import Result

ENOUGH_OF_EACH_CLASS = 30
_SEPARATE_AUC = 0.9
_SIMILARITY_MARGIN = 0.05


@dataclass(frozen=True)
class Point:
    threshold: float
    right: float
    wrong: float


@dataclass(frozen=True)
class Calibration:
    min_similarity: float
    min_confidence: float
    right: float
    wrong: float
    wrong_interval: tuple[float, float]
    reached: bool
    warnings: tuple[str, ...]


def trade_off(results: Sequence[Result]) -> list[Point]:
    """Right and wrong at each confidence threshold, were the best candidate read aloud."""
    scored = _best_candidates(results)
    answerable = max(1, sum(result.answerable for result in results))
    points = []
    for threshold in (step / 100 for step in range(101)):
        given = [is_right for confidence, is_right in scored if confidence >= threshold]
        right = sum(given)
        points.append(Point(threshold, right / answerable, (len(given) - right) / len(results)))
    return points


def calibrate(results: Sequence[Result], max_wrong: float, min_similarity: float) -> Calibration:
    """The thresholds that answer most within the wanted wrong rate."""
    if not any(result.answerable for result in results):
        raise VoiceragError('No case expects an answer; add some with "expect": "answer".')
    points = trade_off(results)
    allowed = [point for point in points if point.wrong <= max_wrong] or points[-1:]
    best = max(allowed, key=lambda point: (point.right, -point.wrong))
    # Mid-way along the thresholds that do equally well is the least fitted to these very cases.
    equals = [point for point in allowed if (point.right, point.wrong) == (best.right, best.wrong)]
    chosen = equals[len(equals) // 2]
    bounds = interval(round(chosen.wrong * len(results)), len(results))
    needed = [r.turn.similarity for r in results if r.answerable and r.turn.similarity is not None]
    if len(needed) >= ENOUGH_OF_EACH_CLASS:
        # Never lower: the cases below the current threshold were not judged.
        min_similarity = max(min_similarity, round(min(needed) - _SIMILARITY_MARGIN, 2))
    reached = chosen.wrong <= max_wrong and chosen.right > 0
    warnings = _warnings(results, max_wrong, bounds[1], reached)
    return Calibration(
        min_similarity, chosen.threshold, chosen.right, chosen.wrong, bounds, reached, warnings
    )


def _best_candidates(results: Sequence[Result]) -> list[tuple[float, bool]]:
    """An offered passage was weighed as a refused one was. Other questions back choose none."""
    return [
        (turn.confidence, result.label.fault(best.source, best.text) is None)
        for result in results
        if (turn := result.turn).confidence is not None
        and (turn.outcome != "clarify" or turn.offer == "passage")
        for best in turn.candidates[:1]
    ]


def _warnings(
    results: Sequence[Result], max_wrong: float, highest_wrong: float, reached: bool
) -> tuple[str, ...]:
    answerable = np.array([r.turn.confidence or 0 for r in results if r.answerable])
    unanswerable = np.array([r.turn.confidence or 0 for r in results if not r.answerable])
    warnings = []
    if min(len(answerable), len(unanswerable)) < ENOUGH_OF_EACH_CLASS:
        warnings.append(
            f"Too few cases: {len(answerable)} answerable and {len(unanswerable)} unanswerable. "
            f"Write at least {ENOUGH_OF_EACH_CLASS} of each."
        )
    if len(unanswerable):
        auc = float((np.sign(answerable[:, None] - unanswerable).mean() + 1) / 2)
        if auc < _SEPARATE_AUC:
            warnings.append(
                f"Answerable and unanswerable questions overlap (AUC {auc:.2f}), so no threshold "
                "parts them well. Read the failures with `voicerag eval --html`."
            )
    if not reached:
        warnings.append("No threshold gives right answers at the wanted wrong rate.")
    elif highest_wrong > max_wrong:
        warnings.append(f"On new questions the wrong rate could be as high as {highest_wrong:.1%}.")
    return tuple(warnings)
