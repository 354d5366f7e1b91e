"""Turning "today", "tomorrow" and dates into the weekday that the documents speak of."""

import re
from datetime import date, timedelta

from voicerag.text.dates import dates_in
from voicerag.text.days import DAY_NAMES, DAY_PHRASE
from voicerag.text.holidays import find_holidays, is_federal_holiday
from voicerag.text.opening import OPENING
from voicerag.text.written_dates import find_written_dates

_RELATIVE = re.compile(
    r"\b(?P<link>(?:on|for|by|until|till|from|before|of|about) )?"
    r"(?P<day>(?P<later>(?:the )?day after tomorrow)|(?P<tomorrow>tomorrow)"
    r"|today|tonight|this (?:morning|afternoon|evening)"
    r"|(?:(?<=open )|(?<=closed ))(?:(?:right )?now|at the moment)"
    rf"|this (?:coming )?(?P<weekday>{'|'.join(DAY_NAMES)}))\b(?P<owns>['’]s)?",
    re.IGNORECASE | re.ASCII,
)
_BEFORE_DAY = re.compile(r"\b(?:the|next|this(?: coming)?) $", re.IGNORECASE)
_AFTER_DAY = re.compile(r" (?:morning|afternoon|evening|night)s?\b", re.IGNORECASE)


def day_in(text: str) -> str:
    """The words that name a day, as in "next Monday morning"; empty if there are none."""
    relative, weekday = _RELATIVE.search(text), DAY_PHRASE.search(text)
    spans = [(holiday.start, holiday.end) for holiday in find_holidays(text)]
    spans += [(written.start, written.end) for written in find_written_dates(text)]
    if relative:
        spans.append(relative.span("day"))
    if weekday:
        spans.append(weekday.span())
    if not spans:
        return ""
    start, end = spans[0]
    before, after = _BEFORE_DAY.search(text, 0, start), _AFTER_DAY.match(text, end)
    return text[before.start() if before else start : after.end() if after else end]


def without_day(text: str) -> str:
    day = day_in(text)
    return " ".join(re.sub(rf"(?:\b[Oo]n )?{re.escape(day)}", "", text).split()) if day else text


def name_the_day(query: str, today: date) -> tuple[str, date | None]:
    """The query with its days as weekdays, and the first date meant, if it means one.

    A holiday keeps its name: ordinary hours are no answer about a holiday.
    """
    if first := _RELATIVE.search(query):
        return _RELATIVE.sub(lambda found: _as_weekday(found, today), query), _date_of(first, today)
    dates = dates_in(query, today)
    if not dates or not OPENING.search(query):
        return query, None
    written = find_written_dates(query)
    if len(written) == 1 and not any(find_holidays(query)) and not is_federal_holiday(dates[0]):
        weekday = DAY_NAMES[dates[0].weekday()]
        query = query[: written[0].start] + weekday + query[written[0].end :]
    return query, dates[0]


def _date_of(found: re.Match[str], today: date) -> date:
    if found["weekday"]:
        return today + timedelta((DAY_NAMES.index(found["weekday"].title()) - today.weekday()) % 7)
    return today + timedelta(2 if found["later"] else 1 if found["tomorrow"] else 0)


def _as_weekday(found: re.Match[str], today: date) -> str:
    link = found["link"] or ("" if found["owns"] else "on ")
    return f"{link}{DAY_NAMES[_date_of(found, today).weekday()]}{found['owns'] or ''}"
