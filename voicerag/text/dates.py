"""Which days of the calendar a text speaks of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.days import DAY_NAMES, days_in
from voicerag.text.holidays import Holiday, find_holidays, holiday_lists
from voicerag.text.numerals import NUMBER_WORDS, ORDINAL, number_value, ordinal_value
from voicerag.text.opening import CLOSED
from voicerag.text.patterns import FLAGS, THROUGH, splice
from voicerag.text.public_holidays import REFERENCE_YEAR, is_public_holiday
from voicerag.text.written_dates import (
    MONTH,
    WrittenDate,
    find_written_dates,
    month_number,
    puts_day_first,
)

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day|s|rs?)?\.?,? )?(?:the )?"
_PART_OF_MONTH = r"(?:(?:early|mid|late|end of)[- ])?"
_RANGE = re.compile(rf"\.?,?(?:{THROUGH}|(?P<both> and )){_WEEKDAY}{_PART_OF_MONTH}", FLAGS)
_LIST = re.compile(rf"(?:,? (?:and|or|&) |, ){_WEEKDAY}", FLAGS)
_BETWEEN = re.compile(rf"\bbetween {_WEEKDAY}{_PART_OF_MONTH}$", FLAGS)
_MONTH = re.compile(rf"\b{MONTH}", FLAGS)
_YEARS_TO_A_LEAP_DAY = 9
_LEAD_IN = re.compile(rf"\b(?:(?:this|next) )?{_WEEKDAY}$", FLAGS)
_DAY_NAME = rf"(?:{'|'.join(DAY_NAMES)})"
RELATIVE_DAY = re.compile(
    r"\b(?:(?P<later>(?:the )?day after )?(?P<tomorrow>tomorrow)|(?P<yesterday>yesterday)"
    r"|today|tonight|this (?:morning|afternoon|evening)"
    r"|(?:(?<=open )|(?<=closed ))(?:(?:right )?now|at the moment))\b",
    FLAGS,
)
_WEEKDAY_MEANT = re.compile(
    rf"\b(?:(?P<habit>(?:every|each|any|an?|the(?: next| last)?|{ORDINAL}) (?:other )?{_DAY_NAME}"
    rf"|{_DAY_NAME}{THROUGH}{_DAY_NAME}|between {_DAY_NAME} and {_DAY_NAME})"
    r"|(?:(?P<which>this(?: coming)?|next|last) |(?P<week>next week,? (?:on )?))?"
    rf"(?P<name>{_DAY_NAME})(?P<week_after>,? (?:of )?next week)?)\b",
    FLAGS,
)
# The words on both sides tell "on the 2nd" from "on the 2nd floor".
_DAY_OF_MONTH = re.compile(
    rf"(?:^|\b(?:on|for|or|about|open|closed|{_DAY_NAME},?) )the (?P<day>{ORDINAL})"
    rf"(?=\W*$|,| (?:at|please|in the)\b| or the {ORDINAL}\W*$)",
    FLAGS,
)
_ANY_MONTH = re.compile(rf"\b(?:month\b|(?!may (?:I|we)\b){MONTH})", FLAGS)
_COUNT = rf"(?P<count>an?|the|\d\d?|{NUMBER_WORDS}) (?P<unit>day|week|fortnight)s?"
_COUNTED_FROM = re.compile(
    rf"\b(?<!in )(?<!once )(?<!twice )(?<!times )(?<!day )(?<!days ){_COUNT}"
    r" (?:(?P<side>from|after|before|on) )?$",
    FLAGS,
)
_UNIT_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_REOPENS = re.compile(r"\bre-?open", FLAGS)
_REOPENING = re.compile(rf"\b(?:until|till|through|re-?open(?:s|ing)?(?: on)?) {_WEEKDAY}$", FLAGS)
# "Closed until March 9" means the nearest March 9. Once that has passed, the notice is stale.
_HALF_A_YEAR = timedelta(days=183)
_MOST_OF_A_YEAR = timedelta(days=320)
# For when only the place of a date in its text matters.
ANY_DAY = date(REFERENCE_YEAR, 1, 1)

_Named = WrittenDate | Holiday


@dataclass(frozen=True)
class Mention:
    """`days` are the dates meant, likeliest first. Only a "weekday" is in doubt: a bare "Monday"
    may mean any Monday, and "next Friday" this week's or the one after."""

    kind: Literal["written", "holiday", "relative", "weekday"]
    days: tuple[date, ...]
    start: int
    end: int


