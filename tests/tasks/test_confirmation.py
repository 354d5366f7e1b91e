from types import SimpleNamespace

import pytest

from tests.tasks.desk import last_step
from voicerag.settings import Settings
from voicerag.shared_models import Models

CANCEL = "cancel_a_booking", "cancel my booking 4471"
ROOM = "book_a_room", "book a room on Friday at 3 pm for six people, my name is Ann Lee"


def ending(ready, text, acts=None):
    step = last_step(*ready, text, acts=acts)
    return step and step.ending


def finding_yes(chance):
    return SimpleNamespace(chances=lambda text, last_move: {"yes": chance})


def both_ways(*texts):
    """As typed, and as a recogniser without punctuation writes it."""
    bare = [text.lower().replace(",", "").replace(".", "") for text in texts]
    return pytest.mark.parametrize("text", [*texts, *bare])


@both_ways(
    "Yes.", "Oh, yes.", "Okay.", "Perfect, thanks.", "Yes, thanks, goodbye.", "Yes, no problem.",
    "Yes, I no longer need it.", "Yes, I don't need it anymore.", "Yes, I can't make it.",
    "Yes, cancel that.", "Yeah, I don't want it, thanks.", "Yes, four four seven one.",
    "Yes, that's the one.", "Correct, I won't be needing it.", "That's right, cancel it please.",
)  # fmt: skip
def test_a_real_yes_confirms_without_a_model(text):
    assert ending(CANCEL, text) == "done"


@both_ways(
    "Oh, right.", "Okay, goodbye.", "Oh, okay.", "Right, bye.", "Hmm, okay.", "Okay, thanks.",
    "Yes?", "Right, hold on.", "Yes, but not today.", "Yes, I think so.", "Yeah, no.",
    "Yes, I want to keep it.", "Yes, I don't want to cancel.", "Yes, if it is free.",
    "Yes, 4471, but wait.", "Yes, it ends in two.", "Sure, but first I have a question.",
    "That's all right.", "I no longer need it.", "Yes, don't cancel it.", "Okay, so.",
    "Yes, I don't want it cancelled.", "Yes, cancel the other booking.", "Yes, cancel both.",
    "Right, I see.", "Good morning.", "Okay, good night.", "Correct the code please.",
    "Yes, the number is off.", "Yes, I need it.", "Yes, and book me a new visit.", "Yes, I'm here.",
)  # fmt: skip
def test_a_doubt_never_confirms_whatever_the_act_head_says(text):
    assert ending(CANCEL, text, finding_yes(1)) != "done"


def test_no_longer_needing_it_explains_only_a_cancellation():
    assert last_step(*ROOM, "Yes, I no longer need it").reply.startswith("Please say yes or no.")
    assert ending(ROOM, "I no longer need it") == "abandoned"
    assert ending(CANCEL, "I no longer need it") is None
    assert ending(("cancel_a_booking", "cancel my booking"), "I no longer need it") is None
    assert ending(CANCEL, "No, I want to keep it") == "abandoned"
    assert ending(CANCEL, "No, don't cancel") == "abandoned"


def test_not_wanting_one_thing_does_not_give_up_the_task():
    assert ending(("book_a_room", "book a room"), "I don't want it too early") is None
    assert ending(("book_a_room", "book a room"), "I don't want to book a room") == "abandoned"


def test_okay_is_a_yes_only_straight_after_the_question():
    assert last_step(*CANCEL, "Okay.", last_reply=last_step(*CANCEL).reply).ending == "done"
    assert last_step(*CANCEL, "Okay.", last_reply="Take your time.") is None
    assert last_step(*CANCEL, "Yes.", last_reply="Take your time.").ending == "done"


@both_ways("Yes, the day and time are correct.", "Yes, that's correct, the details are right.")
def test_a_yes_may_name_what_is_right(text):
    assert ending(ROOM, text, finding_yes(0.95)) == "done"


def test_cancel_it_confirms_no_booking():
    assert ending(ROOM, "Yes, cancel it", finding_yes(1)) is None


def test_a_value_said_again_is_no_change():
    assert ending(ROOM, "Yes, Friday at 3 pm for six people") == "done"
    assert ending(ROOM, "yes ann lee") == "done"


def test_a_yes_with_an_unclear_change_loses_no_value():
    assert len(last_step(*ROOM, "Yes, but a bit later").progress.values) == 4
    assert last_step(*ROOM, "Yes, but change the day").reply.endswith("Which day?")


def test_the_act_head_decides_a_yes_with_more_said():
    assert ending(CANCEL, "Yes, I'm moving away", finding_yes(0.95)) == "done"
    assert ending(CANCEL, "Yes, I'm moving away", finding_yes(0.8)) is None


@pytest.mark.real
def test_the_real_act_head_tells_a_yes_from_a_remark():
    acts = Models(Settings()).acts
    assert ending(CANCEL, "That works for me", acts) == "done"
    assert ending(CANCEL, "Yeah, I need to check with my wife first", acts) is None
