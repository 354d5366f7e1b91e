"""Answering from `[about] hours`: for a day, for now, and with any closure in the documents."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby

from voicerag.answer.select.closures import closure_on
from voicerag.answer.select.question import Question
from voicerag.answer.select.scope import Scope
from voicerag.dialog import lines
from voicerag.documents.document import Document, Heading, Paragraph
from voicerag.index.index import Fact, Index, build_index
from voicerag.inference.interfaces import Embedder
from voicerag.settings import Settings
from voicerag.settings.load import FILE_NAME
from voicerag.tasks.lines import listed
from voicerag.text.dates import covers, find_dates, names_dates
from voicerag.text.days import DAY_NAMES, days_in
from voicerag.text.opening import CLOSED
from voicerag.text.opening_hours import DAY_MINUTES, Span, Week, read_week, say_time
from voicerag.text.public_holidays import is_public_holiday
from voicerag.text.sentences import split_sentences
from voicerag.text.times import find_clocks
from voicerag.turn import Citation

_CLAUSE_BREAK = re.compile(r"[;\n|]|(?<=[\d.m])(?:, | \()(?=closed\b)|\)\.?$", re.IGNORECASE)
_NOW = re.compile(
    r"\b(?:now|at the moment|currently|yet|already|still open\W*$|open again|next open)\b"
    r"|^(?:are|is)\b(?!.* (?:ever|always|often|usually) ).* (?:open|closed|shut)\W*$",
    re.IGNORECASE,
)
_COMING_DAYS = re.compile(
    r"\b(?P<which>this(?: coming)?|the|next) week(?P<end>end)?\b", re.IGNORECASE
)
_OWN_BUILDING = "The building is open."
_MAY_DIFFER = "That is a public holiday, so our hours may differ."

Said = tuple[str, tuple[Citation, ...]]


def is_open(settings: Settings, now: datetime, documents: Index | None = None) -> bool | None:
    """By `[about] hours` and any notice, there or in `documents`. None if they do not tell."""
    week, dated = _read(settings)
    today, country = now.date(), settings.country
    notices = [clause for clause in dated if covers(clause, today, country)]
    if documents:
        anywhere = Scope.of_text("", documents.places)
        notice = closure_on(today, anywhere, documents, _OWN_BUILDING, settings.name)
        notices += [notice.text] if notice else []
    if notices:
        is_shut = all(CLOSED.search(each) and not find_clocks(each) for each in notices)
        return False if is_shut else None
    if not week or is_public_holiday(today, country):
        return None
    minute, yesterday = now.hour * 60 + now.minute, (today - timedelta(1)).weekday()
    if any(minute + DAY_MINUTES < closes for _, closes in week.get(yesterday, ())):
        return True
    spans = week.get(today.weekday())
    return None if spans is None else any(opens <= minute < closes for opens, closes in spans)


def _read(settings: Settings) -> tuple[Week | None, list[str]]:
    """The usual week, if it is a plain one, and the clauses that are about dates."""
    parts = _CLAUSE_BREAK.split(settings.about.hours)
    clauses = [clause for part in parts for clause in split_sentences(part)]
    dated = [clause for clause in clauses if names_dates(clause, settings.country)]
    week = read_week("; ".join(clause for clause in clauses if clause not in dated))
    return None if week and any(_alters(week, clause) for clause in dated) else week, dated


class Hours:
    """Hours that cannot be read as a plain week, or leave the day out, are said as written."""

    def __init__(self, settings: Settings, embedder: Embedder, now: Callable[[], datetime]) -> None:
        text, self._country, self._now = settings.about.hours, settings.country, now
        self._week, dated = _read(settings)
        self._name, self._as_written = settings.name, lines.detail("hours", text)
        notices = [Paragraph(lines.sentence(clause)) for clause in dated]
        own = Document(FILE_NAME, (Heading(1, "Opening hours"), *notices))
        self._own_notices = build_index([own], embedder, None, self._country)

    def answer(self, asked: str, question: Question, documents: Index) -> Said | None:
        """None for a holiday that no notice covers: the usual hours say nothing about it."""

        def notice_on(day: date) -> Fact | None:
            about = f"{question.text} {_OWN_BUILDING}"
            own = closure_on(day, question.scope, self._own_notices)
            return own or closure_on(day, question.scope, documents, about, self._name)

        now, day, days = self._now(), question.day, question.scope.days
        is_now = bool(_NOW.search(asked)) and (day == now.date() or not (day or days))
        day = now.date() if is_now else day
        if day and (notice := notice_on(day)):
            return lines.sentence(notice.text), _cited(notice)
        if question.scope.holidays:
            return None
        if day and is_public_holiday(day, self._country):
            return f"{_MAY_DIFFER} Usually: {self._on([day.weekday()])}", ()
        if is_now and self._week:
            return self._at(now, notice_on), ()
        named = (
            one for one in find_dates(asked, now.date(), self._country) if one.kind != "weekday"
        )
        dates = {*question.possible_days, *(each for one in named for each in one.days)}
        dates.update(_coming_days(asked, now.date()))
        said, citations, noticed = [], tuple[Citation, ...](), set[str]()
        for each in sorted(each for each in dates if each >= now.date()):
            if notice := notice_on(each):
                if notice.text not in noticed:
                    said.append(lines.for_day(each, notice.text))
                    citations += _cited(notice)
                noticed.add(notice.text)
            elif is_public_holiday(each, self._country):
                said.append(lines.for_day(each, _MAY_DIFFER))
        usual = self._on(sorted(days))
        return lines.otherwise(" ".join(said), usual) if said else usual, citations

    def _on(self, days: Sequence[int]) -> str:
        week, said = self._week or {}, []
        for spans, alike in groupby(days if week.keys() >= {*days} else (), key=week.__getitem__):
            names = listed([DAY_NAMES[day] for day in alike], "and")
            state = f"open {_ranges(spans)}" if spans else "closed"
            said.append(lines.sentence(f"On {names} we are {state}"))
        return " ".join(said) or self._as_written

    def _at(self, now: datetime, notice_on: Callable[[date], Fact | None]) -> str:
        week, minute = self._week or {}, now.hour * 60 + now.minute
        for ahead in range(-1, len(DAY_NAMES) + 1):
            day, start = now.date() + timedelta(ahead), ahead * DAY_MINUTES
            if ahead > 0 and (notice_on(day) or is_public_holiday(day, self._country)):
                break  # The usual hours would be a guess at when we open next.
            if ahead >= 0 and day.weekday() not in week:
                return f"We are closed now. {self._as_written}" if ahead else self._as_written
            for opens, closes in week.get(day.weekday(), ()):
                if start + opens <= minute < start + closes and not notice_on(day):
                    return lines.sentence(f"We are open now, until {say_time(closes)}")
                if minute < start + opens:
                    when = {0: "today", 1: "tomorrow"}.get(ahead, f"on {DAY_NAMES[day.weekday()]}")
                    return lines.sentence(f"We are closed now. We open {when} at {say_time(opens)}")
        return "We are closed now."


def _coming_days(asked: str, today: date) -> list[date]:
    """Those of "this weekend" or "next week". "Next weekend" may be either of two."""
    if not (named := _COMING_DAYS.search(asked)) or named[0].lower() == "the week":
        return []
    monday, is_next = today - timedelta(today.weekday()), named["which"].lower() == "next"
    if named["end"]:
        return [monday + timedelta(day) for day in ((5, 6, 12, 13) if is_next else (5, 6))]
    return [] if days_in(asked) else [monday + timedelta(7 * is_next + day) for day in range(7)]


def _alters(week: Week, dated: str) -> bool:
    """As "Sundays and bank holidays 10 to 4" does, which is more than a notice for some dates."""
    closes, has_times = bool(CLOSED.search(dated)), bool(find_clocks(dated))
    if not (closes or has_times):  # No notice would say it: "April to October".
        return True
    return any(week.get(day) or has_times for day in days_in(dated))


def _ranges(spans: Iterable[Span]) -> str:
    return listed([f"from {say_time(start)} to {say_time(end)}" for start, end in spans], "and")


def _cited(notice: Fact) -> tuple[Citation, ...]:
    source = notice.passage.source
    return () if source == FILE_NAME else (Citation(source, notice.text),)
