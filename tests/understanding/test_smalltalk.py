import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.understanding.smalltalk import Kind, is_backchannel, kind_of
from voicerag.understanding.utterance import Utterance


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Good morning!", Kind.GREETING),
        ("OK, thanks a lot.", Kind.THANKS),
        ("Sorry, could you repeat that?", Kind.REPEAT),
        ("What?", Kind.REPEAT),
        ("STOP", Kind.STOP),
        ("No thanks, that’s all.", Kind.GOODBYE),
        ("Is this a robot?", Kind.IDENTITY),
        ("Uh-huh.", Kind.YES),
        ("Uh-uh.", Kind.NO),
        ("Um...", Kind.OKAY),
        ("hi, when do you open?", None),
        ("thanks, and what about Sunday", None),
        ("where is the bus stop", None),
        ("can I repeat a test", None),
    ],
)
def test_only_a_turn_that_is_all_small_talk_counts(text, kind):
    assert kind_of(Utterance(text)) is kind


@given(st.text(max_size=30))
def test_a_question_is_never_swallowed(opening):
    assert kind_of(Utterance(f"{opening} when do you open")) is None


def test_backchannels():
    assert all(map(is_backchannel, ["Mm-hm.", "uh huh", "Yeah, OK", ""]))
    assert not any(map(is_backchannel, ["stop", "no", "yeah but when"]))
