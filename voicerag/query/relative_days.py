"""Turning "today", "tomorrow" and dates into the weekday that the documents speak of."""

import re
from datetime import date

from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.dates import ANY_DAY, RELATIVE_DAY, find_dates
from voicerag.text.days import DAY_NAMES, DAY_PHRASE
from voicerag.text.holidays import find_holidays
from voicerag.text.opening import OPENING
from voicerag.text.public_holidays import is_public_holiday
from voicerag.text.written_dates import find_written_dates

_LINK = re.compile(r"\b(?:on|for|by|until|till|from|before|of|about) $", re.IGNORECASE)
_HABIT = re.compile(r"\b(?:usual|normal|general|regular|typical)(?:ly)?\b", re.IGNORECASE)
_BEFORE_DAY = re.compile(r"\b(?:the|next|this(?: coming)?) $", re.IGNORECASE)
_AFTER_DAY = re.compile(r" (?:morning|afternoon|evening|night)s?\b", re.IGNORECASE)


def day_in(text: str, country: str = DEFAULT_COUNTRY) -> str:
    """The words that name a day, as in "next Monday morning"; empty if there are none."""
    spans = [(holiday.start, holiday.end) for holiday in find_holidays(text, country)]
    spans += [(written.start, written.end) for written in find_written_dates(text)]
    spans += [found.span() for form in (RELATIVE_DAY, DAY_PHRASE) for found in form.finditer(text)]
    if not spans:
        return ""
    start, end = spans[0]
    before, after = _BEFORE_DAY.search(text, 0, start), _AFTER_DAY.match(text, end)
    start = before.start() if before else start
    dates = (one for one in find_dates(text, ANY_DAY, country) if one.kind == "relative")
    whole = [one.start for one in dates if one.start < start < one.end]
    return text[min([start, *whole]) : after.end() if after else end]


def without_day(text: str, country: str = DEFAULT_COUNTRY) -> str:
    day = day_in(text, country)
    return " ".join(re.sub(rf"(?:\b[Oo]n )?{re.escape(day)}", "", text).split()) if day else text


def name_the_day(
    query: str, today: date, country: str = DEFAULT_COUNTRY
) -> tuple[str, date | None]:
    """The query with its dates as weekdays, and the first date that it surely means.

    A holiday keeps its words, because the usual hours are no answer about a holiday.
    """
    found = find_dates(query, today, country)
    meant = [one for one in found if one.kind == "relative" and one.days[0] >= today]
    if not meant:
        meant = [one for one in found if one.kind in ("written", "holiday")]
        if not meant or not OPENING.search(query):
            return query, None
        day = meant[0].days[0]
        if len(meant) > 1 or meant[0].kind == "holiday" or is_public_holiday(day, country):
            return query, day
    for one in reversed(meant):
        before, after = query[: one.start], query[one.end :]
        link = "" if _LINK.search(before) or after.startswith(("'s", "’s")) else "on "
        query = f"{before}{link}{DAY_NAMES[one.days[0].weekday()]}{after}"
    return query, meant[0].days[0]


def possible_days(query: str, today: date, country: str = DEFAULT_COUNTRY) -> tuple[date, ...]:
    """The dates that a weekday may stand for, where the caller has not said which."""
    found = () if _HABIT.search(query) else find_dates(query, today, country)
    return tuple(sorted(day for one in found if one.kind == "weekday" for day in one.days))
