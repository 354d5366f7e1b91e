from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import FakeEmbedder
from tests.indexes import documents_of, index_of
from voicerag.index.calendar import Calendar
from voicerag.index.index import build_index
from voicerag.index.notices import notices_of
from voicerag.settings import Settings

FRIDAY = date(2026, 12, 25)
SITES = "The Northgate branch opens at 9 a.m.\n\nThe Mill Road branch opens at 10 a.m.\n\n"


def closure(text, day=FRIDAY, asked="Are you open?", about="", country="US", name=""):
    index = build_index(documents_of(notices=text), FakeEmbedder(), None, country)
    calendar = Calendar(Settings(name=name, country=country), index)
    notice = calendar.notice_on(day, index.places.named_in(asked), about)
    return notice and notice.fact.sentence


@pytest.mark.parametrize(
    "text",
    [
        "We are closed December 24 to 26.",
        "We are closed on Christmas Day.",
        "We are closed on Sundays and on Christmas Day.",
        "We are closed on Sundays, Christmas Eve and Christmas Day.",
        "We are closed on weekends and public holidays.",
        "We are open every day except December 25.",
        "We are closed from Thursday, December 24 through Monday, December 28.",
        "We are closed from December 20 to January 3.",
        "We close on December 23 and reopen on January 4.",
        "From November through February we close at 4 p.m. on weekdays.",
        "# Closures\n- December 25\n- January 1",
        "# Holiday hours\n|Date|Time|\n|-|-|\n|December 25|9 a.m. to noon|",
        "# Winter hours (November 1 to March 1)\nMonday to Friday: 10 a.m. to 4 p.m.",
    ],
)
def test_a_notice_holds_on_its_dates_only(text):
    assert closure(text)
    assert not closure(text, date(2026, 10, 23))


@pytest.mark.parametrize(
    "text",
    [
        "We are closed on December 25, 2025.",
        "We close on December 20 and reopen on December 24.",
        "The carol concert is on December 25.",
        "Registration for swimming opens on December 25.",
        "We are open as usual on December 25.",
        "We are open from November to February.",
        "Our open evening is on December 25 at 6 p.m.",
        "# Closures\nMay 27 - Memorial Day: closed.\n\nSeptember 7 - Labor Day: closed.",
        "From December 1 to 31 orders take 48 hours.",
        "From November through February we close at noon on Saturdays.",
        "# Opening hours\nThis page was updated on December 25.",
    ],
)
def test_other_dated_sentences_change_nothing(text):
    assert closure(text) is None


def test_a_holiday_overrides_the_season():
    season = "From November through February we open at 10 a.m."
    assert "Christmas" in closure(f"{season}\n\nWe are closed on Christmas Day.")


def test_one_site_does_not_close_another():
    text = f"{SITES}The Mill Road branch is closed on December 25."
    assert closure(text, asked="Is Mill Road open?")
    assert not closure(text, asked="Is Northgate open?")


def test_a_sites_own_notice_comes_before_the_general_one():
    text = f"{SITES}We are closed on December 25.\n\nNorthgate opens at noon on December 25."
    assert "noon" in closure(text, asked="Is Northgate open?")
    assert "closed" in closure(text, asked="Is Mill Road open?")


def test_work_on_the_pool_does_not_close_the_sauna():
    text = "The pool is closed December 1 to 31."
    assert closure(text, about="Can I swim? The pool is open daily.")
    assert not closure(text, about="Is the sauna open? The sauna is open daily.")


CLINIC = """# Elm Family Clinic
## Hours
The clinic is on Main Street.
## Medicines
The pharmacy is next to the clinic.
## News
"""


@pytest.mark.parametrize("about", ["", "Are you open? We open at 9 on Main Street."])
@pytest.mark.parametrize(
    "text",
    [
        "Main Street is closed on December 25.",
        "Main Street is closed until December 28.",
        "Main Street, outside the clinic, will be closed on Christmas Day.",
        "Main Street closed December 25.",
        "On December 25 the road outside the clinic is closed.",
        "The clinic car park is closed on December 25 and will reopen on December 28.",
        "We will close the car park on December 25.",
        "There will be road closures on December 25.",
        "Main Street will be paved on December 25 and closed to traffic.",
        "The car park is being paved. It will be closed on December 25.",
        "Car park: closed December 25.",
        "The pharmacy is closed on Christmas Day.",
        "The post office is closed on public holidays.",
        "Riverside Clinic is closed on December 25.",
        "Pharmacy closed December 25.",
        "Tesco closes at noon on December 25.",
    ],
)
def test_a_road_or_a_neighbour_does_not_close_the_clinic(text, about):
    assert closure(CLINIC + text, about=about) is None


