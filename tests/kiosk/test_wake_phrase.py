import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.kiosk.wake_phrase import without_wake_phrase


@pytest.mark.parametrize(
    ("heard", "rest"),
    [
        ("Hey, front desk! Where do I park?", "Where do I park?"),
        ("Um, hey front-desk, is it $5?", "Um is it $5?"),
        ("Where do I park, hey Frontdesk?", "Where do I park"),
        ("Hay front disk. Where do I park?", "Where do I park?"),
        ("Hey front desk.", ""),
        ("The front desk is over there.", None),
        ("I went to her front desk.", None),
        ("They front desks.", None),
        ("Hey.", None),
        ("", None),
    ],
)
def test_the_phrase_is_found_and_left_out(heard, rest):
    assert without_wake_phrase(heard, "Hey front desk") == rest


@pytest.mark.parametrize("phrase", ["hello pier 39", "hello pier thirty-nine"])
def test_a_number_may_be_in_words_or_digits(phrase):
    for number in ("39", "thirty nine"):
        assert without_wake_phrase(f"Hello Pier {number}. Is it free?", phrase) == "Is it free?"
    assert without_wake_phrase("Hello Pier thirty five.", phrase) is None


@given(st.text())
def test_it_wakes_whatever_follows_and_no_phrase_never_matches(text):
    assert without_wake_phrase(f"Hello Ada, {text}", "hello ada") is not None
    assert without_wake_phrase(text, "") is None