def find_dates(text: str, today: date, country: str = DEFAULT_COUNTRY) -> list[Mention]:
    """Each date that a caller names, in order. "On Mondays" and "Monday to Friday" name none."""
    found: list[Mention] = []
    named = _named(text, today, country)
    for one in (*named, *_days_of_month(text, today), *_relative(text, today)):
        if one.kind == "written" and (lead := _LEAD_IN.search(text, 0, one.start)):
            one = replace(one, start=lead.start())
        if not any(other.start < one.end and one.start < other.end for other in found):
            found.append(one)
    return sorted((_counted_on(one, text) for one in found), key=lambda one: one.start)


def without_dates(text: str, country: str) -> str:
    """With a comma for each written date, the weekday before it included, and each holiday."""
    named = (
        one for one in find_dates(text, ANY_DAY, country) if one.kind in ("written", "holiday")
    )
    return splice(text, ((one.start, one.end, ",") for one in named))


@dataclass(frozen=True)
class Dates:
    """The days that a page's text names, in whatever year.

    `lists` are the countries or regions whose public holidays it names at large.
    `until` is the end of a closure with no start, which falls on one of `until_weekdays`.
    """

    periods: tuple[tuple[_Named, _Named], ...]
    lists: tuple[str, ...]
    until: _Named | None = None
    until_weekdays: frozenset[int] = frozenset()

    @classmethod
    def of(cls, text: str, country: str) -> "Dates":
        periods, lists = _periods(text, country), holiday_lists(text, country)
        if len(periods) == 1 and (end := periods[0][0]) is periods[0][1]:
            cue = _REOPENING.search(text, 0, end.start)
            if cue and CLOSED.search(text, 0, end.start):
                return cls(periods, lists, end, days_in(cue[0]))
        return cls(periods, lists)

    def __bool__(self) -> bool:
        return bool(self.periods or self.lists)

    def covers(self, day: date) -> bool:
        return self.days_around(day) > 0

    def days_around(self, day: date) -> int:
        """The length of the shortest run of days that holds this one, or 0."""
        years = range(day.year - 1, day.year + 2)
        spans = [span for period in self.periods for span in _occurrences(*period, years)]
        for _, end in spans if self.until else ():
            if self.until_weekdays <= {end.weekday()}:
                spans = [
                    *spans,
                    (date.min if self.until and self.until.year else end - _HALF_A_YEAR, end),
                ]
        spans += [(day, day) for each in self.lists if is_public_holiday(day, each)]
        return min(
            ((last - first).days + 1 for first, last in spans if first <= day <= last), default=0
        )

    def names(self, holiday: date) -> bool:
        """Whether it names the holiday of this date, and not just the date."""
        named = (end for period in self.periods for end in period if isinstance(end, Holiday))
        return Dates(tuple((each, each) for each in named), ()).covers(holiday)


def _counted_on(one: Mention, text: str) -> Mention:
    """As in "a week from Friday", "a week today" and "two days before June 20"."""
    if not (counted := _COUNTED_FROM.search(text, max(0, one.start - 40), one.start)):
        return one
    count, unit, side = ((counted[part] or "").lower() for part in ("count", "unit", "side"))
    # "Three days from Monday" and "a week from June 20" may as well be how long something lasts.
    is_weeks_ahead = unit != "day" and count != "the" and one.kind in ("weekday", "relative")
    if side not in ("after", "before") and not is_weeks_ahead:
        return one
    days = _UNIT_DAYS[unit] * (1 if count in ("a", "an", "the") else int(number_value(count)))
    day = one.days[0] + timedelta(-days if side == "before" else days)
    kind = "relative" if one.kind == "weekday" else one.kind
    return Mention(kind, (day,), counted.start(), one.end)


def _named(text: str, today: date, country: str) -> Iterator[Mention]:
    years = range(today.year, today.year + _YEARS_TO_A_LEAP_DAY)
    for named in (end for period in _periods(text, country) for end in period):
        spans = _occurrences(named, named, years)
        day = next((first for first, _ in spans if named.year or first >= today), None)
        if day and isinstance(named, Holiday):
            yield Mention("holiday", (day,), named.start, named.end)
        elif day and isinstance(named, WrittenDate) and named.day:
            yield Mention("written", (day,), named.start, named.end)


