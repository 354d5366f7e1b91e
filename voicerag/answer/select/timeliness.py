"""Whether a passage is true today, and what a caller is told if it may not be."""

import re
from dataclasses import dataclass
from datetime import date

from voicerag.answer.select.question import Question
from voicerag.index.dating import NOW, YEARS
from voicerag.index.search import Hit
from voicerag.text.written_dates import MONTH_NAMES

_LOOKS_BACK = re.compile(r"\b(?:last|previous|past|did)\b|^(?:when|what|who) (?:was|were)\b", re.I)
# How many days a post stays news, and how long a page that no menu shows is taken on trust.
_NEWS_DAYS, _TRUSTED_DAYS = 30, 3 * 365


@dataclass(frozen=True)
class Caveat:
    """Said before the evidence, or in its place if `withholds`."""

    words: str
    withholds: bool = False


def out_of_date(question: Question, hit: Hit) -> dict[int, str]:
    """The positions that something later has replaced, each with the reason."""
    dating, today, section = hit.dating, question.today, hit.passage.section
    if _names_past_year(question):
        return {}
    if dating.replaced and dating.replaced <= today:
        return dict.fromkeys(range(len(section)), "a later edition replaces it")
    if _LOOKS_BACK.search(question.text):
        return {}
    days = dating.last_days
    going_on = {section[position].block for position, day in days.items() if day >= today}
    return {
        position: "a past date"
        for position, day in days.items()
        if day < today and section[position].is_entry and section[position].block in going_on
    }


def is_current(question: Question, hit: Hit) -> bool:
    dating, today = hit.dating, question.today
    if _names_past_year(question):
        return True
    allowed = 0 if dating.ends else _NEWS_DAYS if dating.is_post else _TRUSTED_DAYS
    return dating.days_old(today) <= allowed and not (dating.is_post and not dating.when)


def caveat_for(question: Question, hit: Hit, reply: str) -> Caveat | None:
    dating, today, section = hit.dating, question.today, hit.passage.section
    said = [day for at, day in dating.last_days.items() if section[at].text.rstrip(".") in reply]
    looks_back = _names_past_year(question) or _LOOKS_BACK.search(question.text)
    if said and (last := max(said)) < today and not looks_back:
        if NOW.search(f"{question.text} {reply}"):
            return Caveat(f"The last date that I have is {_said(last)}, which has passed.", True)
        if is_current(question, hit):
            return Caveat("This date has passed:")
    if not is_current(question, hit):
        return Caveat(f"This is from {dating.when or 'a news post'}, so it may have changed:")
    if dating.starts and dating.starts > today and dating.when not in reply:
        return Caveat(f"This is for {dating.when}{'' if dating.ends else ' onwards'}:")
    return None


def _names_past_year(question: Question) -> bool:
    return any(int(found[1]) < question.today.year for found in YEARS.finditer(question.text))


def _said(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1]} {day.day}, {day.year}"
