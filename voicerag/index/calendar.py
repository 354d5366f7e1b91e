"""When the organisation is open: the usual week, and the notices and holidays that override it."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from voicerag.documents.document import Document, Heading, Paragraph
from voicerag.index.facts import facts_of
from voicerag.index.index import Index
from voicerag.index.notices import Notice, notices_of
from voicerag.index.passages import passages_of
from voicerag.index.places import Places
from voicerag.index.speakable import closed
from voicerag.index.subjects import WAY_IN
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.text.dates import Dates
from voicerag.text.days import days_in
from voicerag.text.opening import CLOSED
from voicerag.text.opening_hours import Week, read_week
from voicerag.text.public_holidays import holiday_observed_on, is_public_holiday
from voicerag.text.sentences import split_sentences
from voicerag.text.times import find_clocks
from voicerag.text.words import content_stems

_CLAUSE_BREAK = re.compile(r"[;\n|]|(?<=[\d.m])(?:, | \()(?=closed\b)|\)\.?$", re.IGNORECASE)
_REOPENING = re.compile(r"\bre-?open(.*?)(?:\bclos|$)", re.IGNORECASE)
# To say where the clinic is does not ask about its street.
_ADDRESS = re.compile(r"\b(?:on|at|in) (?:\w+ ){1,3}(?:Street|Road|Avenue|Lane)\b")


class Calendar:
    """`week` is that of `[about] hours`, if it can be read. Its notices come before the pages'."""

    def __init__(self, settings: Settings, index: Index) -> None:
        self._index, self._country = index, index.places.country
        # The Main Street Clinic does not close when Main Street does.
        self._name = WAY_IN.sub("", settings.name)
        self.week, self._declared = _declared(settings.about.hours, settings.country)

    def notice_on(
        self, day: date, places: frozenset[str] = frozenset(), about: str = ""
    ) -> Notice | None:
        """What sets other hours for this date, at the sites asked about.

        The pool's notice counts only if the organisation's name, or `about`, names the pool.
        """
        holiday = holiday_observed_on(day, self._country)
        asked = content_stems(f"{_ADDRESS.sub('', about)} {self._name}")
        found = []
        for notice in (*self._declared, *self._index.notices):
            is_direct, sites = notice.holds_on(day), notice.fact.scope.places
            # Closing for a holiday by name holds on the day that it is observed, too.
            if not (is_direct or (holiday and notice.closes_for(holiday))):
                continue
            is_declared = notice in self._declared
            others = self._index.organisation.others_among(() if is_declared else notice.subjects)
            if (others and others.isdisjoint(asked)) or (places and sites and not places & sites):
                continue
            # A single day overrides a season, and a site's own notice a general one.
            is_season = notice.is_season(day) and not CLOSED.search(notice.fact.sentence)
            found.append(((not is_declared, is_season, not is_direct, sites != places), notice))
        return min(found, key=lambda ranked: ranked[0])[1] if found else None

    def is_open(self, now: datetime) -> bool | None:
        """None if neither the hours nor a notice tell."""
        if notice := self.notice_on(now.date()):
            # A notice is read out on the day that it reopens too, which is no closed day.
            reopening = _REOPENING.search(notice.fact.text)
            reopens = reopening and Dates.of(reopening[1], self._country).covers(now.date())
            is_all_day = not (reopens or find_clocks(notice.fact.text))
            return False if notice.is_closure and is_all_day else None
        if (hours := next(self.hours_from(now), None)) and hours[0] <= now:
            return True
        return False if self._is_usual(now.date()) else None

    def hours_from(
        self, now: datetime, places: frozenset[str] = frozenset()
    ) -> Iterator[tuple[datetime, datetime]]:
        """Each opening and closing that is not yet over, up to a day whose hours are in doubt."""
        for ahead in range(-1, 8):
            day = now.date() + timedelta(ahead)
            if self.week and self._is_usual(day, places):
                midnight = datetime.combine(day, time(), now.tzinfo)
                for span in self.week[day.weekday()]:
                    opens, closes = (midnight + timedelta(minutes=each) for each in span)
                    if now < closes:
                        yield opens, closes
            elif ahead >= 0:
                return

    def _is_usual(self, day: date, places: frozenset[str] = frozenset()) -> bool:
        is_ordinary = day.weekday() in (self.week or ()) and not is_public_holiday(
            day, self._country
        )
        return is_ordinary and not self.notice_on(day, places)


@lru_cache(maxsize=4)
def _declared(hours: str, country: str) -> tuple[Week | None, tuple[Notice, ...]]:
    """The usual week, if it is a plain one, and the clauses that are about dates."""
    clauses = [clause for part in _CLAUSE_BREAK.split(hours) for clause in split_sentences(part)]
    dated = [clause for clause in clauses if Dates.of(clause, country)]
    week = read_week("; ".join(clause for clause in clauses if clause not in dated))
    said = (Paragraph(closed(clause[0].upper() + clause[1:])) for clause in dated)
    passages = passages_of(Document(FILE_NAME, (Heading(1, "Opening hours"), *said)))
    notices = notices_of(facts_of(passages, Places((), country)), country)
    return None if week and any(_alters(week, clause) for clause in dated) else week, notices


def _alters(week: Week, dated: str) -> bool:
    """As "Sundays and bank holidays 10 to 4" does, which is more than a notice for some dates."""
    closes, has_times = bool(CLOSED.search(dated)), bool(find_clocks(dated))
    if not (closes or has_times):  # No notice would say it: "April to October".
        return True
    return any(week.get(day) or has_times for day in days_in(dated))
