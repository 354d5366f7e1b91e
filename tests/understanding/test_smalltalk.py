import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.understanding.smalltalk import Kind, is_backchannel, kinds_in
from voicerag.understanding.utterance import Utterance


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Good morning!", {Kind.GREETING}),
        ("OK, thank you.", {Kind.OKAY, Kind.THANKS}),
        ("STOP", {Kind.STOP}),
        ("No thanks, that’s all.", {Kind.NO, Kind.THANKS, Kind.GOODBYE}),
        ("Uh-huh.", {Kind.YES}),
        ("Uh-uh.", {Kind.NO}),
        ("That's not right.", {Kind.NO}),
        ("Um...", {Kind.OKAY}),
        ("thanks, and what about Sunday", set()),
        ("where is the bus stop", set()),
        ("casino", set()),
    ],
)
def test_only_a_turn_that_is_all_closed_words_counts(text, kinds):
    assert kinds_in(Utterance(text)) == kinds


@given(st.text(max_size=30))
def test_a_question_is_never_swallowed(opening):
    assert not kinds_in(Utterance(f"{opening} when do you open"))


def test_backchannels():
    assert all(map(is_backchannel, ["Mm-hm.", "uh huh", "Yeah, OK", ""]))
    assert not any(map(is_backchannel, ["stop", "no", "yeah but when"]))
