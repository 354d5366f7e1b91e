"""Answering from `[about] hours`: for a day, for now, and with any closure in the documents."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from itertools import groupby

from voicerag.answer.select.question import Question
from voicerag.dialog import lines
from voicerag.index.calendar import Calendar
from voicerag.index.index import Index
from voicerag.index.notices import Notice
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.tasks.lines import listed
from voicerag.text.dates import find_dates
from voicerag.text.days import DAY_NAMES, days_in
from voicerag.text.opening_hours import Week, say_time
from voicerag.text.public_holidays import is_public_holiday
from voicerag.turn import Citation

_NOW = re.compile(
    r"\b(?:now|at the moment|currently|yet|already|still open\W*$|open again|next open)\b"
    r"|^(?:are|is)\b(?!.* (?:ever|always|often|usually) ).* (?:open|closed|shut)\W*$",
    re.IGNORECASE,
)
_COMING_DAYS = re.compile(
    r"\b(?P<which>this(?: coming)?|the|next) week(?P<end>end)?\b", re.IGNORECASE
)
_MAY_DIFFER = "That is a public holiday, so our hours may differ."

Said = tuple[str, tuple[Citation, ...]]


def hours_answer(
    asked: str, question: Question, settings: Settings, documents: Index, now: datetime
) -> Said | None:
    """None for a holiday that no notice covers: the usual hours say nothing about it."""
    calendar, written = Calendar(settings, documents), lines.detail("hours", settings.about.hours)
    notice_on = partial(calendar.notice_on, places=question.scope.places, about=question.text)
    today, day, days = now.date(), question.day, question.scope.days
    is_now = bool(_NOW.search(asked)) and (day == today or not (day or days))
    day = today if is_now else day
    if day and (notice := notice_on(day)):
        return lines.sentence(notice.fact.text), _cited([notice])
    if question.scope.holidays:
        return None
    if day and is_public_holiday(day, settings.country):
        return f"{_MAY_DIFFER} Usually: {_on([day.weekday()], calendar.week) or written}", ()
    if is_now and calendar.week:
        return _at(
            now, next(calendar.hours_from(now, question.scope.places), None), calendar.week, written
        ), ()
    named = (one for one in find_dates(asked, today, settings.country) if one.kind != "weekday")
    dates = {*question.possible_days, *(each for one in named for each in one.days)}
    said, notices = [], []
    for each in sorted(each for each in {*dates, *_coming_days(asked, today)} if each >= today):
        if (notice := notice_on(each)) and notice not in notices:
            said.append(lines.for_day(each, notice.fact.text))
            notices.append(notice)
        elif not notice and is_public_holiday(each, settings.country):
            said.append(lines.for_day(each, _MAY_DIFFER))
    usual = _on(sorted(days), calendar.week) or written
    return lines.otherwise(" ".join(said), usual) if said else usual, _cited(notices)


def _on(days: Sequence[int], week: Week | None) -> str:
    """Empty unless the week lists all these days."""
    if not week or not week.keys() >= {*days}:
        return ""
    said = []
    for spans, alike in groupby(days, key=week.__getitem__):
        names = listed([DAY_NAMES[day] for day in alike], "and")
        ranges = [f"from {say_time(opens)} to {say_time(closes)}" for opens, closes in spans]
        state = f"open {listed(ranges, 'and')}" if spans else "closed"
        said.append(lines.sentence(f"On {names} we are {state}"))
    return " ".join(said)


def _at(now: datetime, coming: tuple[datetime, datetime] | None, week: Week, written: str) -> str:
    if not coming:
        if now.weekday() not in week:
            return written
        return "We are closed now." + f" {written}" * (len(week) < len(DAY_NAMES))
    opens, closes = (say_time(60 * each.hour + each.minute) for each in coming)
    if coming[0] <= now:
        return lines.sentence(f"We are open now, until {closes}")
    ahead = (coming[0].date() - now.date()).days
    when = {0: "today", 1: "tomorrow"}.get(ahead, f"on {DAY_NAMES[coming[0].weekday()]}")
    return lines.sentence(f"We are closed now. We open {when} at {opens}")


def _cited(notices: Iterable[Notice]) -> tuple[Citation, ...]:
    cited = (Citation(each.fact.passage.source, each.fact.text) for each in notices)
    return tuple(each for each in cited if each.source != FILE_NAME)


def _coming_days(asked: str, today: date) -> list[date]:
    """Those of "this weekend" or "next week". "Next weekend" may be either of two."""
    if not (named := _COMING_DAYS.search(asked)) or named[0].lower() == "the week":
        return []
    monday, is_next = today - timedelta(today.weekday()), named["which"].lower() == "next"
    if named["end"]:
        return [monday + timedelta(day) for day in ((5, 6, 12, 13) if is_next else (5, 6))]
    return [] if days_in(asked) else [monday + timedelta(7 * is_next + day) for day in range(7)]
