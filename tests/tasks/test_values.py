import pytest

from tests.tasks.desk import last_step

FRIDAY, SATURDAY, SUNDAY = "2030-06-14", "2030-06-15", "2030-06-16"
ROOM = "book a room on Friday at 3 pm for six people, my name is Ann Lee"
BOOKED = {"day": FRIDAY, "time": "15:00", "guests": "6", "name": "Ann Lee"}


def values(task, *texts):
    return last_step(task, *texts).progress.values


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (ROOM, BOOKED),
        ("book a room on friday for six people", {"day": FRIDAY, "guests": "6"}),
        ("Book a room for 6 on June 14 at 3.", {"day": FRIDAY, "time": "15:00", "guests": "6"}),
        ("a room for a party of eight under Patel", {"guests": "8", "name": "Patel"}),
        ("book a room there are four of us", {"guests": "4"}),
        ("book a room for ten students", {"guests": "10"}),
        ("book room 12 for two hours", {}),
        ("book 2 rooms on the 3rd floor", {}),
        ("book a room for seven thirty", {"time": "19:30"}),
        ("book a room on Friday or Saturday", {}),
        ("book a room for three, four, five people", {}),
        ("a room on Friday for six people, sorry, Saturday", {"day": SATURDAY, "guests": "6"}),
        ("a room at 3 pm for six people no seven", {"time": "15:00", "guests": "7"}),
        ("a room for six people at 3 pm, no, 4", {"time": "16:00", "guests": "6"}),
        ("this is Ann Lee, sorry, Anna Lee, book a room", {"name": "Anna Lee"}),
        ("my name is ann bloom b l u m e and i need a room", {"name": "Ann Blume"}),
    ],
)
def test_values_given_with_the_request_are_kept(text, kept):
    assert values("book_a_room", text) == kept


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a stay from Friday to Sunday", {"check_in": FRIDAY, "check_out": SUNDAY}),
        ("a stay, check out Sunday, check in Friday", {"check_in": FRIDAY, "check_out": SUNDAY}),
        ("a stay for 2 adults and two kids", {"adults": "2", "children": "2"}),
        ("a stay for 2 adults, sorry, 3, with parking", {"adults": "3", "parking": "yes"}),
        (
            "a stay, no parking, email ann@example.com",
            {"parking": "no", "email": "ann@example.com"},
        ),
        ("a stay on Friday for three", {}),
    ],
)
def test_values_of_one_format_are_told_apart_or_asked_for(text, kept):
    assert values("book_a_stay", text) == kept


def test_the_caller_is_told_from_the_recipient():
    both = {"recipient": "Dr. Rao", "caller": "Ann Lee"}
    assert values("reach_someone", "This is Ann Lee, with a note for Dr. Rao") == both
    assert values("reach_someone", "reach someone", "It's for Dr. Rao", "It's Ann Lee") == both


@pytest.mark.parametrize(
    ("texts", "kept"),
    [
        (["June 14"], {"day": FRIDAY}),
        (["Friday", "3"], {"day": FRIDAY, "time": "15:00"}),
        (["Friday at 3 for six"], {"day": FRIDAY, "time": "15:00", "guests": "6"}),
        (["six people"], {"guests": "6"}),
        (["Friday", "actually make that Saturday"], {"day": SATURDAY}),
        (["Friday", "3 pm", "sorry, 4 pm"], {"day": FRIDAY, "time": "16:00"}),
        (
            ["Friday", "3 pm", "six", "Sorry, seven people"],
            {"day": FRIDAY, "time": "15:00", "guests": "7"},
        ),
        (["Friday", "3 pm", "six", "Ann Lee"], BOOKED),
        (["Friday at 3", "sorry, wrong day"], {"time": "15:00"}),
        (["Friday at 3", "let's start over"], {}),
    ],
)
def test_an_answer_may_give_or_correct_other_values(texts, kept):
    assert values("book_a_room", "book a room", *texts) == kept


def test_a_range_answers_two_questions():
    assert values("book_a_stay", "a stay", "Friday to Sunday")["check_out"] == SUNDAY
    assert values("book_a_stay", "a stay", "Friday", "sorry, Sunday")["check_in"] == FRIDAY


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("yes but make it Saturday", {"day": SATURDAY}),
        ("Yes, but for seven people.", {"guests": "7"}),
        ("no, at 4", {"time": "16:00"}),
        ("no, a.m.", {"time": "03:00"}),
        ("what about Saturday?", {"day": SATURDAY}),
        ("yes but my name is spelled L I", {"name": "Ann Li"}),
        ("I said Anna", {"name": "Anna Lee"}),
        ("No, Anna Lee.", {"name": "Anna Lee"}),
        ("no, not Friday, Saturday at noon", {"day": SATURDAY, "time": "12:00"}),
    ],
)
def test_a_change_at_the_read_back_keeps_the_rest(text, change):
    step = last_step("book_a_room", ROOM, text)
    assert (step.ending, step.progress.values) == (None, BOOKED | change)


