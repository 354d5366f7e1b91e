import pytest

from tests.dialog.scripted import GARAGE, dialog
from voicerag.dialog.caller import Caller
from voicerag.dialog.desk import CLOSED, NO_TRANSFER, TRANSFER
from voicerag.dialog.messages import OFFER, OFFER_QUESTION
from voicerag.tasks.lines import PASSED_ON

SHOP = {
    **GARAGE,
    "contact": "Ring us on 555-0160.",
    "handoff": {"reply": "Our office can help. Please call 555-0160."},
    "messages": {"promise": "We reply within a day."},
    "tasks": GARAGE["tasks"][:1],
}
UNKNOWN = "Do you stock roof racks?"
RATTLE = "The van has rattled since you had it, and I want to complain."
OWN_NUMBER = "+12125550142"
PHONE = Caller(is_on_phone=True, can_be_transferred=True, number=OWN_NUMBER)
ACTS = {
    "Book me in for Friday.": {"order": 1},
    "Can you see to that for me?": {"order": 1},
    "Can you waive the fee?": {"order": 0.4, "question": 0.6},
    "Awesome stuff.": {"remark": 1},
    "Much obliged.": {"thanks": 1},
    "Joy Good, thanks.": {"thanks": 1},
    "Cheerio.": {"goodbye": 1},
    "No hablo inglés.": {"language": 1},
}


class Call:
    def __init__(self, *texts, settings=SHOP, **options):
        self.stored = []
        self.dialog = dialog(settings, take=self.stored.append, acts=ACTS, **options)
        self.turns = [self.dialog.ask(text) for text in texts]
        self.last = self.turns[-1]

    @property
    def left(self):
        self.dialog.close()
        return [(request.confirmed, request.values) for request in self.stored]


def test_a_refusal_leads_to_a_message_about_what_was_asked():
    call = Call(UNKNOWN, "Yes please.", "Ann Lee", "555 0142", "Yes.")
    offer, *_, read_back, done = call.turns
    assert (offer.outcome, offer.offer) == ("refused", "message") and offer.reply.endswith(OFFER)
    assert UNKNOWN in read_back.reply and done.reply.endswith("We reply within a day.")
    assert call.left == [(True, {"message": UNKNOWN, "name": "Ann Lee", "phone": "5550142"})]
    assert (call.stored[0].task, call.stored[0].id) == ("message", done.task.request)


def test_nothing_is_offered_without_the_table():
    turns = Call(UNKNOWN, "yes", "Can I leave a message?", settings=GARAGE).turns
    assert not any(turn.offer or turn.task for turn in turns)


@pytest.mark.parametrize("text", [RATTLE, "Book me in for Friday.", "Can you waive the fee?"])
def test_whatever_needs_a_person_is_offered_a_message(text):
    offer, taking = Call(text, "okay").turns
    assert offer.offer == "message" and taking.task.values == {"message": text}


@pytest.mark.parametrize(
    "text", ["When do you open?", "Yes, when do you open?", "No thanks.", "Okay, thanks.", "Bye."]
)
def test_an_offer_that_is_passed_over_starts_nothing(text):
    call = Call(UNKNOWN, text, "yes")
    assert (call.turns[1].outcome == "answered") == ("open" in text)
    assert not any(turn.task for turn in call.turns) and not call.left


@pytest.mark.parametrize("text", ["Yes, this is Ann Lee.", "My name is Ann Lee."])
def test_an_offer_outlasts_a_wait_and_may_be_accepted_with_a_name(text):
    values = Call(UNKNOWN, "hang on", text).last.task.values
    assert values == {"message": UNKNOWN, "name": "Ann Lee"}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["Can I leave a message?"], None),
        (["When do you open?", "Can I leave a message?"], None),
        (["Can I leave a message for Mr. Rao?"], None),
        ([UNKNOWN, "no", "When do you open?", "Can I leave a message?"], UNKNOWN),
        (["What is the fee?", "Can you call me back about that?"], "What is the fee?"),
        (["Can I leave a message saying I'm late"], "I'm late"),
    ],
)
def test_the_subject_is_asked_for_only_when_the_call_gave_none(texts, message):
    last = Call(*texts).last
    assert last.task.values.get("message") == message
    assert last.reply.endswith("What is the message?") == (message is None)


def test_the_desk_gets_the_turns_that_a_message_leans_on():
    texts = "Can I leave a message for Mr. Rao?", "The part has come.", "Ann Lee", "skip", "yes"
    values = {"message": texts[1], "name": "Ann Lee", "earlier": texts[0]}
    assert Call(*texts).left == [(True, values)]


@pytest.mark.parametrize("question", ["When do you open?", "Are tyres on sale?"])
@pytest.mark.parametrize("given", range(4))
def test_a_question_in_the_middle_is_answered_and_stored_nowhere(question, given):
    values = ["The part has come.", "Ann Lee", "555 0142"]
    call = Call("Can I leave a message?", *values[:given], question, *values[given:], "yes")
    assert call.turns[given + 1].outcome == ("answered" if "open" in question else "refused")
    assert call.left == [(True, {"message": values[0], "name": "Ann Lee", "phone": "5550142"})]


