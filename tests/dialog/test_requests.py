"""No confirmed request is lost, and the caller and the desk hear of every change to one."""

import pytest

from tests.dialog.scripted import GARAGE, talk
from voicerag.errors import VoiceragError

READY = "cancel my service ABC123"
CALL_BACK = "Call me back, my name is Ann Lee, on 555-0188"
TAKEN = "I have taken your request to cancel a service."
DONT, WRONG = "Actually, don't cancel it.", "Sorry, wrong number."
ACTS = {DONT: {"take_back": 1}, "book me a wash": {"order": 1}, "see you around": {"goodbye": 1}}


def call(*texts, **options):
    stored = []
    return talk(*texts, take=stored.append, acts=ACTS, **options), stored


@pytest.mark.parametrize("messages", [None, {}])
@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Yes, and call me back", "Your name?"),
        ("Yes. Call me back.", "Your name?"),
        ("yes, and I want a person", "Ring the bell"),
        ("yes I want a person", "Ring the bell"),
        ("Yes, that's right, he is not breathing", "Dial 112 now."),
        ("Yes. When do you open?", "A fact."),
        ("Yes, and book me a wash", "I can't do that"),
        ("Yes thanks, see you around", "Goodbye."),
        ("Yes, and cancel my service XYZ789 too", "X, Y, Z"),
    ],
)
def test_a_yes_with_another_matter_stores_the_request_first(text, more, messages):
    (_, turn), stored = call(READY, text, settings={**GARAGE, "messages": messages})
    assert [(one.id, one.values) for one in stored] == [(turn.task.request, {"job": "ABC123"})]
    assert TAKEN in turn.reply and more in turn.reply


def test_the_second_request_is_stored_as_well():
    _, stored = call(READY, "Yes, and cancel my service XYZ789 too", "yes")
    assert [request.values["job"] for request in stored] == ["ABC123", "XYZ789"]


@pytest.mark.parametrize(
    "text",
    ["Yes, but what is the fee?", "Yes, and what is the fee first?", "Yes, and it's ABD123",
     "Yes? When do you open?", "Yes, call me back instead", "Okay, when do you open?"],
)  # fmt: skip
def test_a_yes_with_a_reservation_stores_nothing(text):
    assert not call(READY, text)[1]


@pytest.mark.parametrize("text", ["call me back", "operator", "gas leak", "goodbye"])
def test_a_task_that_is_dropped_is_told_of(text):
    (_, turn), stored = call(READY, text)
    assert "I have not taken your request to cancel a service." in turn.reply and not stored


def test_a_second_request_that_is_not_taken_is_told_of():
    (turn,), _ = call("cancel my service and call me back")
    other = {"cancel_service": "call back", "call_back": "cancel a service"}[turn.task.name]
    assert f"ask me again afterwards to {other}." in turn.reply


@pytest.mark.parametrize("between", [[], ["thanks"]])
def test_taking_a_request_back_amends_it(between):
    turns, (first, second) = call(READY, "yes", *between, DONT)
    assert (second.amends, second.task, second.values["message"]) == (first.id, "message", DONT)
    assert "ABC123" in second.values["about"] and turns[-1].task.request == second.id
    assert "as a change to your request to cancel a service" in turns[-1].reply


def test_it_may_be_taken_back_after_a_second_task_has_begun():
    turns, (first, second) = call(READY, "yes, and call me back", DONT)
    assert second.amends == first.id and turns[-1].reply.endswith("Your name?")


@pytest.mark.parametrize("texts", [[WRONG, "555 0199"], ["Sorry, I meant 555 0199."]])
def test_a_wrong_value_reaches_the_desk_at_once_and_is_then_put_right(texts):
    _, (first, notice) = call(CALL_BACK, "yes", texts[0])
    assert (notice.amends, notice.values["message"]) == (first.id, texts[0])
    _, (first, _, right) = call(CALL_BACK, "yes", *texts, "yes")
    assert (right.amends, right.values) == (first.id, {"name": "Ann Lee", "number": "5550199"})


@pytest.mark.parametrize(
    "texts", [["No, thanks."], ["What is your number?"], ["When do you open?", WRONG]]
)
def test_other_talk_amends_nothing(texts):
    assert len(call(CALL_BACK, "yes", *texts)[1]) == 1


def test_a_store_that_fails_silences_no_alarm_and_promises_nothing():
    def fail(request):
        raise VoiceragError("The disk is full.")

    turn = talk(READY, "yes, and there is a gas leak", take=fail)[1]
    assert turn.reply == "Dial 112 now. I'm sorry, your request was not taken."
