"""A dated closure or holiday overrides the weekday's hours."""

import re
from datetime import date, timedelta
from weakref import WeakKeyDictionary

from voicerag.answer.select.closure_subjects import Subjects, without_ways
from voicerag.answer.select.scope import Scope
from voicerag.index.index import Fact, Index
from voicerag.settings.load import FILE_NAME
from voicerag.text.dates import covers, dates_in, find_dates, names_dates
from voicerag.text.days import days_in
from voicerag.text.holidays import names_all_holidays
from voicerag.text.opening import CLOSED, OPENING
from voicerag.text.patterns import splice
from voicerag.text.public_holidays import holiday_observed_on
from voicerag.text.quantities import find_quantities
from voicerag.text.words import content_stems

_I = re.IGNORECASE
_NO_CHANGE = re.compile(
    r"\b(?:registration|enroll?ment|application|nomination|booking|sale|entrie|sign-?up)s?"
    r"(?: for(?: \w+){1,4})? (?:will )?(?:open|close)s?\b"
    r"|^(?!.*\bclos).*\bopen as (?:usual|normal)\b",
    _I,
)
# To say where the clinic is does not ask about its street.
_ADDRESS = re.compile(r"\b(?:on|at|in) (?:\w+ ){1,3}(?:Street|Road|Avenue|Lane)\b")
_HOW_LONG = re.compile(r"\d+ (?:\w+ )?hours")
_LONGEST_BREAK = timedelta(days=120)
# An index never changes, so its dated notices are found once and dropped with it.
_NOTICES: WeakKeyDictionary[Index, list[tuple[Fact, set[str]]]] = WeakKeyDictionary()


def closure_on(
    day: date, asked: Scope, index: Index, about: str = "", name: str = ""
) -> Fact | None:
    """The sentence that sets other hours for this date, at the place asked about.

    `about` is the question and its usual answer. The pool's notice counts only if they name it,
    or the organisation's `name` does.
    """
    country = index.places.country
    if index not in _NOTICES:
        subjects = Subjects(index)
        _NOTICES[index] = [
            (fact, set() if fact.passage.source == FILE_NAME else subjects.others_in(fact))
            for fact in index.facts
            if _is_notice(fact, country)
        ]
    holiday = holiday_observed_on(day, country)
    asked_of, found = content_stems(f"{_ADDRESS.sub('', about)} {without_ways(name)}"), []
    for fact, others in _NOTICES[index]:
        is_direct = _sets_hours_on(day, fact, country)
        if not (is_direct or (holiday and _closes_for(holiday, fact, country))):
            continue
        if others and set(content_stems(" ".join(others))).isdisjoint(asked_of):
            continue
        places = Scope.of_fact(fact, index.places).places
        if not (asked.places and places) or asked.places & places:
            # A single day overrides a season, and a site's own notice a general one.
            is_period = _is_period(_dated_text(fact), day, country)
            is_season = is_period and not CLOSED.search(fact.sentence)
            found.append(((is_season, not is_direct, places != asked.places), fact))
    return min(found, key=lambda ranked: ranked[0])[1] if found else None


def may_be_overridden(fact: Fact, index: Index) -> bool:
    """Whether it gives days or hours, which a notice for a date would override."""
    has_time = any(each.kind == "time" for each in find_quantities(fact.text))
    return has_time or bool(
        OPENING.search(_HOW_LONG.sub("", fact.text)) or Scope.of_fact(fact, index.places).days
    )


def _dated_text(fact: Fact) -> str:
    return f"{fact.passage.headings[-1]}: {fact.sentence}"


def _is_notice(fact: Fact, country: str) -> bool:
    """Whether a sentence gives hours, or a closure, for some date."""
    heading, sentence, dated = fact.passage.headings[-1], fact.sentence, _dated_text(fact)
    is_about_hours = (
        CLOSED.search(heading)
        or OPENING.search(_HOW_LONG.sub("", sentence))
        or (OPENING.search(heading) and any(q.kind == "time" for q in find_quantities(sentence)))
    )
    return bool(is_about_hours and not _NO_CHANGE.search(sentence) and names_dates(dated, country))


def _sets_hours_on(day: date, fact: Fact, country: str) -> bool:
    text = _dated_text(fact)
    if _is_before_reopening(day, fact.sentence, country):
        return True
    # Under "Summer hours, June to August", only a timetable takes its dates from the heading.
    is_under_heading = days_in(fact.sentence) and covers(text, day, country)
    if not (is_under_heading or covers(fact.sentence, day, country)):
        return False
    # Seasonal hours hold only on the weekdays that they name. That of a date does not count.
    dates = (one for one in find_dates(fact.sentence, day, country) if one.kind == "written")
    weekdays = days_in(splice(fact.sentence, ((one.start, one.end, "") for one in dates)))
    return not weekdays or day.weekday() in weekdays or not _is_period(text, day, country)


def _closes_for(holiday: date, fact: Fact, country: str) -> bool:
    """Closing for a holiday by name is taken to hold on the day that it is observed, too."""
    named = (one for one in find_dates(fact.sentence, holiday, country) if one.kind == "holiday")
    return bool(CLOSED.search(_dated_text(fact))) and any(holiday in one.days for one in named)


def _is_period(text: str, day: date, country: str) -> bool:
    """Whether the day lies in a range, and is not just named."""
    near = [day + timedelta(step) for step in (-1, 0, 1)]
    named = dates_in(text, near[0], country)
    return not names_all_holidays(text, country) and any(
        covers(text, other, country) and other not in named for other in near
    )


def _is_before_reopening(day: date, sentence: str, country: str) -> bool:
    """As in "we close on December 24 and reopen on January 4"."""
    closing, *reopening = re.split(r"\bre-?open", sentence, maxsplit=1, flags=_I)
    starts = dates_in(closing, day - _LONGEST_BREAK, country) if reopening else []
    ends = dates_in(reopening[0], starts[0], country) if starts else []
    return bool(ends) and starts[0] <= day < ends[0]