def test_a_question_that_we_cannot_answer_is_the_message_if_the_caller_says_so():
    _, offer, taken = Call("Can I leave a message?", UNKNOWN, "yes").turns
    assert offer.reply.endswith(OFFER_QUESTION) and taken.task.values == {"message": UNKNOWN}
    assert Call("Can I leave a message?", UNKNOWN, "no").last.task.state == "collecting"


@pytest.mark.parametrize("text", ["Thank you.", "Awesome stuff.", "Much obliged.", "Cheerio."])
def test_a_thanks_or_a_closing_is_no_name(text):
    assert Call(UNKNOWN, "yes", text).left == [(False, {"message": UNKNOWN})]


def test_a_name_may_sound_like_a_remark():
    assert Call(UNKNOWN, "yes", "Joy Good, thanks.").last.task.values["name"] == "Joy Good"


def test_more_of_the_story_is_added_to_the_message():
    assert Call(UNKNOWN, "yes", RATTLE).last.task.values == {"message": f"{UNKNOWN} {RATTLE}"}


@pytest.mark.parametrize("text", ["Goodbye.", "operator", "gas leak", "cancel my service"])
def test_leaving_part_way_leaves_what_was_said_and_says_so(text):
    call = Call(UNKNOWN, "yes", "Ann Lee", text)
    assert PASSED_ON in call.last.reply and len(call.stored) == 1
    assert call.left == [(False, {"message": UNKNOWN, "name": "Ann Lee"})]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["Ann Lee", "555 01"], {"name": "Ann Lee", "start_of_phone": "55501"}),
        (["Ann Lee", "skip", "no"], {}),
    ],
)
def test_a_hang_up_leaves_what_was_said_once(texts, values):
    call = Call(UNKNOWN, "yes", *texts)
    call.dialog.close()
    assert call.left == [(False, {"message": UNKNOWN, **values})]


@pytest.mark.parametrize(
    "texts",
    [[UNKNOWN], [UNKNOWN, "yes", "never mind"], [UNKNOWN, "yes", "no thanks"],
     ["Can I leave a message?"], ["cancel my service ABC123"]],
)  # fmt: skip
def test_nothing_is_left_of_what_was_given_up_or_never_said(texts):
    assert not Call(*texts, caller=PHONE).left


def test_on_the_phone_the_number_is_the_callers_own_unless_they_give_another():
    call = Call(UNKNOWN, "yes", "Ann Lee", "yes", caller=PHONE)
    assert "the number that you are calling from" in call.turns[2].reply
    assert call.stored[0].values["phone"] == OWN_NUMBER
    call = Call(UNKNOWN, "yes", "Ann Lee", "No, use 555 0177.", "yes", caller=PHONE)
    assert [request.values["phone"] for request in call.stored] == ["5550177"]


@pytest.mark.parametrize("number", ["", "102"])
def test_a_number_that_is_withheld_or_an_extension_is_asked_for(number):
    last = Call(UNKNOWN, "yes", "Ann Lee", caller=Caller(is_on_phone=True, number=number)).last
    assert last.reply == "What number can we reach you on?"


@pytest.mark.parametrize("messages", [None, {}])
@pytest.mark.parametrize("can_be_transferred", [True, False])
@pytest.mark.parametrize(
    "texts",
    [
        ["operator"],
        [RATTLE],
        ["No hablo inglés."],
        [UNKNOWN] * 3,
        ["cancel my service", *["no idea"] * 3],
    ],
)
def test_nobody_on_the_phone_is_told_to_ring_us(texts, can_be_transferred, messages):
    caller = Caller(is_on_phone=True, can_be_transferred=can_be_transferred)
    turns = Call(*texts, settings={**SHOP, "messages": messages}, caller=caller).turns
    assert all(turn.reply and "0160" not in turn.reply for turn in turns)
    assert can_be_transferred or all(turn.outcome != "handoff" for turn in turns)


def test_a_person_is_a_transfer_on_the_phone_and_a_number_or_a_message_elsewhere():
    by_phone, typed = Call("operator", caller=PHONE).last, Call("operator").last
    assert (by_phone.outcome, by_phone.reply) == ("handoff", f"Our office can help. {TRANSFER}")
    assert (typed.outcome, typed.offer) == ("handoff", "message") and "555-0160" in typed.reply


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"caller": PHONE, "is_open": False}, CLOSED),
        ({"caller": Caller(is_on_phone=True)}, NO_TRANSFER),
    ],
)
def test_a_message_stands_in_for_a_transfer_that_would_reach_nobody(options, why):
    last = Call(UNKNOWN, "I want a person", **options).last
    assert last.reply.startswith(why) and last.outcome == "task"
    assert last.task.values["message"] == UNKNOWN
    failed, taking = Call("cancel my service", *["no idea"] * 3, "yes", **options).turns[-2:]
    assert "not taken" in failed.reply and failed.outcome == "refused"
    assert taking.task.values["message"] == "cancel my service"
