import pytest

from voicerag.dialog.loops import Repeats

HOLD = [
    "All of our advisers are helping other customers.",
    "Have you tried our app?",
    "We will be with you as soon as we can.",
]


def loops(texts):
    repeats, found = Repeats(), []
    for text in texts:
        repeats = repeats.after(text)
        found.append(repeats.is_loop)
    return found


def test_a_cycle_is_a_loop_once_four_turns_have_come_round_again():
    assert loops(HOLD * 3) == [False] * 6 + [True] * 3


def test_it_may_be_cut_at_other_pauses_and_heard_a_little_differently():
    again = ["All our advisors are helping other customers. Have you tried our app?", HOLD[2]]
    assert loops(HOLD + again * 2)[-1]


@pytest.mark.parametrize(
    "texts",
    [
        ["When do you open on Saturday?"] * 9,
        ["yes", "go on", "no thank you"] * 4,
        ["I need to see the nurse today."] * 4 + ["Look, it is about my knee."] * 3,
    ],
)
def test_a_person_who_repeats_themselves_is_none(texts):
    assert not any(loops(texts))
