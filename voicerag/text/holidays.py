"""Holidays and their eves, by the names that people give them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from holidays import PUBLIC, UNOFFICIAL

from voicerag.settings.country import without_region
from voicerag.text.patterns import FLAGS
from voicerag.text.public_holidays import REFERENCE_YEAR, listed_holidays, public_holidays

_LONGEST_FEAST = timedelta(days=7)


@dataclass(frozen=True)
class _Rule:
    """The day that lies `shift` days after a holiday in a country's list."""

    name: str
    country: str = "US"
    category: str = PUBLIC
    shift: int = 0
    is_observed: bool = False

    def span_in(self, year: int) -> tuple[date, date] | None:
        listed = [
            one
            for one in listed_holidays(self.country, year, self.category)
            if one.name == self.name
        ] or [one for one in public_holidays(self.country, year) if one.name == self.name]
        days = [one.day for one in listed if not one.is_observed]
        if not days:
            return None
        if self.is_observed:
            moved = (one.day for one in listed if one.is_observed)
            days = [day for day in moved if abs(day - days[0]) < _LONGEST_FEAST] or days
        last = max(day for day in days if day - days[0] < _LONGEST_FEAST)
        return days[0] + timedelta(self.shift), last + timedelta(self.shift)


_EASTER = _Rule("Easter Sunday", category=UNOFFICIAL)
# Days that documents name even where they are no public holiday.
_KNOWN_EVERYWHERE = {
    "New Year's Day": _Rule("New Year's Day"),
    "Good Friday": replace(_EASTER, shift=-2),
    "Easter Saturday": replace(_EASTER, shift=-1),
    "Easter Sunday": _EASTER,
    "Easter Monday": replace(_EASTER, shift=1),
    "Halloween": _Rule("Halloween", category=UNOFFICIAL),
    "Black Friday": _Rule("Thanksgiving Day", shift=1),
    "Christmas Day": _Rule("Christmas Day"),
    "Boxing Day": _Rule("Christmas Day", shift=1),
}
_ALSO_CALLED = {
    "New Year's Day": r"new year(?:['’]?s)?(?: day)?",
    "Easter Sunday": r"easter(?: day)?",
    "Christmas Day": r"(?:christmas|xmas)(?: day)?",
    "Thanksgiving Day": r"thanksgiving",
    "Martin Luther King Jr. Day": r"(?:martin luther king|mlk)(?:,? jr\.?)?(?:.s)? (?:birth)?day",
    "Washington's Birthday": r"president['’]?s?['’]? day",
    "Juneteenth National Independence Day": r"juneteenth",
    "Columbus Day": r"indigenous people['’]?s['’]? day",
    "May Day": r"(?:early may|may day) bank holiday",
    "Spring Bank Holiday": r"(?:late|end of) may bank holiday",
    "Summer Bank Holiday": r"august bank holiday",
    "Late Summer Bank Holiday": r"(?:august|summer) bank holiday",
    "King's Birthday": r"queen['’]?s birthday",
    "Chinese New Year": r"lunar new year",
}
_ALL_PUBLIC = re.compile(
    r"\b(?:federal|public|national|legal|bank|stat(?:e|utory)?|closed|and|on|or) holidays\b", FLAGS
)
_NATIONAL = re.compile(r"\b(?:federal|national)\b(?: \w+){0,2} holidays\b", FLAGS)
_REGIONAL = re.compile(r"\b(?:state|provincial|local)\b(?: \w+){0,2} holidays\b", FLAGS)


@dataclass(frozen=True)
class Holiday:
    rule: _Rule
    year: int | None
    start: int
    end: int

    def span_in(self, year: int) -> tuple[date, date] | None:
        """The first and last day meant. An eve may fall in the year before."""
        return self.rule.span_in(year)

    @property
    def key(self) -> date:
        """The same for one holiday, whatever name it goes by."""
        span = replace(self.rule, is_observed=False).span_in(REFERENCE_YEAR)
        return span[0] if span else date.min


def find_holidays(text: str, country: str) -> Iterator[Holiday]:
    pattern, rules = _names(country)
    for match in pattern.finditer(text):
        rule = next(rule for at, rule in enumerate(rules) if match[f"holiday{at}"])
        side = {"before": -1, "after": 1}.get((match["side"] or "").lower(), 0)
        shift = rule.shift + side - bool(match["eve"])
        rule = replace(rule, shift=shift, is_observed=bool(match["observed"]))
        year = int(match["year"]) if match["year"] else None
        yield Holiday(rule, year, *match.span())
        if match["next"] is not None:
            yield Holiday(replace(rule, shift=shift + 1), year, match.end(), match.end())


def holiday_lists(text: str, country: str) -> tuple[str, ...]:
    """Whose public holidays a text speaks of at large: "federal holidays" are not a state's."""
    if not _ALL_PUBLIC.search(text) or any(find_holidays(text, country)):
        return ()
    if not _NATIONAL.search(text):
        return (country,)
    return (without_region(country), *[country] * bool(_REGIONAL.search(text)))


@cache
def _names(country: str) -> tuple[re.Pattern[str], tuple[_Rule, ...]]:
    """A pattern with a numbered group for each holiday, and their rules in that order."""
    rules = dict(_KNOWN_EVERYWHERE)
    for place in (without_region(country), country):
        rules |= {
            one.name: _Rule(one.name, place) for one in public_holidays(place, REFERENCE_YEAR)
        }
    spellings = {_spellings(name): rules[name] for name in sorted(rules, key=len, reverse=True)}
    spellings |= {other: rules[name] for name, other in _ALSO_CALLED.items() if name in rules}
    names = "|".join(f"(?P<holiday{at}>{name})" for at, name in enumerate(spellings))
    pattern = (
        rf"\b(?:(?:day|friday|wednesday) (?P<side>before|after) )?(?:{names})(?P<eve> eve)?(?!\w)"
        r"(?P<observed> \(observed\))?(?:,? (?P<year>20\d\d)\b)?"
        r"(?P<next>(?=,? and the (?:day|friday) after\b(?! \w+(?:mas|ing|er)\b)))?"
    )
    return re.compile(pattern, FLAGS), tuple(spellings.values())


def _spellings(name: str) -> str:
    pattern = re.sub(r"'?s'?(?=\\ )", "['’]?s['’]?", re.escape(name))
    return pattern.replace("Saint", r"(?:Saint|St\.?)").replace("Labor", "Labou?r")
