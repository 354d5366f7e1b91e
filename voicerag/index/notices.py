"""The sentences that set other hours, or a closure, for some dates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from voicerag.index.facts import HOW_LONG, Fact
from voicerag.index.subjects import Subject, subjects_of
from voicerag.text.dates import Dates, without_dates
from voicerag.text.days import days_in
from voicerag.text.opening import CLOSED, OPENING

_NO_CHANGE = re.compile(
    r"\b(?:registration|enroll?ment|application|nomination|booking|sale|entrie|sign-?up)s?"
    r"(?: for(?: \w+){1,4})? (?:will )?(?:open|close)s?\b"
    r"|^(?!.*\bclos).*\bopen as (?:usual|normal)\b",
    re.IGNORECASE,
)
_CLOSES = re.compile(rf"{CLOSED.pattern}|\b(?:clos|shut|except)", re.IGNORECASE)
_EVENT = re.compile(
    r"\b(?:open (?:house|day|evening|mic)s?|(?:official|grand) opening)\b", re.IGNORECASE
)
_NAMES_A_TERM = re.compile(rf"{OPENING.pattern}|\b(?:holidays?|christmas|easter)\b", re.IGNORECASE)
_YEAR = re.compile(
    r"\b(?:since|from|effective|updated)\b.*|\b(20\d\d)(?:[-–/](\d\d)\b(?![-/]))?", re.IGNORECASE
)
_LONGEST_NAMED_DAYS = 2
# A post may be written during its closure, and "Christmas 2030" runs into January.
_A_MONTH, _A_WEEK, _A_YEAR = map(timedelta, (31, 7, 364))


@dataclass(frozen=True)
class Notice:
    """It holds on `dates`, or over a season on its `weekdays` alone, and never outside `term`.

    `subjects` are what it closes. With none, that is the organisation.
    """

    fact: Fact
    dates: Dates
    weekdays: frozenset[int]
    subjects: tuple[Subject, ...]
    is_closure: bool
    term: tuple[date, date]

    def holds_on(self, day: date) -> bool:
        if self.weekdays and day.weekday() not in self.weekdays and self.is_season(day):
            return False
        return self.term[0] <= day <= self.term[1] and self.dates.covers(day)

    def closes_for(self, holiday: date) -> bool:
        return self.is_closure and self.dates.names(holiday) and self.holds_on(holiday)

    def is_season(self, day: date) -> bool:
        return self.dates.days_around(day) > _LONGEST_NAMED_DAYS


def notices_of(
    facts: Iterable[Fact], country: str, posted: date | None = None
) -> tuple[Notice, ...]:
    """`posted` is the date of a post. A standing page has none, and holds every year."""
    notices = []
    for fact in filter(_is_about_hours, facts):
        heading, sentence = fact.passage.headings[-1], fact.sentence
        undated = without_dates(sentence, country)
        # Under "Summer hours, June to August", only a timetable takes its dates from the heading.
        weekdays = days_in(undated)
        dates = Dates.of(sentence, country)
        dates = Dates.of(heading, country) if weekdays and not dates else dates
        # "Open April to October" leaves the usual hours as they are.
        is_range = any(first is not last for first, last in dates.periods)
        has_time = "time" in fact.passage.section[fact.position].kinds
        if dates and (
            not is_range or has_time or weekdays or _CLOSES.search(f"{heading} {undated}")
        ):
            subjects = subjects_of(undated, f"{heading}: {fact.text}")
            is_closure = bool(CLOSED.search(f"{heading}: {sentence}"))
            term = _term(fact, dates, posted)
            notices.append(Notice(fact, dates, weekdays, subjects, is_closure, term))
    return tuple(notices)


def _term(fact: Fact, dates: Dates, posted: date | None) -> tuple[date, date]:
    """Dates without a year are in that of a heading such as "Holidays 2030", or of their post."""
    if any(end.year for period in dates.periods for end in period):
        return date.min, date.max
    named = " ".join(filter(_NAMES_A_TERM.search, fact.passage.headings))
    if years := [2000 + int(each[-2:]) for found in _YEAR.findall(named) for each in found if each]:
        return date(min(years), 1, 1), date(max(years), 12, 31) + _A_WEEK
    return (posted - _A_MONTH, posted - _A_MONTH + _A_YEAR) if posted else (date.min, date.max)


def _is_about_hours(fact: Fact) -> bool:
    heading, sentence = fact.passage.headings[-1], fact.passage.section[fact.position]
    is_about = (
        CLOSED.search(heading)
        or OPENING.search(_EVENT.sub("", HOW_LONG.sub("", sentence.text)))
        or (OPENING.search(_EVENT.sub("", heading)) and "time" in sentence.kinds)
    )
    return bool(is_about) and not _NO_CHANGE.search(sentence.text)
