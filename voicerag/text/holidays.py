"""United States holidays, their eves, and Easter."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta, weekday

from voicerag.text.patterns import FLAGS

Rule = Callable[[int], date]


def _on(month: int, day: int, first: weekday | None = None) -> Rule:
    """That date, or the `first` such weekday from it on."""
    return lambda year: date(year, month, day) + relativedelta(weekday=first)


def _shifted(rule: Rule, days: int) -> Rule:
    return lambda year: rule(year) + timedelta(days)


_THANKSGIVING = _on(11, 22, TH)
_FEDERAL: dict[str, Rule] = {
    r"new year(?:['’]?s)?(?: day)?": _on(1, 1),
    r"(?:martin luther king|mlk)(?:,? jr\.?)?(?:['’]s)? (?:day|birthday)": _on(1, 15, MO),
    r"president['’]?s?['’]? day|washington['’]?s birthday": _on(2, 15, MO),
    r"memorial day": _on(5, 25, MO),
    r"juneteenth": _on(6, 19),
    r"independence day": _on(7, 4),
    r"labou?r day": _on(9, 1, MO),
    r"(?:columbus|indigenous people['’]?s['’]?) day": _on(10, 8, MO),
    r"veteran['’]?s['’]? day": _on(11, 11),
    r"thanksgiving(?: day)?": _THANKSGIVING,
    r"(?:christmas|xmas)(?: day)?": _on(12, 25),
}
_HOLIDAYS: dict[str, Rule] = {
    r"good friday": _shifted(easter, -2),
    r"easter monday": _shifted(easter, 1),
    r"easter(?: sunday| day)?": easter,
    r"black friday": _shifted(_THANKSGIVING, 1),
    r"boxing day": _on(12, 26),
    r"halloween": _on(10, 31),
    **_FEDERAL,
}
_HOLIDAY = re.compile(
    r"\b(?:(?:day|friday|wednesday) (?P<side>before|after) )?(?:"
    + "|".join(f"(?P<holiday{at}>{name})" for at, name in enumerate(_HOLIDAYS))
    + r")(?P<eve> eve)?(?!\w)(?:,? (?P<year>20\d\d)\b)?"
    r"(?P<next>(?=,? and the (?:day|friday) after\b(?! \w+(?:mas|ing|er)\b)))?",
    FLAGS,
)
_ALL_FEDERAL = re.compile(r"\b(?:federal|public|national|legal|and|on|or) holidays\b", FLAGS)


@dataclass(frozen=True)
class Holiday:
    """`on(year)` is the day named; an eve may fall in the year before."""

    on: Rule
    year: int | None
    start: int
    end: int

    def span_in(self, year: int) -> tuple[date, date]:
        return self.on(year), self.on(year)


def find_holidays(text: str) -> Iterator[Holiday]:
    for match in _HOLIDAY.finditer(text):
        rule = next(rule for at, rule in enumerate(_HOLIDAYS.values()) if match[f"holiday{at}"])
        shift = {"before": -1, "after": 1}.get((match["side"] or "").lower(), 0)
        rule = _shifted(rule, shift - bool(match["eve"]))
        year = int(match["year"]) if match["year"] else None
        yield Holiday(rule, year, *match.span())
        if match["next"] is not None:
            yield Holiday(_shifted(rule, 1), year, match.end(), match.end())


def names_all_holidays(text: str) -> bool:
    """Whether a text speaks of public holidays at large, without listing any."""
    return bool(_ALL_FEDERAL.search(text)) and not _HOLIDAY.search(text)


def is_federal_holiday(day: date) -> bool:
    return any(rule(day.year) == day for rule in _FEDERAL.values())
