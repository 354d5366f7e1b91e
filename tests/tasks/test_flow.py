import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.dialog.scripted import dialog, record, talk
from tests.fakes import FakeLanguageModel

START = "cancel my service"
READY = "cancel my service, it's ABC123"


def test_a_value_is_read_back_and_confirmed():
    asked, read, done = talk(START, "a b c one two three", "yes please")
    assert [t.task.state for t in (asked, read, done)] == ["collecting", "confirming", "done"]
    assert "A, B, C, 1, 2, 3" in read.reply
    assert done.reply == "Thank you. I have taken your request to cancel a service."


def test_a_bad_value_is_explained_and_the_third_hands_over():
    _, first, second, third = talk(START, "AB1234", "no idea", "ABC12")
    assert "3 letters then 3 digits" in first.reply
    assert (second.outcome, second.task.values) == ("task", {})
    assert (third.outcome, third.task.state) == ("handoff", "abandoned")
    assert third.reply.endswith("Ring the bell for a person.")


def test_a_bad_value_given_with_the_request_is_explained():
    assert "3 letters then 3 digits" in talk("cancel my service AB1234")[0].reply


def test_a_value_may_be_split_over_pauses():
    assert talk(START, "A B", "C", "one", "two", "three")[-1].task.values == {"job": "ABC123"}
    assert talk(START, "A B", "XYZ789")[-1].task.values == {"job": "XYZ789"}


def test_the_wait_is_longer_for_half_a_value():
    conversation = dialog()
    assert not conversation.is_incomplete("A B C")
    conversation.ask(START)
    assert conversation.is_incomplete("A B C one")
    assert not any(map(conversation.is_incomplete, ["ABC123", "AB12", "never mind"]))


def test_questions_and_pauses_in_between_cost_no_try():
    turns = talk(START, *["what is the fee?", "hold on", "thanks"] * 3, "ABC123")
    assert (turns[1].outcome, turns[1].reply) == ("answered", "A fact. Which job?")
    assert turns[-1].task.state == "confirming"


@pytest.mark.parametrize("text", ["no, it's ABD123", "yes, ABD123", "not ABC123 but ABD123"])
def test_a_correction_is_read_back_again(text):
    task = talk(READY, text)[1].task
    assert (task.state, task.values) == ("confirming", {"job": "ABD123"})


@pytest.mark.parametrize(
    "text",
    ["no", "yes no", "yes but it ends in 4", "yeah it ends in four", "hm", "thanks", "I'm not sure",
     "yes, what is the fee?", "yes wait", "is that right?"],
)  # fmt: skip
def test_only_a_plain_yes_confirms(text):
    assert talk(READY, text)[1].task.state in ("collecting", "confirming")


@pytest.mark.parametrize(
    "text", ["Yes.", "that's right", "yes, cancel it", "yep, ABC123", "OK", "Yes, that's correct."]
)
def test_ways_to_agree(text):
    assert talk(READY, text)[1].task.state == "done"


def test_three_wrong_read_backs_hand_over():
    assert talk(START, *["ABC123", "no"] * 3)[-1].outcome == "handoff"


@pytest.mark.parametrize("opening", [START, READY, "call me back"])
@pytest.mark.parametrize("text", ["never mind", "stop", "I don't want to", "bye", "operator"])
def test_the_caller_can_give_up(opening, text):
    _, left, after = talk(opening, text, "yes")
    assert (left.task.state, after.task) == ("abandoned", None)


def test_only_the_value_named_as_wrong_is_asked_again():
    first, second = talk("Call me back, my name is Ann Lee, on 555-0188", "no, the number is wrong")
    assert first.task.values == {"name": "Ann Lee", "number": "5550188"}
    assert second.task.values == {"name": "Ann Lee"}


def test_another_task_can_take_over():
    assert talk(START, "actually, call me back")[1].task.name == "call_back"
    assert talk("call me back", "cancel my service")[1].task.name == "cancel_service"


def test_code_overrules_the_llm_and_its_retry_costs_no_try():
    wrong = record("AB1234", "cancel_service", "AB1234", format_ok=True)
    right = record("XYZ789", "cancel_service", "XYZ789", format_ok=True)
    llm = FakeLanguageModel(wrong, right)
    turn = talk(START, "1", "2", "AB1234 or ABC123 or XYZ789", llm=llm)[-1]
    assert (turn.task.values, turn.analysis.disagreed) == ({"job": "XYZ789"}, True)


def test_the_llm_cannot_trim_a_value_to_fit():
    llm = FakeLanguageModel(*[record("B", "cancel_service", "B C D 1 2 3", format_ok=True)] * 2)
    assert not talk(START, "A B C D 1 2 3 or QRS456 or XYZ789", llm=llm)[-1].task.values


def test_a_failed_llm_means_asking_again():
    turn = talk(START, "ABC123 or XYZ789", llm=FakeLanguageModel(RuntimeError()))[-1]
    assert turn.reply.endswith("Which job?")


PIECES = [
    "a",
    "B",
    "abc",
    "XY",
    "1",
    "23",
    "456",
    "oh",
    "double",
    "five",
    "no",
    "yes",
    "-",
    "é",
    "٣",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map(" ".join), max_size=4)
)
def test_no_malformed_value_is_ever_accepted(texts):
    for turn in talk(START, *texts):
        if turn.task and turn.task.values:
            assert re.fullmatch("[A-Z]{3}[0-9]{3}", turn.task.values["job"])
