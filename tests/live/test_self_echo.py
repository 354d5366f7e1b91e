import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.live.self_echo import is_self_echo

REPLY = "We are open on Saturday from 9 a.m. to noon, and I do not know about holidays."


@pytest.mark.parametrize("heard", ["Saturday.", "We're open on Saturdays", "from 9 am to noon"])
def test_a_stretch_of_the_reply_is_an_echo(heard):
    assert is_self_echo(heard, [REPLY], outlasted_reply=False)


@pytest.mark.parametrize("heard", ["No.", "Stop!", "What about Sunday?", "I have chest pain"])
def test_other_words_are_the_callers(heard):
    assert not is_self_echo(heard, [REPLY], outlasted_reply=False)


@pytest.mark.parametrize("heard", ["Saturday.", "Are you open on Saturday?"])
def test_a_caller_who_talks_on_may_use_the_replys_words(heard):
    assert not is_self_echo(heard, [REPLY], outlasted_reply=True)


def test_a_short_reply_inside_a_long_question_is_no_echo():
    assert not is_self_echo("Okay, where can I park?", ["Okay."], outlasted_reply=False)


@given(st.integers(0, 12), st.integers(1, 15))
def test_every_run_of_the_replys_words_is_caught(start, length):
    heard = " ".join(REPLY.split()[start : start + length])
    assert is_self_echo(heard, [REPLY], outlasted_reply=False)
