"""Whether a question and a sentence are about the same day and place."""

import re
from datetime import date

from voicerag.answer.select.question import Question
from voicerag.index.facts import Fact, Scope
from voicerag.text.dates import Dates
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.holidays import holiday_lists
from voicerag.text.public_holidays import is_public_holiday
from voicerag.text.written_dates import MONTH_NAMES, month_number

# "Only at the main branch" does answer a question about another one.
_SPEAKS_FOR_OTHERS = re.compile(r"\b(?:only|either|except|both|all|any|every)\b", re.IGNORECASE)
_ONLY_ON_DAYS = re.compile(
    r"\bonly (?:\w+ ){0,2}\w+(?:day|end)s?\b|(?:day|end)s?,? (?:by \w+ )?only\b", re.I
)
_EXCEPTED = re.compile(r"\b(?:except|excluding|but|other than|apart from)\b(.*)", re.IGNORECASE)
_IN_MONTH = re.compile(rf"\b(?:in|during|from) ({'|'.join(MONTH_NAMES)})\b", re.IGNORECASE)


def disagreement(question: Question, fact: Fact) -> str | None:
    """Why this fact cannot answer, if its scope rules it out."""
    asked, stated = question.scope, fact.scope
    if asked.days and stated.days and not asked.days & stated.days:
        excepted = any(days_in(one) & asked.days for one in _EXCEPTED.findall(fact.sentence))
        if not (excepted or _ONLY_ON_DAYS.search(fact.sentence)):
            return "another day"
    if asked.days and not asked.holidays and stated.holidays and not stated.days:
        return "a holiday"
    if asked.holidays and not asked.holidays & stated.holidays:
        about_hours = stated.days or stated.holidays or question.is_about_hours
        if about_hours and not _speaks_for(asked.holidays, fact.text, question.country):
            return "not that holiday"
    is_elsewhere = asked.places and stated.places and not asked.places & stated.places
    if is_elsewhere and not _SPEAKS_FOR_OTHERS.search(fact.sentence):
        return "another place"
    return "another month" if _is_out_of_season(question, fact.sentence) else None


def _speaks_for(holidays: frozenset[date], text: str, country: str) -> bool:
    """Closing on federal holidays says nothing about one that only the state keeps."""
    lists = holiday_lists(text, country)
    return bool(lists) and any(
        not is_public_holiday(day, country) or any(is_public_holiday(day, one) for one in lists)
        for day in holidays
    )


def _is_out_of_season(question: Question, sentence: str) -> bool:
    """Hours for June to August are no answer about January."""
    month = _IN_MONTH.search(question.text) if question.is_about_hours else None
    if not (month and _IN_MONTH.search(sentence)) or month[1].lower() in sentence.lower():
        return False
    return not Dates.of(sentence, question.country).covers(
        date(question.today.year, month_number(month[1]), 15)
    )


def with_day_named(text: str, asked: Scope) -> str:
    """For the models, which do not know that Wednesday is in "Monday through Friday"."""
    if len(asked.days) != 1:
        return text
    name = DAY_NAMES[min(asked.days)]
    return DAY_PHRASE.sub(lambda run: name if asked.days <= days_in(run[0]) else run[0], text)
