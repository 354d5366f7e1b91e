"""When each section was written, and for which days it holds."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from voicerag.documents.document import Document
from voicerag.index.passages import Passage
from voicerag.index.speakable import Sentence
from voicerag.text.patterns import FLAGS
from voicerag.text.written_dates import MONTH, MONTH_NAMES, find_written_dates, puts_day_first

# "Fees 2024" and "2024-25 term dates", but not "since 2005", "Equality Act 2010" or an address.
YEARS = re.compile(
    r"(?<!since )(?<!est\. )(?<!established )(?<!founded )(?<!act )(?<!suite )(?<!of )(?<![$£€:#])"
    r"\b(20[0-4]\d)(?: ?[-–/] ?(?:20)?(\d\d)\b(?!-\d))?\b(?! \w+ (?:st|street|ave|avenue|road)\b)",
    FLAGS,
)
NOW = re.compile(r"\b(?:next|upcoming|coming up|still|now|currently|this year)\b", FLAGS)
_VALIDITY = re.compile(
    r"(?:(?:\w+ ){0,3}(?:fees|prices|rates|charges|hours|times|offer|schedule|menu)"
    r"(?: \w+){0,3} )?(?:valid|effective|appl(?:y|ies|icable)|in effect|expires?|as of)\b",
    FLAGS,
)
_STARTING = re.compile(
    r"\b(?:since|from|after|as of|effective(?: date)?|starting|beginning|updated|revised)(?: on)?:?"
    r"(?: the)?(?: \w+day,?)? $",
    FLAGS,
)
_PAST_TENSE = re.compile(
    r"\b(?:was|were|had|did|took|began|became|sold|won|[Ss]ince)\b"
    r"|(?<! is)(?<! be)(?<! are)(?<!:) (?!closed|need)[a-z]+ed\b"
)
_MAY_BE_DATED = re.compile(rf"\b{MONTH}|\d[/-]\d", FLAGS)
_SCHOOL_YEAR_ENDS = (8, 31)


@dataclass(frozen=True)
class Dating:
    """It holds from `starts` to `ends`, or until a later edition does, on `replaced`.

    `when` is its date as said. `written` is kept only if the site does not show it as current.
    `last_days` gives, by position, the last day that a sentence announces.
    """

    when: str = ""
    written: date | None = None
    starts: date | None = None
    ends: date | None = None
    replaced: date | None = None
    is_post: bool = False
    is_off_menu: bool = False
    last_days: Mapping[int, date] = field(default_factory=dict)

    def days_old(self, today: date) -> int:
        since = self.ends or self.written
        return max((today - since).days, 0) if since else 0


def datings_of(document: Document, passages: Sequence[Passage], country: str) -> list[Dating]:
    """One for each of the document's passages."""
    written, day_first = document.date, puts_day_first(country)
    page = Dating(_month_of(written) if written else "", written)
    page = replace(page, is_post=document.is_post, is_off_menu=document.is_off_menu)
    is_dated_post, is_stated = written and document.is_post, False
    if not is_dated_post:
        page = _under(document.id.rpartition("/")[2].replace("_", " "), page)
    datings = []
    for _, group in groupby(passages, key=lambda passage: id(passage.section)):
        alike = list(group)
        section, headings, count, own = alike[0].section, alike[0].headings, len(alike), page
        # What the page states outweighs its title's year, and a post's date any heading's.
        for heading in () if is_dated_post else headings[is_stated:]:
            own = _under(heading, own)
        if stated := _stated_validity(section, own, day_first):
            own = stated
            # What a page says of itself under its title holds for all of it.
            if len(headings) == 1:
                page, is_stated = stated, True
        datings += [replace(own, last_days=dict(_last_days(section, own, day_first)))] * count
    return datings


def with_editions(passages: Sequence[Passage], datings: Sequence[Dating]) -> tuple[Dating, ...]:
    """Of sections whose headings differ only in their years, each replaces the one before."""
    editions: dict[tuple[str, ...], set[date]] = {}
    dated = [
        (row, _without_years(passages[row].headings), start)
        for row, each in enumerate(datings)
        if (start := each.starts) and not each.is_post
    ]
    for _, name, start in dated:
        editions.setdefault(name, set()).add(start)
    found = list(datings)
    for row, name, start in dated:
        if later := [each for each in editions[name] if each > start]:
            found[row] = replace(found[row], replaced=min(later))
    return tuple(found)


