import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.text.strategies import tricky_text
from voicerag.index.places import Places
from voicerag.query.followups import Context, resolve
from voicerag.text.days import DAY_NAMES, days_in

PLACES = Places(("Northgate", "Mill Road"))
HOURS = "What time do you open on Saturday?"
PRICE = "How much is a flu shot?"
PARTY = "How much is a party for 10 children?"
BRANCH = "Is the Northgate branch open on Monday?"


def after(*turns):
    query = ""
    for turn in turns:
        query = resolve(turn, query, PLACES)
    return query


@pytest.mark.parametrize(
    ("first", "second", "whole"),
    [
        (HOURS, "And what about Sunday", "What time do you open on Sunday?"),
        (HOURS, "Sunday?", "What time do you open on Sunday?"),
        (HOURS, "Is it the same on Sunday?", "What time do you open on Sunday?"),
        (HOURS, "How about on Sundays then?", "What time do you open on Sundays?"),
        (HOURS, "What about Sunday morning?", "What time do you open on Sunday morning?"),
        (HOURS, "And on the weekend?", "What time do you open on the weekend?"),
        (HOURS, "And Christmas Eve?", "What time do you open on Christmas Eve?"),
        (HOURS, "And a week from Monday?", "What time do you open on a week from Monday?"),
        ("Are you open a week from Monday?", "And Friday?", "Are you open Friday?"),
        ("Are you open 2 weeks from today?", "And the 4th?", "What about the 4th?"),
        (HOURS, "What about March 3?", "What time do you open on March 3?"),
        (HOURS, "And Sunday at Mill Road?", "What time do you open on Sunday at Mill Road?"),
        (HOURS, "And when do you close?", "When do you close on Saturday?"),
        (HOURS, "Is there parking that day?", "Is there parking on Saturday?"),
        ("Are you open on March 3?", "What about the 4th?", "Are you open on March 4?"),
        ("Are you open on March 3?", "And Sunday?", "Are you open on Sunday?"),
        ("Is Dr. Patel in on Monday?", "And Tuesday?", "Is Dr. Patel in on Tuesday?"),
        (PARTY, "And for 15?", "How much is a party for 15 children?"),
        ("Can I come at 9 a.m.?", "What about 4 p.m.?", "Can I come at 4 p.m.?"),
        (BRANCH, "And the Mill Road one?", "Is the Mill Road open on Monday?"),
        (BRANCH, "Can I park there?", "Can I park at Northgate branch?"),
        (BRANCH, "And when does it close?", "When does it close at Northgate branch on Monday?"),
    ],
)
def test_a_day_number_or_place_is_swapped_or_carried_over(first, second, whole):
    assert after(first, second) == whole


@pytest.mark.parametrize("first", [HOURS, PRICE, PARTY, BRANCH])
@pytest.mark.parametrize(
    "second",
    [
        "Where can I park?",
        "And do you take Medicare?",
        "Does it hurt?",
        "And for kids?",
        "What about pizza?",
        "Is it cold outside?",
        "Where can I park then?",
        "Do you do yoga on Sunday?",
    ],
)
def test_any_other_turn_keeps_the_callers_words(first, second):
    assert after(first, second) == second


@pytest.mark.parametrize(
    "second",
    ["What are your opening hours?", "And when are you open?", "What time do you close?"],
)
def test_a_question_about_the_hours_in_general_leaves_the_day_behind(second):
    assert after("Are you open on Sunday?", second) == second


@given(st.lists(st.sampled_from(DAY_NAMES), min_size=1, max_size=5))
def test_only_the_last_day_named_remains(days):
    query = after(HOURS, *(f"And {day}?" for day in days))
    assert days_in(query) == {DAY_NAMES.index(days[-1])}


@given(st.text(max_size=60))
def test_a_first_question_is_never_changed(text):
    assert after(text) == text


@given(
    st.sampled_from(["How much is {}?", "Are you open on {}?", "Can I {}?", "{}"]),
    st.sampled_from(["What about {}?", "And for {}", "Is it {} that day?", "And the {}", "{}"]),
    tricky_text | st.sampled_from([r"\1", r"\g<0>", "(", "[a", "İ"]),
)
def test_any_text_is_either_left_alone_or_made_a_question(first, second, text):
    query = after(first.format(text), second.format(text))
    assert query == second.format(text) or query.endswith("?")


def test_a_holiday_of_the_country_is_a_day():
    query = resolve("And on Australia Day?", HOURS, Places((), country="AU"))
    assert query == "What time do you open on Australia Day?"


def test_a_long_call_keeps_only_its_last_turns():
    context = Context()
    for number in range(50):
        context = context.then(str(number))
    assert (context.query, len(context.turns)) == ("49", 4)
