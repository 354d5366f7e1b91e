"""The sentences that set other hours, or a closure, for some dates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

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
_LONGEST_NAMED_DAYS = 2


@dataclass(frozen=True)
class Notice:
    """It holds on `dates`, or over a season on its `weekdays` alone.

    `subjects` are what it closes. With none, that is the organisation.
    """

    fact: Fact
    dates: Dates
    weekdays: frozenset[int]
    subjects: tuple[Subject, ...]
    is_closure: bool

    def holds_on(self, day: date) -> bool:
        if self.weekdays and day.weekday() not in self.weekdays and self.is_season(day):
            return False
        return self.dates.covers(day)

    def is_season(self, day: date) -> bool:
        return self.dates.days_around(day) > _LONGEST_NAMED_DAYS


def notices_of(facts: Iterable[Fact], country: str) -> tuple[Notice, ...]:
    notices = []
    for fact in filter(_is_about_hours, facts):
        heading, sentence = fact.passage.headings[-1], fact.sentence
        undated = without_dates(sentence, country)
        # Under "Summer hours, June to August", only a timetable takes its dates from the heading.
        weekdays = days_in(undated)
        dates = Dates.of(sentence, country)
        if dates := dates or (Dates.of(heading, country) if weekdays else dates):
            subjects = subjects_of(undated, f"{heading}: {fact.text}")
            is_closure = bool(CLOSED.search(f"{heading}: {sentence}"))
            notices.append(Notice(fact, dates, weekdays, subjects, is_closure))
    return tuple(notices)


def _is_about_hours(fact: Fact) -> bool:
    heading, sentence = fact.passage.headings[-1], fact.passage.section[fact.position]
    is_about = (
        CLOSED.search(heading)
        or OPENING.search(HOW_LONG.sub("", sentence.text))
        or (OPENING.search(heading) and "time" in sentence.kinds)
    )
    return bool(is_about) and not _NO_CHANGE.search(sentence.text)
