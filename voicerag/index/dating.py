"""When each section was written, and for which days it holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from voicerag.documents.document import Document
from voicerag.documents.provenance import byline_in
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
from voicerag.text.days import days_in
from voicerag.text.patterns import FLAGS
from voicerag.text.written_dates import MONTH, MONTH_NAMES, find_written_dates, puts_day_first

# "Fees 2024" and "2024-25 term dates", but not "since 2005", "Equality Act 2010" or an address.
YEARS = re.compile(
    r"(?<!since )(?<!est\. )(?<!established )(?<!founded )(?<!act )(?<!suite )(?<!room )(?<!of )"
    r"(?<![$£€:#])\b(20[0-4]\d)(?: ?[-–/] ?(?:20)?(\d\d)\b(?!-\d))?\b"
    r"(?! \w+ (?:st|street|ave|avenue|road)\b)",
    FLAGS,
)
NOW = re.compile(r"\b(?:next|upcoming|coming up|still|now|currently|this year)\b", FLAGS)
PRICES, _OFFER = r"(?:fee|price|pricing|rate|charge|tariff|cost)s?", r"offer|deal|promotion|coupon"
_VALIDITY = re.compile(
    rf"(?:\w+ ){{0,3}}(?:{PRICES}|hours|times|schedule|menu|(?P<offer>{_OFFER}))(?: \w+){{0,3}} "
    r"(?:valid|effective|appl(?:y|ies|icable)|in effect|expires?|as of|(?(offer)ends|applied))\b"
    r"|(?:valid|effective|expires|as of)\b",
    FLAGS,
)
_STARTING = re.compile(
    r"\b(?:since|from|after|as of|effective(?: date)?|starting|beginning|updated|revised)(?: on)?:?"
    r"(?: the)?(?: \w+day,?)? $",
    FLAGS,
)
_PAST_TENSE = re.compile(
    r"\b(?:was|were|had|did|took|began|became|sold|won|[Ss]ince)\b"
    r"|(?<! is| be|our|the)(?<! are)(?<! a)(?<!:) (?!closed|need)[a-z]+ed\b"
)
_HISTORY = re.compile(
    r"\b(?:history|timeline|our story|milestones|awards?|winners?)\b|^\d{4}:", FLAGS
)
_NEWS = re.compile(r"\b(?:news|blog|updates|announcements|archives?)\b(?!.*events)", FLAGS)
_MAY_BE_DATED = re.compile(rf"\b{MONTH}|\d[/-]\d", FLAGS)
# For a year such as 2030-31. The two overlap, since organisations differ.
_SPLIT_YEAR_STARTS, _SPLIT_YEAR_ENDS = (7, 1), (8, 31)
# How long a post stays news, a page that no menu shows is trusted, and events are announced ahead.
_NEWS_DAYS, _TRUSTED_DAYS, _FURTHEST_AHEAD_DAYS = 30, 3 * 365, 450
_LONGEST_ENTRY_WORDS = 14


@dataclass(frozen=True)
class Dating:
    """It holds from `starts` to `ends`, or until a later edition does, on `replaced`.

    `when` is its date as said. `written` is kept only if the site does not show it as current.
    `last_days` gives, by position, the last day that a sentence announces, in each possible year.
    """

    when: str = ""
    written: date | None = None
    starts: date | None = None
    ends: date | None = None
    replaced: date | None = None
    is_post: bool = False
    is_off_menu: bool = False
    last_days: Mapping[int, Sequence[date]] = field(default_factory=dict)

    def days_old(self, today: date) -> int:
        since = self.ends or self.written
        return max((today - since).days, 0) if since else 0

    def is_old(self, today: date) -> bool:
        allowed = 0 if self.ends else _NEWS_DAYS if self.is_post else _TRUSTED_DAYS
        return self.days_old(today) > allowed or (self.is_post and not self.when)

    def announced(self, today: date) -> dict[int, date]:
        """Of the years that "Saturday 10 May" may be in, the last that is not far ahead."""
        return {
            at: max((d for d in days if (d - today).days < _FURTHEST_AHEAD_DAYS), default=days[0])
            for at, days in self.last_days.items()
        }


def datings_of(document: Document, passages: Sequence[Passage], country: str) -> list[Dating]:
    """One for each of the document's passages."""
    written, day_first = document.date, puts_day_first(country)
    page = Dating(_month_of(written) if written else "", written)
    page = replace(page, is_post=document.is_post, is_off_menu=document.is_off_menu)
    if not (is_dated_post := written and document.is_post):
        page = _under(spaced(document.id.rpartition("/")[2]), page, day_first)
    datings, is_stated = [], False
    for _, group in groupby(passages, key=lambda passage: id(passage.section)):
        alike = list(group)
        section, headings, own = alike[0].section, alike[0].headings, page
        is_history = any(map(_HISTORY.search, headings))
        # What the page states outweighs its title's year, and a post's date any heading's.
        for heading in () if is_dated_post or is_history else headings[is_stated:]:
            own = _under(heading, own, day_first)
        # Each entry of a list of posts or events has its date in its heading, or just under it.
        tops = (headings[-1], section[0].text) if headings[1:] and not is_history else ()
        dated = {text: found for text in tops if (found := byline_in(text, day_first))}
        for day, is_signed in dated.values():
            if is_signed or page.is_post or _NEWS.search(" ".join(headings[:-1])):
                own, tops = Dating(_month_of(day), day, is_post=True), ()
        for sentence in section:
            if (cue := _VALIDITY.match(sentence.text)) and (
                stated := _stated(sentence.text, own, day_first)
            ):
                own = stated
                # What a page says of itself under its title holds for all of it.
                if len(headings) == 1 and not cue["offer"]:
                    page, is_stated = stated, True
                break
        entry = " ".join(text for text in tops if text in (*dated, headings[-1]))
        days = {} if is_history else dict(_last_days(entry, section, own, day_first))
        datings += [replace(own, last_days=days)] * len(alike)
    return datings


