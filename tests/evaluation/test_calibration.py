import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.evaluation.results import result
from voicerag.errors import VoiceragError
from voicerag.evaluation.calibration import calibrate, trade_off


def scored(answerable, unanswerable, similarity=0.6):
    return [
        result("refused", expect=expect, confidence=confidence, similarity=similarity)
        for expect, scores in (("answer", answerable), ("refuse", unanswerable))
        for confidence in scores
    ]


def test_the_threshold_lies_midway_between_separate_classes():
    found = calibrate(scored([0.8] * 50, [0.2] * 50), 0.05, 0.25)
    assert found.min_confidence == pytest.approx(0.5, abs=0.011)
    assert (found.right, found.wrong, found.reached, found.warnings) == (1, 0, True, ())


def test_a_stricter_wrong_rate_costs_right_answers():
    results = scored([0.9] * 5 + [0.4] * 5, [0.6] + [0.1] * 9)
    lenient, strict = calibrate(results, 0.05, 0.25), calibrate(results, 0, 0.25)
    assert (lenient.right, lenient.wrong, strict.right, strict.wrong) == (1, 0.05, 0.5, 0)
    assert "could be as high as" in lenient.warnings[-1]


@pytest.mark.parametrize(
    ("count", "similarity", "chosen"), [(30, 0.6, 0.55), (29, 0.6, 0.25), (30, 0.1, 0.25)]
)
def test_similarity_is_only_raised_and_only_on_enough_cases(count, similarity, chosen):
    results = scored([0.8] * count, [0.2], similarity)
    assert calibrate(results, 0.05, 0.25).min_similarity == chosen


def test_few_overlapping_cases_are_warned_of():
    found = calibrate(scored([0.5, 0.5], [0.5, 0.5]), 0.05, 0.25)
    assert not found.reached
    starts = [warning.split(" ", 2)[:2] for warning in found.warnings]
    assert starts == [["Too", "few"], ["Answerable", "and"], ["No", "threshold"]]


def test_a_wrong_candidate_counts_as_wrong_and_an_unjudged_one_as_nothing():
    results = [
        result(confidence=0.9),
        result(confidence=0.9, best="hours"),
        result("clarify", confidence=0.9),
        result("refused"),
    ]
    lowest = trade_off(results)[0]
    assert (lowest.right, lowest.wrong) == (0.25, 0.25)


def test_an_offered_passage_counts_as_a_refused_one_does():
    offered = [result("clarify", offer="passage", confidence=0.4, best=b) for b in ("fees", "x")]
    points = trade_off(offered)
    assert [(point.right, point.wrong) for point in points[40:42]] == [(0.5, 0.5), (0, 0)]


def test_cases_that_expect_no_answer_are_refused():
    with pytest.raises(VoiceragError, match="No case expects an answer"):
        calibrate(scored([], [0.2]), 0.05, 0.25)


@given(st.lists(st.floats(0, 1), min_size=1), st.lists(st.floats(0, 1)), st.floats(0, 1))
def test_the_chosen_threshold_gives_the_rates_it_reports(answerable, unanswerable, max_wrong):
    found = calibrate(scored(answerable, unanswerable), max_wrong, 0.25)
    wrong = sum(score >= found.min_confidence for score in unanswerable)
    assert found.wrong == wrong / (len(answerable) + len(unanswerable))
    assert found.wrong <= max_wrong or not found.reached
