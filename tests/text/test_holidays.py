from datetime import date

import pytest
from holidays import country_holidays
from hypothesis import given
from hypothesis import strategies as st

from tests.text.calendars import covers, dates_in
from voicerag.text.holidays import find_holidays
from voicerag.text.public_holidays import holiday_observed_on

TODAY = date(2027, 1, 10)


@pytest.mark.parametrize(
    ("country", "text", "days"),
    [
        ("US", "Thanksgiving, Labor Day", "2027-11-25 2027-09-06"),
        ("CA", "Thanksgiving, Labour Day, Victoria Day", "2027-10-11 2027-09-06 2027-05-24"),
        ("GB", "Thanksgiving or Labor Day", ""),
        ("GB", "the early May bank holiday, the August bank holiday", "2027-05-03 2027-08-30"),
        ("GB-SCT", "the August bank holiday, St Andrew’s Day", "2027-08-02 2027-11-30"),
        ("IE", "St. Patrick's Day and Good Friday", "2027-03-17 2027-03-26"),
        ("AU", "Anzac Day, the King's Birthday", "2027-04-25 2027-06-14"),
        ("AU-VIC", "Labour Day", "2027-03-08"),
        ("US", "Independence Day (observed), Juneteenth", "2027-07-05 2027-06-19"),
        ("US", "Boxing Day, MLK Day, Easter Monday", "2027-12-26 2027-01-18 2027-03-29"),
        ("US", "on 04/03/2027", "2027-04-03"),
        ("GB", "on 04/03/2027, 04.05.27 or 2027-06-07", "2027-03-04 2027-05-04 2027-06-07"),
        ("GB", "04-Mar-27, but not from 1/2 an hour", "2027-03-04"),
    ],
)
def test_the_country_decides_what_day_is_meant(country, text, days):
    assert [day.isoformat() for day in dates_in(text, TODAY, country)] == days.split()


@pytest.mark.parametrize(
    ("country", "holiday", "ordinary"),
    [
        ("US", "2026-07-03", "2026-07-06"),
        ("US", "2027-12-31", "2027-12-30"),
        ("GB", "2027-03-29", "2027-07-05"),
        ("GB", "2027-12-28", "2027-11-25"),
        ("GB-SCT", "2027-08-02", "2027-08-30"),
    ],
)
def test_public_holidays_at_large_include_observed_days(country, holiday, ordinary):
    for text in ("Closed on public holidays.", "Closed on bank holidays."):
        assert covers(text, date.fromisoformat(holiday), country)
        assert not covers(text, date.fromisoformat(ordinary), country)


def test_an_observed_day_leads_to_its_holiday():
    assert holiday_observed_on(date(2027, 12, 31), "US") == date(2028, 1, 1)
    assert holiday_observed_on(date(2027, 12, 28), "GB") == date(2027, 12, 26)
    assert holiday_observed_on(date(2027, 12, 25), "GB") is None


def test_two_names_of_one_holiday_share_a_key():
    text = "Presidents' Day, Washington's Birthday, Juneteenth"
    first, second, other = (holiday.key for holiday in find_holidays(text, "US"))
    assert first == second != other


@given(st.sampled_from(["US", "GB", "CA", "AU", "NZ", "IE", "ZA"]), st.data())
def test_each_national_holiday_is_known_by_its_name(country, data):
    listed = country_holidays(country, years=2027, language="en_US", observed=False)
    day = data.draw(st.sampled_from(sorted(listed)))
    assert covers(f"Closed on {listed.get_list(day)[0]}.", day, country)
