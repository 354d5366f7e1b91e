import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeJudge
from tests.indexes import index_of, select

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday")
WEEK = "# Opening hours\n|Day|Hours|\n|-|-|\n" + "".join(
    f"|{day}|9 a.m. to 5 p.m.|\n" for day in DAYS
)
WEEK += "|Friday|9 a.m. to 1 p.m.|\n|Saturday|Closed|\n|Sunday|Closed|"
PASSES = "# Passes\n|Pass|Price|\n|-|-|\n|Day pass|$8|\n|Week pass|$30|"
TOOLS = ("drill", "sander", "ladder", "mower", "jigsaw", "clamp", "trolley", "hose", "spade")
LOANS = "# Loans\nWe lend these tools:\n\n" + "\n".join(
    f"- one {tool} that members may keep for a whole weekend" for tool in TOOLS
)


def found(query, text, word=()):
    return select(query, index_of(a=text), judge=FakeJudge(word=word))


def said(*arguments):
    return found(*arguments).evidence.text


def test_the_sentence_that_the_judge_marks_is_said():
    text = "A locker is $2 for members. Our staff are friendly. Guests pay $6 for a locker."
    assert said("How much is a locker?", text, "$6") == "Guests pay $6 for a locker."
    assert said("How much is a locker?", text, "$2") == "A locker is $2 for members."


def test_every_marked_sentence_is_said_in_the_order_of_the_page():
    text = "Dogs are welcome. We sell tea. Keep yours on a lead."
    marked = ["lead", "Dogs"]
    assert said("Are dogs welcome?", text, marked) == "Dogs are welcome. Keep yours on a lead."


def test_the_hours_are_the_week_with_like_days_joined():
    assert said("What are your opening hours?", WEEK) == (
        "Monday to Thursday: 9 a.m. to 5 p.m. Friday: 9 a.m. to 1 p.m. Saturday and Sunday: Closed."
    )


def test_the_week_is_gathered_from_prose_too():
    text = "We open at 9 a.m. on weekdays.\n\nWe open at noon on Saturday. We are closed on Sunday."
    assert said("When do you open?", text, "9") == " ".join(text.split())


def test_a_remark_on_the_hours_brings_the_timetable_with_both_sessions_of_a_day():
    text = "- Monday: 9am - 1pm\n- Monday: 2pm - 5pm\n\nOur opening hours are reduced."
    week = said("What are your opening hours?", text, "reduced")
    assert week == "Monday: 9am - 1pm. Monday: 2pm - 5pm."


def test_a_day_gets_its_own_row():
    assert said("What are your hours on Friday?", WEEK) == "Friday: 9 a.m. to 1 p.m."


def test_a_table_is_sliced_only_when_a_row_is_named_or_marked_alone():
    assert said("How much is a week pass?", PASSES) == "Week pass: price $30."
    assert said("How much is a pass?", PASSES, "$") == "Day pass: price $8. Week pass: price $30."


@pytest.mark.parametrize(
    ("items", "whole"),
    [("- A towel\n- A lock", "a towel, a lock."), ("1. Sign in\n2. Pay", "Sign in, then pay.")],
)
def test_a_short_list_is_said_whole_and_in_order(items, whole):
    assert said("Do I need a lock to swim?", f"To swim:\n\n{items}", "lock") == f"To swim: {whole}"


def test_a_long_list_stops_at_an_item_and_the_rest_is_offered():
    first = found("What tools do you lend?", LOANS, "one")
    parts = [first.evidence.text, *first.rest]
    assert first.is_unfinished
    assert all(part.endswith("weekend.") and len(part.split()) <= 62 for part in parts)
    assert [word for word in " ".join(parts).split() if word in TOOLS] == list(TOOLS)


def test_one_item_is_never_given_as_if_it_were_the_list():
    one = found("Do you lend a mower?", LOANS, "mower")
    assert "mower" in one.evidence.text
    assert "drill" not in one.evidence.text
    assert one.is_unfinished
    assert "drill" in one.rest[0]


def test_long_items_are_first_said_by_name():
    gloss = "with a long description of what it is for and who may like it"
    text = "# Rooms\n" + "\n".join(
        f"- {name} room: {gloss}" for name in ("Oak", "Elm", "Ash", "Yew")
    )
    rooms = found("What rooms do you have?", text, "room")
    assert rooms.evidence.text == "Oak room, Elm room, Ash room, Yew room."
    assert gloss in rooms.rest[0]


def test_a_long_price_list_is_not_said_by_its_names_alone():
    gloss = "with a long description of what it is for and who may like it"
    text = "\n".join(f"- {name} room: $20, {gloss}" for name in ("Oak", "Elm", "Ash", "Yew"))
    assert "Oak room: $20" in said("How much is it?", text, "room")


def test_a_sentence_that_announces_subheadings_brings_them():
    text = "# Pay\nThere are two ways to pay a fine.\n## Online\nLog in.\n## By post\nWrite."
    assert said("What ways are there to pay a fine?", text, "two").endswith("Online, By post.")


@pytest.mark.parametrize(
    ("query", "text", "kept"),
    [
        ("Do you take paint?", "# What do you not take?\nRead on.\n\n- Paint\n- Tyres", "not take"),
        ("Do you take paint?", "# Tip\n## Not taken\n- Paint and oil.\n- Tyres.", "Not taken"),
        (
            "Are you open on Friday?",
            "- Friday: 9am to 1pm. Members only.\n- Monday: 9am",
            "Members",
        ),
        (
            "When do you open?",
            "# Open\n- Friday: 9am to 1pm\n- Sunday: by appointment",
            "appointment",
        ),
        ("What is the hall price?", "|Room|Price|Notes|\n|-|-|-|\n|Hall|$9|Shut in May|", "May"),
        (
            "How much is it?",
            f"It is $9{' a go' * 20}. However, guests{' pay' * 20} more.",
            "guests",
        ),
        (
            "What pets do you take?",
            "# Pets\n"
            + "".join(f"- {pet}: welcome{' here' * 25}\n" for pet in ("Cats", "Fish", "Mice"))
            + "- Dogs: not allowed",
            "Dogs: not allowed",
        ),
    ],
)
def test_a_condition_or_a_denial_is_never_cut_away(query, text, kept):
    assert kept in said(query, text, ["$9", "welcome"])


def test_a_passage_that_only_points_elsewhere_is_no_answer():
    assert found("What are the fees?", "See the fees below.").evidence is None


blocks = st.sampled_from(
    [WEEK, PASSES, LOANS, "It is free.", "Bring:", "1. Pay. Then wait.", "## Pool"]
)
questions = st.sampled_from(["What tools?", "Is a pass free on Monday?", "When do you open?"])


@given(st.lists(blocks, min_size=1, max_size=4), questions, st.sampled_from(["It", "$8", "one"]))
def test_any_page_gives_a_short_answer_or_none(page, query, word):
    selection = found(query, "\n\n".join(page) + "\n\nAsk us.", word)
    parts = [selection.evidence.text, *selection.rest] if selection.evidence else []
    assert all(0 < len(part.split()) <= 75 for part in parts)