def test_a_no_to_many_values_asks_which_is_wrong():
    asked = last_step("book_a_room", ROOM, "no")
    assert asked.reply.endswith("Which is wrong: the day, the time, the guests or the name?")
    assert last_step("book_a_room", ROOM, "no", "the time").reply == "What time?"
    assert values("book_a_room", ROOM, "no", "Saturday") == BOOKED | {"day": SATURDAY}
    assert values("book_a_room", ROOM, "no", "all of it") == {}


def test_a_yes_after_a_no_has_the_values_read_again():
    step = last_step("book_a_room", ROOM, "no", "yes")
    assert (step.ending, step.reply) == (None, last_step("book_a_room", ROOM).reply)


def test_a_value_called_right_is_kept():
    assert "name" in values("book_a_room", ROOM, "the name is right but the time is wrong")


def test_the_read_back_says_every_value_and_spells_what_was_spelled():
    assert last_step("book_a_room", ROOM, "no, that's L E I G H").reply == (
        "That is a request to book a room, with the day Friday, June 14, 2030, the time 3 p.m., "
        "the guests 6 and the name Ann Leigh, spelled L, E, I, G, H. Is that right?"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Could the nurse ring me?",
        "I am late. Is that all right?",
        "Cancel my booking",
        "I no longer need it",
        "No heating again",
    ],
)
def test_what_is_dictated_is_the_message(text):
    assert values("leave_a_message", "leave a message", text) == {"message": text}


@pytest.mark.parametrize("text", ["When do you close?", "Can I park there?", "Wait. Is it free?"])
def test_a_question_to_us_is_never_the_message(text):
    assert last_step("leave_a_message", "leave a message", text) is None


@pytest.mark.parametrize("text", ["never mind", "I don't want to leave a message"])
def test_a_caller_can_give_up_a_message(text):
    assert last_step("leave_a_message", "leave a message", text).ending == "abandoned"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("leave a message saying that I'm late", "I'm late"),
        ("Take a message for Dr. Rao: the parcel came.", "the parcel came."),
        ("please tell Sam I will be late", "I will be late"),
        ("I want to leave a message for Sam", None),
        ("can you tell me how to leave a message", None),
    ],
)
def test_a_message_may_come_with_the_request(text, message):
    assert values("leave_a_message", text).get("message") == message


@pytest.mark.parametrize("extension", [" extension twelve", ", ext. 204", " x12"])
def test_an_extension_is_not_dropped_in_silence(extension):
    turns = ["leave_a_message", "a message", "I am late.", f"212 555 0142{extension}"]
    step = last_step(*turns)
    assert "can't take an extension" in step.reply
    assert "phone" not in step.progress.values
    assert last_step(*turns, "555 0143").progress.values["phone"] == "5550143"
    assert "phone" not in values("leave_a_message", f"leave a message, I'm on {turns[-1]}")


def test_a_number_in_a_message_is_not_asked_for():
    assert values("leave_a_message", "a message", "Ring me on 555 0142")["phone"] == "5550142"


@pytest.mark.parametrize(
    "text",
    ["no", "No thanks.", "skip", "I don't have one", "I'd rather not", "I don't need a call",
     "I don't want to give my number"],
)  # fmt: skip
def test_an_optional_value_may_be_left_out(text):
    step = last_step("leave_a_message", "a message", "I am late.", text, "yes")
    assert (step.ending, step.progress.values) == ("done", {"message": "I am late."})


def test_an_optional_value_that_is_never_understood_is_left_out():
    step = last_step("leave_a_message", "a message", "I am late", *["1234567890123"] * 3)
    assert not step.has_failed
    assert step.reply.startswith("I'll leave out the phone. That is a request")


def test_a_value_left_out_can_be_added_at_the_read_back():
    texts = "a message", "I am late", "skip", "yes, and my number is 555 0142"
    assert values("leave_a_message", *texts)["phone"] == "5550142"


def test_no_answers_a_yes_or_no_question_and_does_not_give_up():
    opening = "a stay from Friday to Sunday for 2 adults and 1 child"
    assert values("book_a_stay", opening, "No, I don't need it")["parking"] == "no"


def test_a_day_may_be_given_as_a_request():
    assert values("book_a_room", "book a room", "Can you fit me in Friday?")["day"] == "2030-06-14"


def test_a_day_or_number_that_is_only_mentioned_changes_nothing():
    step = last_step("book_a_room", ROOM, "Yes, see you tomorrow")
    assert (step.ending, step.progress.values) == (None, BOOKED)
    assert last_step("book_a_room", ROOM, "Can I bring 2 dogs?") is None
    assert last_step("book_a_room", "book a room", "Can I park there on Saturday?") is None
    assert last_step("book_a_room", "book a room on Friday at 3", "one moment") is None


@pytest.mark.parametrize("later", [["And I need a form"], ["skip", "Yes, and I need a form"]])
def test_a_message_can_be_added_to(later):
    step = last_step("leave_a_message", "a message", "I am late.", *later)
    assert (step.ending, step.progress.values) == (None, {"message": "I am late. I need a form"})