def _under(heading: str, dating: Dating, day_first: bool) -> Dating:
    if not (found := [*YEARS.finditer(heading)]):
        return dating
    stated = _stated(heading, dating, day_first)
    if _STARTING.search(heading[: found[-1].start()]) or _VALIDITY.match(heading):
        return stated or replace(dating, when=found[0][1], written=None, starts=None, ends=None)
    if stated and (not stated.ends or len(found) > 1):
        return stated
    first, last = int(found[0][1]), found[-1]
    starts, ends = date(first, 1, 1), date(int(last[1]), 12, 31)
    if last[2] and (until := 2000 + int(last[2])) > int(last[1]):
        starts, ends = date(first, *_SPLIT_YEAR_STARTS), date(until, *_SPLIT_YEAR_ENDS)
    elif ends.year == first + 1:
        starts = date(first, *_SPLIT_YEAR_STARTS)
    when = str(first) if first == ends.year else f"{first} to {ends.year}"
    return replace(dating, when=when, starts=starts, ends=ends)


def _stated(text: str, dating: Dating, day_first: bool) -> Dating | None:
    """From "These fees apply from January 1 to December 31, 2024", or "Valid until May 2025"."""
    found = find_written_dates(text, day_first=day_first)
    if not (found and (year := found[-1].year) and (last := found[-1].span_in(year))):
        return None
    if len(found) == 1 and _STARTING.search(text[: found[0].start]):
        return replace(dating, when=_month_of(last[0]), starts=last[0], ends=None)
    first = found[0].span_in(found[0].year or year) if len(found) > 1 else None
    starts = first[0] if first else dating.starts
    return replace(dating, when=_month_of(last[1]), starts=starts, ends=last[1])


def _last_days(
    entry: str, section: Sequence[Sentence], dating: Dating, day_first: bool
) -> Iterator[tuple[int, list[date]]]:
    """A sentence lasts as long as its `entry`, or its paragraph if it says "now" or "next"."""
    # A season, or a long heading that only mentions a date, is no event.
    months = {each.day and each.month for each in find_written_dates(entry, day_first=day_first)}
    is_event = len(months) == 1 and all(months) and len(entry.split()) <= _LONGEST_ENTRY_WORDS
    of_entry = _last_day(entry, dating, day_first) if is_event else []
    for _, block in groupby(enumerate(section), key=lambda each: each[1].block):
        texts = dict(block)
        days = {at: _last_day(each.text, dating, day_first) for at, each in texts.items()}
        for position, sentence in texts.items():
            leans = sentence.role == "prose" and NOW.search(sentence.text)
            if day := days[position] or (leans and max(days.values())) or of_entry:
                yield position, day


def _last_day(text: str, dating: Dating, day_first: bool) -> list[date]:
    """Empty for history, for the day that something starts, and if nothing tells the year."""
    if not _MAY_BE_DATED.search(text) or _PAST_TENSE.search(text):
        return []
    found = find_written_dates(text, day_first=day_first)
    if not found or _STARTING.search(text[: found[-1].start]):
        return []
    last, after = found[-1], dating.written if dating.is_post else dating.ends and dating.starts
    # A date without a year is the first such after the post, or in its heading's year.
    if year := last.year or (after and after.year + (last.month < after.month)):
        spans = (each.span_in(each.year or year) for each in found if each.year or each is last)
        return sorted(span[1] for span in spans if span)[-1:]
    weekday = re.search(r"\b([a-z]+)\W+(?:the )?$", text[: last.start], FLAGS)
    named = days_in(weekday[1]) if weekday and last.day else frozenset()
    spans = (last.span_in(each) for each in range(2000, 2050))
    return [span[0] for span in spans if span and {span[0].weekday()} == named]


def spaced(file: str) -> str:
    return re.sub(r"_|(?<=[A-Za-z])(?=20\d\d\b)", " ", file)


def _month_of(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1]} {day.year}"
