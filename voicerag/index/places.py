"""The organisation's sites, as its documents name them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from voicerag.index.passages import Passage
from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.days import days_in
from voicerag.text.holidays import find_holidays
from voicerag.text.patterns import any_of
from voicerag.text.words import FUNCTION_WORDS
from voicerag.text.written_dates import MONTH

SITE = (
    "branch|office|clinic|library|campus|location|store|shop|cent(?:er|re)|site|surgery|practice"
    "|hospital|depot|studio|showroom|pharmacy|gym"
)
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"
_NAMED_SITE = re.compile(rf"\b(?:(?:The|Our|At|In) )?({_NAME}) (?i:{SITE})\b")
# A "Flu Clinic" or a "Billing Office" need not be a place of its own, but a branch is.
_SURELY_A_SITE = re.compile(rf"\b(?:(?:The|Our|At|In) )?({_NAME}) (?i:branch|campus)\b")
_TIME_OF_YEAR = re.compile(rf"{MONTH}|spring|summer|fall|autumn|winter", re.IGNORECASE)
_AT_NAME = re.compile(rf"\b(?:[Aa]t|[Ii]n) (?:the |our )?({_NAME})")
_HOURS_OR_ADDRESS = re.compile(r"\d ?[ap]\.?m\b|\d:\d\d|\bat \d+ [A-Z]")
_MOST_SITES = 12


@dataclass(frozen=True)
class Places:
    """`country` is where they are, and so whose dates and holidays the documents mean."""

    names: tuple[str, ...] = ()
    country: str = DEFAULT_COUNTRY

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        names = any_of(self.names) if self.names else "(?!)"
        return re.compile(rf"\b({names})\b(?: (?:{SITE})\b)?", re.IGNORECASE)

    def named_in(self, text: str) -> frozenset[str]:
        found = {name.lower() for name in self.pattern.findall(text)} if self.names else ()
        return frozenset(name for name in self.names if name.lower() in found)


@dataclass(frozen=True)
class PlaceClues:
    """How often one document uses each word or name in these ways."""

    called_site: Counter[str]
    used_as_place: Counter[str]
    lower_case: Counter[str]


def place_clues(passages: Iterable[Passage]) -> PlaceClues:
    called_site: Counter[str] = Counter()
    used_as_place: Counter[str] = Counter()
    lower_case: Counter[str] = Counter()
    for passage in passages:
        text, heading = passage.text, passage.headings[-1]
        if _HOURS_OR_ADDRESS.search(text):
            called_site.update(_NAMED_SITE.findall(text))
            for name in _SURELY_A_SITE.findall(". ".join((*passage.headings, text))):
                called_site[name] += 1
                used_as_place[name] += 1
        lower_case.update(re.findall(r"\b[a-z]+\b", text))
        for name in _AT_NAME.findall(text):
            used_as_place.update({name, re.sub(rf" (?i:{SITE})$", "", name)})
        if len(passage.headings) > 1 and _HOURS_OR_ADDRESS.search(text):
            headed = _NAMED_SITE.fullmatch(heading)
            called_site[headed[1] if headed else heading] += 1
            used_as_place[headed[1] if headed else ""] += 1
    return PlaceClues(called_site, used_as_place, lower_case)


def find_places(documents: Iterable[PlaceClues], country: str = DEFAULT_COUNTRY) -> Places:
    """A site is a name that goes with a word like "branch", or heads opening hours, and that
    the text uses as a place. One site alone needs no telling apart."""
    called_site, used_as_place, lower_case = Counter[str](), Counter[str](), Counter[str]()
    for clues in documents:
        called_site.update(clues.called_site)
        used_as_place.update(clues.used_as_place)
        lower_case.update(clues.lower_case)
    names = tuple(
        name
        for name in called_site
        if used_as_place[name]
        and _could_be_a_place(name, country)
        and lower_case[name.lower()] < used_as_place[name] + called_site[name]
    )
    return Places(names if 2 <= len(names) <= _MOST_SITES else (), country)


def _could_be_a_place(name: str, country: str) -> bool:
    is_a_time = days_in(name) or any(find_holidays(name, country)) or _TIME_OF_YEAR.fullmatch(name)
    return not is_a_time and name.lower() not in FUNCTION_WORDS | {"every"}
