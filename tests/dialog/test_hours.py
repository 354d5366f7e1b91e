from datetime import date, datetime

import pytest

from tests.indexes import index_of, select
from tests.text.calendars import covers
from voicerag.answer.select.question import Question
from voicerag.dialog.hours import hours_answer
from voicerag.index.calendar import Calendar
from voicerag.settings import Settings

WEEK = "Monday to Friday 9 a.m. to 5 p.m., closed Sunday"
WEDNESDAY, SATURDAY = date(2027, 4, 14), date(2027, 4, 17)


def at(day, hour):
    return datetime(day.year, day.month, day.day, hour)


def said(asked, now):
    index = index_of(a="We sell maps.")
    settings = Settings(about={"hours": WEEK})
    return hours_answer(asked, Question.of(asked, index.places), settings, index, now)[0]


@pytest.mark.parametrize("asked", ["Are you open on Saturdays?", "Are you open now?"])
def test_a_day_that_is_not_listed_is_not_called_closed(asked):
    reply = said(asked, at(SATURDAY, 11))
    assert WEEK in reply
    assert "are closed" not in reply


def test_the_next_opening_is_not_guessed_past_a_day_that_is_not_listed():
    reply = said("Are you open now?", at(date(2027, 4, 16), 19))
    assert reply.startswith("We are closed now.")
    assert "We open on Monday" not in reply


@pytest.mark.parametrize(
    ("hours", "now", "expected"),
    [
        (WEEK, at(WEDNESDAY, 9), True),
        (WEEK, at(WEDNESDAY, 17), False),
        (WEEK, at(date(2027, 4, 18), 11), False),
        (WEEK, at(SATURDAY, 11), None),
        (WEEK, at(date(2027, 5, 31), 11), None),
        (f"{WEEK}; closed April 14", at(WEDNESDAY, 11), False),
        ("Friday 8 p.m. to 2 a.m.", at(SATURDAY, 1), True),
        ("By appointment", at(WEDNESDAY, 11), None),
        ("", at(WEDNESDAY, 11), None),
    ],
)
def test_whether_it_is_open_at_a_moment(hours, now, expected):
    assert (
        Calendar(Settings(about={"hours": hours}), index_of(a="We sell maps.")).is_open(now)
        is expected
    )


def test_a_closure_in_the_documents_shuts_it():
    documents = index_of(a="We are closed on April 14.")
    assert Calendar(Settings(about={"hours": WEEK}), documents).is_open(at(WEDNESDAY, 11)) is False


def test_a_closure_overrides_hours_that_name_no_weekday():
    index = index_of(a="What time we open: 9 a.m.", b="Stocktaking. We are closed on April 14.")
    found = select("What time do you open on Wednesday?", index, day=WEDNESDAY)
    assert "closed on April 14" in found.evidence.text


@pytest.mark.parametrize(
    ("until", "day", "holds"),
    [
        ("June 2", date(2027, 1, 20), True),
        ("June 2", date(2027, 6, 20), False),
        ("June 2, 2028", date(2027, 6, 20), True),
        ("June 2, 2026", date(2027, 5, 20), False),
    ],
)
def test_closed_until_a_date_holds_until_then(until, day, holds):
    assert covers(f"We are closed until {until}.", day, "US") is holds


@pytest.mark.parametrize(
    ("which", "on_columbus_day", "on_cesar_chavez_day"),
    [("federal", True, False), ("state", False, True), ("state and federal", True, True)],
)
def test_federal_holidays_are_not_the_states(which, on_columbus_day, on_cesar_chavez_day):
    text = f"We are closed on {which} holidays."
    assert covers(text, date(2027, 10, 11), "US-CA") is on_columbus_day
    assert covers(text, date(2027, 3, 31), "US-CA") is on_cesar_chavez_day
