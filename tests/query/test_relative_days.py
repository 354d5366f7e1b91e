from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicerag.query.relative_days import day_in, name_the_day, possible_days, without_day
from voicerag.text.days import days_in

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("query", "named", "days_ahead"),
    [
        ("Are you open today?", "Are you open on Wednesday?", 0),
        ("Are you open right now?", "Are you open on Wednesday?", 0),
        ("Is there yoga tonight?", "Is there yoga on Wednesday?", 0),
        ("What are today's hours?", "What are Wednesday's hours?", 0),
        ("What are the hours for tomorrow?", "What are the hours for Thursday?", 1),
        ("Are you open on tomorrow?", "Are you open on Thursday?", 1),
        ("Are you open the day after tomorrow?", "Are you open on Friday?", 2),
        ("Are you open today or tomorrow?", "Are you open on Wednesday or on Thursday?", 0),
        ("Are you open this Monday?", "Are you open on Monday?", 5),
        ("Are you open on March 7?", "Are you open on Saturday?", 3),
        ("Are you open next Monday?", "Are you open on Monday?", 5),
        ("Are you open next Wednesday?", "Are you open on Wednesday?", 7),
        ("Are you open on Friday next week?", "Are you open on Friday?", 9),
        ("Are you open Saturday, March 14?", "Are you open on Saturday?", 10),
        ("Are you open a week from Monday?", "Are you open on Monday?", 12),
        ("Are you open a week on Friday?", "Are you open on Friday?", 9),
        ("Are you open 2 weeks from today?", "Are you open on Wednesday?", 14),
        ("Are you open on the 20th?", "Are you open on Friday?", 16),
        ("Are you open on the Fourth of July?", "Are you open on the Fourth of July?", 122),
        ("Are you open on July 4?", "Are you open on July 4?", 122),
        ("Are you open on Easter?", "Are you open on Easter?", 32),
    ],
)
def test_the_day_is_named_and_dated(query, named, days_ahead):
    assert name_the_day(query, WEDNESDAY) == (named, WEDNESDAY + timedelta(days_ahead))


@pytest.mark.parametrize(
    "query",
    [
        "Are you open on Monday?",
        "Can I pay now?",
        "Is the deadline March 7?",
        "Is the cafe on the 2nd floor open?",
        "I left my bag here yesterday",
        "",
    ],
)
def test_other_questions_are_left_alone(query):
    assert name_the_day(query, WEDNESDAY) == (query, None)


@pytest.mark.parametrize(
    ("day", "days_ahead"),
    [
        ("on Monday", [5]),
        ("on Wednesday", [0, 7]),
        ("next Friday", [2, 9]),
        ("Saturday or Sunday", [3, 4]),
        ("on Mondays", []),
        ("on Monday usually", []),
    ],
)
def test_a_weekday_may_stand_for_several_dates(day, days_ahead):
    expected = tuple(WEDNESDAY + timedelta(ahead) for ahead in days_ahead)
    assert possible_days(f"Are you open {day}?", WEDNESDAY) == expected


@pytest.mark.parametrize(
    "day",
    [
        "next Monday morning",
        "the weekend",
        "tomorrow",
        "Good Friday",
        "March 3",
        "a week from Monday",
        "two weeks from today",
    ],
)
def test_a_day_is_found_whole(day):
    assert day_in(f"Is there yoga on {day} here") == day
    assert without_day(f"Is there yoga on {day} here") == "Is there yoga here"


@given(st.dates(date(2000, 1, 1), date(2099, 1, 1)))
def test_tomorrow_is_the_next_day_of_any_calendar(today):
    query, day = name_the_day("Are you open tomorrow?", today)
    assert day == today + timedelta(1)
    assert days_in(query) == {day.weekday()}
