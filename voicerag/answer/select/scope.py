"""Whether a question and a sentence are about the same day and place."""

import re
from dataclasses import dataclass
from datetime import date

from voicerag.index.index import Fact
from voicerag.index.places import Places
from voicerag.text.dates import covers
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.holidays import find_holidays, names_all_holidays
from voicerag.text.opening import OPENING
from voicerag.text.public_holidays import is_public_holiday
from voicerag.text.written_dates import MONTH_NAMES, month_number

# "Only at the main branch" does answer a question about another one.
_SPEAKS_FOR_OTHERS = re.compile(r"\b(?:only|either|except|both|all|any|every)\b", re.IGNORECASE)
_ONLY_ON_DAYS = re.compile(
    r"\bonly (?:\w+ ){0,2}\w+(?:day|end)s?\b|(?:day|end)s?,? (?:by \w+ )?only\b", re.I
)
_IN_MONTH = re.compile(rf"\b(?:in|during|from) ({'|'.join(MONTH_NAMES)})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    days: frozenset[int]
    holidays: frozenset[date]
    places: frozenset[str]
    country: str

    @classmethod
    def of_text(cls, text: str, places: Places) -> "Scope":
        holidays = frozenset(holiday.key for holiday in find_holidays(text, places.country))
        return cls(days_in(text), holidays, places.named_in(text), places.country)

    @classmethod
    def of_fact(cls, fact: Fact, places: Places) -> "Scope":
        """What the sentence leaves unsaid comes from what it leans on, then from its heading."""
        own = cls.of_text(fact.sentence, places)
        alone = cls.of_text(fact.text, places)
        heading = " ".join(fact.passage.headings[1:])
        return cls(
            own.days or alone.days or days_in(heading),
            alone.holidays,
            own.places
            or alone.places
            or places.named_in(heading)
            or places.named_in(fact.passage.headings[0]),
            places.country,
        )


def disagreement(query: str, asked: Scope, fact: Fact, stated: Scope, today: date) -> str | None:
    """Why this fact cannot answer, if its scope rules it out."""
    if asked.days and stated.days and not asked.days & stated.days:
        excepted = any(days_in(run[0]) & asked.days for run in re.finditer(r"\w+", fact.sentence))
        if not (excepted or _ONLY_ON_DAYS.search(fact.sentence)):
            return "another day"
    if asked.days and not asked.holidays and stated.holidays and not stated.days:
        return "a holiday"
    if asked.holidays and not asked.holidays & stated.holidays:
        about_hours = stated.days or stated.holidays or OPENING.search(query)
        if about_hours and not _speaks_for(asked.holidays, fact.text, asked.country):
            return "not that holiday"
    is_elsewhere = asked.places and stated.places and not asked.places & stated.places
    if is_elsewhere and not _SPEAKS_FOR_OTHERS.search(fact.sentence):
        return "another place"
    is_out_of_season = _is_out_of_season(query, fact.sentence, today, asked.country)
    return "another month" if is_out_of_season else None


def _speaks_for(holidays: frozenset[date], text: str, country: str) -> bool:
    """Closing on federal holidays says nothing about one that only the state keeps."""
    return names_all_holidays(text, country) and any(
        covers(text, day, country) or not is_public_holiday(day, country) for day in holidays
    )


def _is_out_of_season(query: str, sentence: str, today: date, country: str) -> bool:
    """Hours for June to August are no answer about January."""
    month = _IN_MONTH.search(query)
    if not (month and OPENING.search(query) and _IN_MONTH.search(sentence)):
        return False
    middle = date(today.year, month_number(month[1]), 15)
    return month[1].lower() not in sentence.lower() and not covers(sentence, middle, country)


def with_day_named(text: str, asked: Scope) -> str:
    """For the models, which do not know that Wednesday is in "Monday through Friday"."""
    if len(asked.days) != 1:
        return text
    name = DAY_NAMES[min(asked.days)]
    return DAY_PHRASE.sub(lambda run: name if asked.days <= days_in(run[0]) else run[0], text)
