import pytest

from voicerag.answer.checks.claim import Claim
from voicerag.answer.checks.suite import passed, rule_checks
from voicerag.answer.word.prose import prose_choices
from voicerag.answer.word.row_wordings import row_choices


@pytest.mark.parametrize(
    ("choices", "question", "written", "spoken"),
    [
        (row_choices, "How much is it?", "By post, Fee: $9.", "By post: The fee is $9."),
        (row_choices, "How much is a cap?", "Swim cap: $4.", "Swim cap is $4."),
        (
            row_choices,
            "When are you open?",
            "Friday: 9am - 5pm.",
            "On Friday, the hours are 9am to 5pm.",
        ),
        (prose_choices, "How long?", "It takes approximately 3 days.", "It takes about 3 days."),
        (prose_choices, "How much?", "A locker is $5 per week.", "A locker is $5 a week."),
    ],
)
def test_a_plainer_wording_is_offered_and_passes_the_rules(choices, question, written, spoken):
    assert "".join(choice[0] for choice in choices(Claim(question, written, ""))) == spoken
    assert passed(rule_checks(Claim(question, written, spoken)))


@pytest.mark.parametrize("row", ["Yoga: Tuesday 6pm.", "Friday: closed.", "Room 4: $9."])
def test_other_rows_are_given_no_set_wording(row):
    assert row_choices(Claim("When is it open?", row, "")) is None


@pytest.mark.parametrize(
    "text",
    ["Only assistance dogs.", "You may pay late.", "Must I book? Yes.", "It provides proof."],
)
def test_a_word_that_carries_the_meaning_is_not_swapped(text):
    assert prose_choices(Claim("Can I?", text, "")) == [(text,)]
