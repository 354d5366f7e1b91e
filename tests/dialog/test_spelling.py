import pytest

from tests.dialog.scripted import talk
from voicerag.dialog.spelling import WHICH_WORD, spelling
from voicerag.understanding.utterance import Utterance

REPLY = "On Monday, ask for Siobhan at Elm."


@pytest.mark.parametrize(
    ("said", "last", "reply"),
    [
        (
            "Can you spell that, please?",
            "Write to jo@x.org.",
            "That is jo@x.org: J, O, at, X, dot, O, R, G.",
        ),
        ("spell that", REPLY, "That is Siobhan: S, I, O, B, H, A, N. That is Elm: E, L, M."),
        ("How do you spell Siobahn?", REPLY, "That is Siobhan: S, I, O, B, H, A, N."),
        (
            "Would you mind spelling the vet's name?",
            "Jo Li is at x.org.",
            "That is Jo: J, O. That is Li: L, I.",
        ),
        ("How is that spelled?", "It is free.", WHICH_WORD),
        ("How do you spell necessary?", REPLY, None),
        ("Can you spell my name?", "I have the name Jo.", "That is Jo: J, O."),
        ("Spell it with a K", "That is a request, with the name Cate.", None),
        ("Spell check the form for me", "What is the message?", None),
        ("Do you run a spelling bee?", REPLY, None),
    ],
)
def test_what_is_spelled(said, last, reply):
    assert spelling(Utterance(said), last) == reply


def test_a_name_in_a_read_back_is_spelled_and_the_task_goes_on():
    *_, spelled, done = talk("call me back", "Ann Lee", "202 555 0111", "spell that", "yes")
    assert "L, E, E" in spelled.reply and spelled.reply.endswith("Is that right?")
    assert done.task.state == "done"


def test_an_address_is_spelled_to_the_end_of_its_postcode():
    reply = spelling(Utterance("spell that"), "We are at 12 High Street, Oakham LE15 6AH.")
    assert "That is 6AH" in reply


def test_a_spelling_that_the_caller_gives_corrects_the_read_back():
    *_, turn = talk("call me back", "Catherine Lee", "202 555 0111", "Spell it with a K")
    assert turn.task.values["name"] == "Katherine Lee"
