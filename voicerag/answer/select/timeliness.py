"""Whether a passage is true today, and what a caller is told if it may not be."""

import re
from dataclasses import dataclass
from datetime import date

from voicerag.answer.select.question import Question
from voicerag.index.dating import NOW, YEARS
from voicerag.index.search import Hit
from voicerag.text.written_dates import MONTH_NAMES

_LOOKS_BACK = re.compile(r"\b(?:previous|did)\b|^(?:when|what|who) (?:was|were)\b", re.I)


@dataclass(frozen=True)
class Caveat:
    """Said before the evidence, or in its place if `withholds`."""

    words: str
    withholds: bool = False


def out_of_date(question: Question, hit: Hit) -> dict[int, str]:
    """The positions that something later has replaced, each with the reason."""
    dating, today, section = hit.dating, question.today, hit.passage.section
    if dating.replaced and dating.replaced <= today and _year_asked(question) >= today.year:
        return dict.fromkeys(range(len(section)), "a later edition replaces it")
    past = _past(question, hit)
    going_on = {section[at].block for at in dating.last_days.keys() - past.keys()}
    wants_next = going_on and NOW.search(question.text)
    gone = (
        at for at in past if wants_next or (section[at].is_entry and section[at].block in going_on)
    )
    return dict.fromkeys(gone, "a past date")


def is_current(question: Question, hit: Hit) -> bool:
    """Whether it is for the time asked about. Next year's prices are not, unless asked for."""
    dating, today, year = hit.dating, question.today, _year_asked(question)
    if year != today.year and dating.starts:
        return dating.starts.year <= year <= (dating.ends or dating.replaced or date.max).year
    is_priced = not dating.ends or any("money" in each.kinds for each in hit.passage.section)
    is_early = is_priced and (dating.starts or today) > today
    is_over = _past(question, hit).keys() >= {*hit.passage.span}
    return year < today.year or not (dating.is_old(today) or is_early or is_over)


def caveat_for(question: Question, hit: Hit, reply: str) -> Caveat | None:
    dating, today, section = hit.dating, question.today, hit.passage.section
    said = [at for at in dating.last_days if section[at].text.rstrip(".") in reply]
    is_old = dating.is_old(today) and _year_asked(question) >= today.year
    if said and (past := _past(question, hit)).keys() >= {*said}:
        if NOW.search(f"{question.text} {reply}"):
            last = max(past[at] for at in said)
            day = f"{MONTH_NAMES[last.month - 1]} {last.day}, {last.year}"
            return Caveat(f"The last date that I have is {day}, which has passed.", True)
        if not is_old:
            return Caveat("This date has passed:")
    if is_old:
        return Caveat(f"This is from {dating.when or 'a news post'}, so it may have changed:")
    if dating.starts and dating.starts > today and str(dating.starts.year) not in reply:
        return Caveat(f"This is for {dating.when}{'' if dating.ends else ' onwards'}:")
    return None


def _past(question: Question, hit: Hit) -> dict[int, date]:
    """The announced days that are over, by position, unless the caller asks about the past."""
    today = question.today
    if _year_asked(question) < today.year or _LOOKS_BACK.search(question.text):
        return {}
    return {at: day for at, day in hit.dating.announced(today).items() if day < today}


def _year_asked(question: Question) -> int:
    named = (int(found[1]) for found in YEARS.finditer(question.text))
    shift = ("next year" in question.text) - ("last year" in question.text)
    return min(named, default=question.today.year + shift)