@pytest.mark.parametrize(
    "text",
    [
        "Elm Family Clinic is closed on December 25.",
        "Elm is closed on December 25.",
        "Elm Clinic will be closed on December 25.",
        "Please note that our main office is closed on December 25.",
        "Due to road works the clinic is closed on December 25.",
        "Because Main Street is closed, we are closed on December 25.",
        "The pharmacy and the clinic are closed on December 25.",
        "The clinic on Main Street is closed on December 25.",
        "Our Oakham surgery is closed on December 25.",
        "Temporarily closed until December 28.",
        "Staff training, December 25: closed.",
        "Christmas Day closed.",
        "Please be aware the clinic will now be closed on December 25.",
        "Unfortunately the health centre is going to be closed on December 25.",
        "Elm Family Practice is closed on December 25.",
        "EFC is closed on December 25.",
        "All services are closed on December 25.",
        "The clinic, pharmacy and lab are closed on December 25.",
        "Staff training will close the clinic on December 25.",
        "Emergency closing on December 25.",
        "Closed December 25 (emergency line open).",
        "Closed December 25 due to road closures.",
        "We will close our Main Street clinic on December 25.",
    ],
)
def test_the_clinic_is_known_by_any_of_its_names(text):
    assert closure(CLINIC + text, about="Are you open? The building is open.") == text


def test_the_kind_of_place_most_spoken_of_is_the_organisation():
    assert closure("The library lends books.\n\nThe library is closed on December 25.")


@given(st.integers(-5, 5))
def test_a_range_holds_on_every_day_in_it_and_no_other(offset):
    found = closure("We are closed December 24 to 26.", FRIDAY + timedelta(offset))
    assert bool(found) == (abs(offset) <= 1)


def test_holidays_and_dates_are_those_of_the_country():
    easter_monday, text = date(2027, 3, 29), "We are closed on bank holidays."
    assert closure(text, easter_monday, country="GB") == text
    assert closure(text, easter_monday, country="US") is None
    assert closure("We are closed on 04/03/2027.", date(2027, 3, 4), country="GB")


def test_a_holiday_closes_its_observed_day_unless_that_has_hours_of_its_own():
    friday, closed = date(2027, 12, 24), "We are closed on Christmas Day."
    assert closure(closed, friday) == closed
    assert closure("We are closed on December 25.", friday) is None
    own = "We close at noon on Christmas Eve."
    assert closure(f"{closed}\n\n{own}", friday) == own


@pytest.mark.parametrize(
    ("subject", "counts"), [("The pool", True), ("Mill Street", False), ("The cafe", False)]
)
def test_a_notice_counts_if_its_subject_is_in_the_name_in_the_settings(subject, counts):
    notice = f"{subject} is closed on December 25, 2026."
    assert not closure(notice)
    assert bool(closure(notice, name="Mill Street Pool")) == counts


def test_a_closure_in_the_settings_overrides_the_hours_in_the_pages():
    settings = Settings(about={"hours": "Daily 9 to 5; closed December 25"})
    calendar = Calendar(settings, index_of(a="We open at 10 a.m. from December 1 to 31."))
    assert calendar.notice_on(FRIDAY).fact.text == "Closed December 25."
    assert "10 a.m." in calendar.notice_on(FRIDAY + timedelta(1)).fact.text


@pytest.mark.parametrize("text", ["We are closed December 24 to 26.", "Closed on Christmas Day."])
def test_a_post_without_a_year_holds_once(text):
    (notice,) = notices_of(index_of(a=text).facts, "US", posted=date(2026, 12, 1))
    years = [year for year in range(2024, 2030) if notice.holds_on(date(year, 12, 25))]
    assert years == [2026]


@pytest.mark.parametrize(
    ("heading", "holds"),
    [
        ("Holiday hours 2026", True),
        ("Closures 2025-26", True),
        ("Christmas 2024", False),
        ("Opening hours since 2019", True),
    ],
)
def test_a_heading_gives_its_year_to_the_notices_under_it(heading, holds):
    assert bool(closure(f"# {heading}\nWe are closed on December 25.")) == holds


@pytest.mark.parametrize(
    ("text", "last_closed"),
    [
        ("We are closed from December 24 and reopen on December 29.", 28),
        ("We are closed on December 28 and will reopen on Tuesday, December 29.", 28),
        ("We are closed on December 29 and reopen the next morning.", 29),
    ],
)
def test_the_day_of_reopening_is_not_called_closed(text, last_closed):
    index = build_index(documents_of(notices=text), FakeEmbedder(), None, "US")
    is_open = Calendar(
        Settings(about={"hours": "Monday to Friday 9 a.m. to 5 p.m."}), index
    ).is_open
    assert is_open(datetime(2026, 12, last_closed, 10)) is False
    assert is_open(datetime(2026, 12, last_closed + 1, 10)) is not False
