import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from voicerag.live.endpointing import is_hesitation, wait_s
from voicerag.settings.turns import TurnSettings

SHORT, USUAL, LONG = 1, 2, 3
SETTINGS = TurnSettings(short_wait_ms=1000, wait_ms=2000, long_wait_ms=3000)


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("When do you open on Saturday?", SHORT),
        ("okay and what about sunday", SHORT),
        ("I have a cough. Can I come in today?", SHORT),
        ("Can I come in today? I have a cough.", USUAL),
        ("Who do I talk to?", USUAL),
        ("Are you open at 8?", USUAL),
        ("How much?", USUAL),
        ("I need a refill.", USUAL),
        ("Yes.", USUAL),
        ("I need a refill and, um.", LONG),
        ("Where is the?", LONG),
        ("What time do you...", LONG),
        ("I would like to.", LONG),
        ("My number is 555.", LONG),
        ("it is two hundred", LONG),
        ("Hello, my name is Ada Quill.", LONG),
        ("Excuse me, I have a quick question.", LONG),
    ],
)
def test_the_wait_follows_how_finished_it_sounds(heard, expected):
    assert wait_s(heard, SETTINGS) == expected


def test_the_dialogue_can_ask_for_patience():
    assert wait_s("Is it A B C?", SETTINGS, incomplete=True) == LONG


@given(st.text())
def test_any_text_gets_a_wait_and_a_trailing_um_gets_the_longest(text):
    assert wait_s(text, SETTINGS) in (SHORT, USUAL, LONG)
    assert wait_s(f"{text} um", SETTINGS) == LONG


def test_a_hesitation_is_not_an_answer():
    assert all(map(is_hesitation, ["", "Um, uh...", "?"]))
    assert not any(map(is_hesitation, ["Uh-huh.", "Mm-hm.", "Mm-hmm.", "um, no", "Uh-uh."]))


def test_waits_out_of_order_are_refused():
    with pytest.raises(ValidationError, match="at least the one before"):
        TurnSettings(short_wait_ms=900, wait_ms=500)
