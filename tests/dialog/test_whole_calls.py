"""Calls that cross from one part to another: offers, messages, tasks and the thread."""

import pytest

from tests.dialog.scripted import dialog
from tests.dialog.test_messages import PHONE, RATTLE, SHOP, UNKNOWN, Call
from tests.dialog.test_questions import CLASSES, doubting, questions
from tests.dialog.test_second_hearing import UNSURE, say
from tests.fakes import FakeJudge
from voicerag.speech.transcript import Transcript

FEES = "What are the fencing fees?"
BOOKING = "Put me down for fencing."
ACTS = {"So is that a yes?": {"verdict": 1}, BOOKING: {"order": 1}}
MESSAGE = "Can I leave a message?"


def last(*texts, asked, settings=SHOP):
    conversation = dialog(settings, acts=ACTS, questions=asked)
    return [conversation.ask(text) for text in texts][-1]


@pytest.mark.parametrize("text", ["No thanks.", "Thanks.", RATTLE, "operator"])
def test_a_passage_that_was_not_wanted_is_not_read_later(text):
    assert last(FEES, text, "What else?", asked=doubting(0)).outcome == "smalltalk"


def test_taking_in_an_offer_of_a_passage_does_not_accept_it():
    assert last(FEES, "Hmm, I see.", asked=doubting(0)).outcome == "smalltalk"


def test_an_answer_that_is_just_sure_enough_at_first_is_offered_later_in_the_call():
    asked = questions(CLASSES, judge=FakeJudge(lambda _: 1), sure=0.7)
    assert last(FEES, asked=asked).outcome == "answered"
    assert last("Where is pottery?", FEES, asked=asked).offer == "passage"


def test_asking_for_a_verdict_on_an_offer_leaves_it_open():
    again = last(FEES, "So is that a yes?", asked=doubting(0))
    assert (again.outcome, again.offer, again.evidence) == ("clarify", "passage", None)
    assert last(FEES, "So is that a yes?", "Yes.", asked=doubting(0)).reply == "Fencing costs $25."


def test_a_verdict_on_a_request_is_not_an_earlier_answer():
    texts = FEES, "cancel my service ABC123", "yes", "So is that a yes?"
    assert last(*texts, asked=questions(CLASSES)).evidence is None


@pytest.mark.parametrize("request_", [BOOKING, "cancel my service, the fencing one"])
def test_a_follow_up_leans_on_what_the_caller_asked_us_to_do(request_):
    turn = last(request_, "What does it cost?", asked=questions(CLASSES))
    assert turn.evidence == "Fencing costs $25."


def test_a_day_is_swapped_into_the_last_question_and_not_into_a_request():
    turn = last("When do you open on Friday?", BOOKING, "And Saturday?", asked=questions())
    assert turn.query == "When do you open on Saturday?"


@pytest.mark.parametrize("text", ["Oh, I see.", "Hmm.", "Got it.", "Oh, okay."])
def test_taking_in_a_refusal_accepts_no_offer(text):
    call = Call(UNKNOWN, text)
    assert call.last.outcome == "smalltalk" and not call.left


@pytest.mark.parametrize(
    "text",
    ["And the fees?", "And parking?", "Parking nearby?", "On Sunday?", "And for just the one day?"],
)
@pytest.mark.parametrize("given", range(4))
def test_a_question_with_no_verb_is_no_part_of_a_message(text, given):
    values = ["The part has come.", "Ann Lee", "555 0142"]
    call = Call(MESSAGE, *values[:given], text, *values[given:], "yes")
    assert call.turns[given + 1].outcome == ("answered" if "fee" in text else "refused")
    assert call.left == [(True, {"message": values[0], "name": "Ann Lee", "phone": "5550142"})]


@pytest.mark.parametrize("text", ["Ann Lee?", "Ann?", "My name is Ann?"])
def test_a_name_may_be_said_with_a_rising_voice(text):
    assert Call(UNKNOWN, "yes", text).last.task.values["name"].startswith("Ann")


def test_a_statement_that_asks_is_answered_in_the_middle_of_a_message():
    assert Call(UNKNOWN, "yes", "I was told there is a fee for vans.").last.outcome == "answered"
    assert Call(UNKNOWN, "yes", "I was told there is a rack for it.").last.outcome == "task"


def test_thanks_are_not_taken_down_as_the_message():
    call = Call(MESSAGE, "Much obliged.")
    assert call.last.outcome == "smalltalk" and not call.left


def test_a_third_refusal_offers_a_message_and_drops_none():
    third = Call(*[UNKNOWN] * 3, caller=PHONE).last
    assert (third.outcome, third.offer) == ("refused", "message")
    assert Call(UNKNOWN, "yes", *[UNKNOWN] * 3).last.task.state == "collecting"


def test_a_message_is_not_left_a_second_time_by_asking_to_be_called():
    call = Call(UNKNOWN, "yes", "Ann Lee", "Yes, and call me back.", caller=PHONE)
    assert [values["message"] for _, values in call.left] == [UNKNOWN]


@pytest.mark.parametrize(("text", "offer"), [(FEES, "passage"), (RATTLE, "message")])
def test_an_offer_stands_though_both_hearings_were_faint(text, offer):
    conversation = dialog(SHOP, questions=doubting(0))
    faint = Transcript(text, UNSURE, hear_again=lambda _, budget: [Transcript(text, UNSURE)])
    turn = say(conversation, faint)
    assert turn.offer == offer and "second_hearing" in turn.timings_ms
