"""A country's public holidays, and the days on which they are observed."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from holidays import PUBLIC, country_holidays

# The holidays known by name are those of this year, in which their dates tell them apart.
REFERENCE_YEAR = 2025
_REMARK = re.compile(r" \(.*")


@dataclass(frozen=True, order=True)
class PublicHoliday:
    """`is_observed` marks the weekday that is taken off for a holiday on a weekend."""

    day: date
    name: str
    is_observed: bool


@lru_cache(maxsize=256)
def public_holidays(country: str, year: int) -> tuple[PublicHoliday, ...]:
    """Those of the region named, else the national ones and those that most regions keep.

    The national list alone is short of much: Britain's has no Easter Monday.
    """
    kept = {*listed_holidays(country, year)}
    # To list fifty states takes 100 ms, which is spared where they add nothing in one year.
    usual = REFERENCE_YEAR
    regions_add = year == usual or {*public_holidays(country, usual)} != {
        *listed_holidays(country, usual)
    }
    if "-" not in country and regions_add:
        regions = country_holidays(country).subdivisions
        counts = Counter(one for r in regions for one in listed_holidays(f"{country}-{r}", year))
        kept |= {holiday for holiday, count in counts.items() if 2 * count > len(regions)}
    return tuple(sorted(kept))


@lru_cache(maxsize=256)
def listed_holidays(country: str, year: int, category: str = PUBLIC) -> tuple[PublicHoliday, ...]:
    code, _, region = country.partition("-")
    listed = country_holidays(code, region or None, year, language="en_US", categories=category)
    return tuple(
        PublicHoliday(day, _REMARK.sub("", name), "observed" in name)
        for day in sorted(listed)
        for name in listed.get_list(day)
    )


def is_public_holiday(day: date, country: str) -> bool:
    return any(holiday.day == day for holiday in public_holidays(country, day.year))


def holiday_observed_on(day: date, country: str) -> date | None:
    """The date of the holiday for which this day is taken off."""
    this_year = public_holidays(country, day.year)
    names = {one.name for one in this_year if one.day == day and one.is_observed}
    if not names:
        return None
    # New Year's Day may be observed on the last day of the year before.
    near = (*this_year, *listed_holidays(country, day.year + 1))
    days = [one.day for one in near if one.name in names and not one.is_observed]
    return min(days, key=lambda other: abs(other - day), default=None)