def copies(passages: Sequence[Passage], datings: Sequence[Dating]) -> list[int]:
    """The rows that repeat a better one: a standing page's before a post's, and then the newer."""
    seen: set[tuple[str, ...]] = set()
    found = []
    for row in sorted(range(len(passages)), key=lambda row: _staleness(datings[row])):
        text, headings = passages[row].text.lower(), passages[row].headings
        # Two branches may well have the same hours, so a standing page's headings must match too.
        if ((text,) if datings[row].is_post else (text, *headings)) in seen:
            found.append(row)
        seen |= {(text,), (text, *headings)}
    return found


def _staleness(dating: Dating) -> tuple[bool, int]:
    return dating.is_post, dating.days_old(date.max)


def _without_years(headings: Sequence[str]) -> tuple[str, ...]:
    """Down to the heading that has the year."""
    last = max((at for at, each in enumerate(headings) if YEARS.search(each)), default=0)
    return tuple(
        " ".join(re.findall(r"\w+", YEARS.sub("", each).lower())) for each in headings[: last + 1]
    )


def _under(heading: str, dating: Dating) -> Dating:
    if not (found := [*YEARS.finditer(heading)]):
        return dating
    first, last = int(found[0][1]), found[-1]
    if last[2] and (until := 2000 + int(last[2])) > int(last[1]):
        ends = date(until, *_SCHOOL_YEAR_ENDS)
    else:
        ends = date(int(last[1]), 12, 31)
    if _STARTING.search(heading[: last.start()]) or _VALIDITY.match(heading):
        return replace(dating, when=str(first), written=None, starts=None, ends=None)
    when = str(first) if first == ends.year else f"{first} to {ends.year}"
    return replace(dating, when=when, starts=date(first, 1, 1), ends=ends)


def _stated_validity(section: Sequence[Sentence], dating: Dating, day_first: bool) -> Dating | None:
    """From "These fees apply from January 1 to December 31, 2024", or "Valid until May 2025"."""
    for text in (each.text for each in section if _VALIDITY.match(each.text)):
        found = find_written_dates(text, day_first=day_first)
        if not (found and (year := found[-1].year) and (last := found[-1].span_in(year))):
            continue
        if len(found) == 1 and _STARTING.search(text[: found[0].start]):
            return replace(dating, when=_month_of(last[0]), starts=last[0], ends=None)
        first = found[0].span_in(found[0].year or year) if len(found) > 1 else None
        starts = first[0] if first else dating.starts
        return replace(dating, when=_month_of(last[1]), starts=starts, ends=last[1])
    return None


def _last_days(
    section: Sequence[Sentence], dating: Dating, day_first: bool
) -> Iterator[tuple[int, date]]:
    """A sentence that says "now" or "next" lasts no longer than the dates in its paragraph."""
    for _, block in groupby(enumerate(section), key=lambda each: each[1].block):
        texts = dict(block)
        days = {at: _last_day(each.text, dating, day_first) for at, each in texts.items()}
        latest = max(filter(None, days.values()), default=None)
        for position, sentence in texts.items():
            leans = sentence.role == "prose" and NOW.search(sentence.text)
            if day := days[position] or (latest if leans else None):
                yield position, day


def _last_day(text: str, dating: Dating, day_first: bool) -> date | None:
    """None for history, for the day that something starts, and for a date whose year is unknown."""
    if not _MAY_BE_DATED.search(text) or _PAST_TENSE.search(text):
        return None
    found = find_written_dates(text, day_first=day_first)
    if not found or _STARTING.search(text[: found[-1].start]):
        return None
    # A date without a year is the first such after the post, or in its heading's year.
    after = dating.written if dating.is_post else dating.ends and dating.starts
    days = []
    for each in found:
        year = each.year or found[-1].year
        if not year and after:
            is_school_year = dating.ends and dating.ends.year > after.year
            first_month = _SCHOOL_YEAR_ENDS[0] if is_school_year else after.month
            year = after.year + (each.month < first_month)
        if not (year and (span := each.span_in(year))):
            return None
        days.append(span[1])
    return max(days)


def _month_of(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1]} {day.year}"
