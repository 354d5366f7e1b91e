from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from tests.text.calendars import covers, dates_in
from tests.text.strategies import tricky_text
from voicerag.text.dates import find_dates
from voicerag.text.days import DAY_NAMES

TODAY = date(2026, 6, 15)
any_day = st.dates(date(2000, 1, 1), date(2060, 1, 1))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("July 4th", "2026-07-04"),
        ("the fourth of July", "2026-07-04"),
        ("march third", "2027-03-03"),
        ("3 March 2020", "2020-03-03"),
        ("June 15", "2026-06-15"),
        ("February 29", "2028-02-29"),
        ("2026-12-01 or 12/2/26 or 25/12/2026", "2026-12-01 2026-12-02 2026-12-25"),
        ("closed 12/24", "2026-12-24"),
        ("Dec. 24, 25 and 31", "2026-12-24 2026-12-25 2026-12-31"),
        ("December 31 and January 1, 2028", "2027-12-31 2028-01-01"),
        ("Thanksgiving and the day after", "2026-11-26 2026-11-27"),
        ("the day before Thanksgiving 2027", "2027-11-24"),
        ("Christmas Eve and New Year's Eve", "2026-12-24 2026-12-31"),
        ("Memorial Day, Labor Day", "2027-05-31 2026-09-07"),
        ("Martin Luther King Jr. Day, Presidents' Day", "2027-01-18 2027-02-15"),
        ("Good Friday and Easter", "2027-03-26 2027-03-28"),
        ("July 4, 9 a.m. to noon", "2026-07-04"),
        ("July 4, 10 to 2", "2026-07-04"),
        ("February 30", ""),
        ("up to 5 may attend, and you may first call", ""),
        ("open 24/7; take 1/2 a tablet", ""),
    ],
)
def test_dates_named(text, days):
    assert [day.isoformat() for day in dates_in(text, TODAY, "US")] == days.split()


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("Closed December 24 through January 2.", "2027-01-01", "2027-01-03"),
        ("Closed December 24 to January 2, 2027.", "2026-12-30", "2027-12-30"),
        ("Closed December 24, 2026 - January 2.", "2027-01-02", "2026-01-02"),
        ("Closed August 3-7, 2026.", "2026-08-05", "2027-08-05"),
        ("Closed 3-7 August.", "2026-08-05", "2026-08-08"),
        ("Closed August 3 and 7.", "2026-08-07", "2026-08-05"),
        ("Closed between August 3 and August 7.", "2026-08-05", "2026-08-02"),
        ("From Monday, August 3 to Friday, August 7.", "2026-08-05", "2026-08-08"),
        ("From Christmas Eve to New Year's Day.", "2026-12-28", "2026-12-23"),
        ("We are closed until August 10.", "2026-08-05", "2026-08-11"),
        ("We are closed until August 10.", "2026-03-03", "2026-08-20"),
        ("We are closed until August 10, 2026.", "2026-07-01", "2027-08-05"),
        ("We are closed until Monday, August 10.", "2026-07-01", "2027-08-05"),
        ("We are closed and reopen on Monday, August 10.", "2026-03-05", "2026-01-05"),
        ("Closed on Christmas Eve.", "2026-12-24", "2026-12-25"),
        ("Closed on New Year's Eve 2026.", "2026-12-31", "2025-12-31"),
        ("Summer hours run June through August.", "2026-08-31", "2026-09-01"),
        ("Closed on public holidays.", "2026-11-11", "2026-11-12"),
        ("Closed on these public holidays: Labor Day.", "2026-09-07", "2026-11-11"),
    ],
)
def test_what_a_text_covers(text, inside, outside):
    assert covers(text, date.fromisoformat(inside), "US")
    assert not covers(text, date.fromisoformat(outside), "US")


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y-%m-%d", "%m/%d/%Y", "%A, %b. %d %Y"]),
)
def test_a_written_date_reads_back(day, form):
    assert dates_in(day.strftime(form), TODAY, "US") == [day]


@given(tricky_text)
def test_a_text_covers_the_dates_it_names(text):
    assert all(covers(text, day, "US") for day in dates_in(text, TODAY, "US"))


def meant(text, today=TODAY):
    return [day for one in find_dates(text, today) for day in one.days]


@pytest.mark.parametrize(
    "text",
    [
        "on Mondays",
        "every Monday",
        "on a Monday",
        "Monday to Friday",
        "the first Monday of the month",
        "on the 2nd floor",
        "on the 45th",
        "May I come",
    ],
)
def test_habits_and_look_alikes_name_no_date(text):
    assert meant(text) == []


@given(any_day, st.integers(0, 6), st.sampled_from(["on", "this", "this coming", "next"]))
def test_a_weekday_may_always_mean_the_coming_one(today, weekday, word):
    days = meant(f"open {word} {DAY_NAMES[weekday]}", today)
    assert {day.weekday() for day in days} == {weekday}
    assert today <= min(days) <= today + timedelta(7)


@given(any_day, st.integers(0, 31), st.sampled_from(["ordinal", "ordinal_num"]))
def test_a_day_of_the_month_is_the_next_one(today, ahead, form):
    day = today + timedelta(ahead)
    (found,) = meant(f"May I come on the {num2words(day.day, to=form)}?", today)
    assert found.day == day.day and today <= found <= day
    assert found == day or ahead >= 28


@given(any_day, st.integers(0, 300))
def test_a_date_with_its_weekday_is_one_date(today, ahead):
    day = today + timedelta(ahead)
    assert meant(f"on {day:%A, %B} {day.day}", today) == [day]


@given(tricky_text)
def test_mentions_are_in_order_and_apart(text):
    edges = [edge for one in find_dates(text, TODAY) for edge in (one.start, one.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "ahead"),
    [
        ("a week from tomorrow", 8),
        ("a fortnight on Friday", 18),
        ("two days before June 20", 3),
        ("twice a week on Friday", 4),
        ("for three days from Friday", 4),
    ],
)
def test_a_date_may_be_counted_from_another(text, ahead):
    assert meant(text) == [TODAY + timedelta(ahead)]
