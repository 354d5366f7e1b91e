from tests.operations.review.turns import answer, draft, findings, turn
from voicerag.turn import Analysis

BAD, WORSE = draft("It is $6.", "$6 is new"), draft("It is $7.", "$7 is new")
GOOD, LATE = draft("The fee is $5."), draft("", "past the deadline")


def test_each_rate_has_its_own_denominator():
    total = findings(
        answer(),
        answer(GOOD, method="generated"),
        answer(BAD, GOOD, method="retried"),
        answer(BAD, WORSE),
        answer(BAD, method="corrected"),
        answer(LATE),
        turn(outcome="clarify"),
        turn(),
        turn(outcome="smalltalk"),
        *(
            turn(outcome="task", analysis=Analysis("", True, None, None, None, n == 0))
            for n in range(4)
        ),
    ).total
    assert (total.turns, total.questions, total.refusal_rate) == (13, 8, 1 / 8)
    assert (total.drafted, total.retry_rate, total.fallback_rate) == (5, 2 / 5, 2 / 5)
    assert (total.analysed, total.disagreement_rate) == (4, 1 / 4)


def test_a_draft_that_repeats_the_evidence_is_no_fallback():
    assert findings(answer(draft("It is $5."))).total.fallback_rate == 0


def test_days_are_the_assistants_own_and_typed_turns_have_no_delay():
    first, second = findings(
        *(answer(timings_ms={"voice_to_voice": delay}) for delay in (600, 800, None)),
        turn(day="2031-03-06"),
    ).days
    assert (first.day, first.refusal_rate, first.delay_p50_ms) == ("2031-03-04", 0, 700)
    assert (second.day, second.refusal_rate, second.delay_p50_ms) == ("2031-03-06", 1, None)
    assert first.retry_rate is None


def test_failed_checks_keep_both_drafts_and_the_latest_is_first():
    corrected, twice = findings(
        answer(BAD, WORSE),
        answer(BAD, GOOD, method="retried"),
        answer(LATE),
        answer(BAD, method="corrected", reply="Corrected."),
    ).failed_checks
    assert (twice.first_draft, twice.first_fault) == ("It is $6.", "numbers: $6 is new")
    assert (twice.second_draft, twice.second_fault) == ("It is $7.", "numbers: $7 is new")
    assert (corrected.second_draft, corrected.reply) == (None, "Corrected.")