def _days_of_month(text: str, today: date) -> Iterator[Mention]:
    """A bare "the 20th" is the next one, unless the text speaks of some month."""
    for match in () if _ANY_MONTH.search(text) else _DAY_OF_MONTH.finditer(text):
        number, coming = ordinal_value(match["day"]), (today + timedelta(n) for n in range(62))
        if day := next((day for day in coming if day.day == number), None):
            yield Mention("written", (day,), *match.span("day"))


def _relative(text: str, today: date) -> Iterator[Mention]:
    for match in RELATIVE_DAY.finditer(text):
        ahead = bool(match["later"]) + bool(match["tomorrow"]) - bool(match["yesterday"])
        yield Mention("relative", (today + timedelta(ahead),), *match.span())
    for match in (match for match in _WEEKDAY_MEANT.finditer(text) if not match["habit"]):
        in_week = DAY_NAMES.index(match["name"].title()) - today.weekday()
        ahead, which = in_week % 7, (match["which"] or "").lower()
        if match["week"] or match["week_after"]:
            steps = [in_week + 7]
        elif which == "next":
            steps = [ahead, ahead + 7] if in_week > 0 or ahead == 1 else [ahead or 7]
        elif which:
            steps = [ahead - 7 if which == "last" else ahead]
        else:
            steps = [ahead] if ahead else [7, 0]
        is_certain = len(steps) == 1 and match[0] != match["name"]
        days = tuple(today + timedelta(step) for step in steps)
        yield Mention("relative" if is_certain else "weekday", days, *match.span())


def _occurrences(opening: _Named, closing: _Named, years: range) -> Iterator[tuple[date, date]]:
    if year := opening.year or closing.year:
        years = range(year - 1, year + 2)
    for year in years:
        if not (first := opening.span_in(year)) or opening.year not in (None, first[0].year):
            continue
        ends = (closing.span_in(closing.year or year + later) for later in (0, 1))
        if closing is opening:
            yield first
            continue
        last = next((end[1] for end in ends if end and end[1] >= first[0]), None)
        if last and type(opening) is not type(closing) and last - first[0] > _MOST_OF_A_YEAR:
            yield first  # "November 27 - Thanksgiving" only names the day.
        elif last and (opening.year or (last - first[0]).days < 365):
            yield first[0], last


def _periods(text: str, country: str) -> tuple[tuple[_Named, _Named], ...]:
    """Without any month that stands alone, as the verb "may" does."""
    return tuple(
        (first, last)
        for first, last in find_periods(text, country)
        if first is not last or not _MONTH.fullmatch(text, first.start, first.end)
    )


@lru_cache(maxsize=4096)
def find_periods(text: str, country: str) -> tuple[tuple[_Named, _Named], ...]:
    """The two ends of each range. A date, a holiday or a month alone is both."""
    written = find_written_dates(text, day_first=puts_day_first(country))
    named: list[_Named] = [*written, *find_holidays(text, country)]
    for month in _MONTH.finditer(text):
        if not any(other.start <= month.start() < other.end for other in named):
            named.append(WrittenDate(None, month_number(month[0]), None, *month.span()))
    named.sort(key=lambda one: one.start)
    periods: list[tuple[_Named, _Named]] = []
    for one in reversed(named):
        following, last = periods[-1] if periods else (one, one)
        gap = one.end, following.start
        joint = _RANGE.fullmatch(text, *gap)
        is_between = _BETWEEN.search(text, max(0, one.start - 30), one.start)
        # "We close on December 24 and reopen on January 4" is a range too.
        if (joint and (is_between or not joint["both"])) or _REOPENS.search(text, *gap):
            periods[-1] = (one, last)
            continue
        if (year := following.year) and not one.year and _LIST.fullmatch(text, *gap):
            # In "December 31 and January 1, 2027" the first is in 2026.
            mine, theirs = one.span_in(year), following.span_in(year)
            one = replace(one, year=year - bool(mine and theirs and mine > theirs))
        periods.append((one, one))
    return tuple(reversed(periods))
