"""The bands that a page states ("under 12", "May to October"), and the values that callers give."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from voicerag.settings.country import DEFAULT_COUNTRY
from voicerag.text.audiences import AUDIENCE
from voicerag.text.dates import find_periods
from voicerag.text.holidays import Holiday
from voicerag.text.numerals import NUMBER, NUMBER_WORDS, number_value
from voicerag.text.patterns import FLAGS, THROUGH, any_of
from voicerag.text.quantities import find_quantities
from voicerag.text.units import UNITS
from voicerag.text.written_dates import MONTH

# In years, pounds, feet, people, days and nights. A date is 100 times its month, plus its day,
# and a season is the dates that it has north of the equator.
Dimension = Literal["age", "weight", "length", "party", "notice", "stay", "date", "season"]


@dataclass(frozen=True)
class Band:
    """From `low` to `high`, both included, as written at `start`. Dates may wrap the year."""

    dimension: Dimension
    low: float
    high: float
    start: int = field(default=0, compare=False)

    def meets(self, other: "Band") -> bool:
        is_alike = self.dimension == other.dimension
        return is_alike and (self._holds(other.low) or other._holds(self.low))

    def _holds(self, value: float) -> bool:
        if self.low > self.high:
            return value >= self.low or value <= self.high
        return self.low <= value <= self.high


_HAIR = 1e-6
_OLDEST = 110
_YEAR_DAYS = 365
_SIZES: dict[str, tuple[Dimension, float]] = {
    **{"year": ("age", 1), "month": ("age", 1 / 12), "night": ("stay", 1)},
    **{"pound": ("weight", 1), "kilogram": ("weight", 2.20462)},
    **{"foot": ("length", 1), "inch": ("length", 1 / 12)},
    **{"meter": ("length", 3.28084), "centimeter": ("length", 0.0328084)},
    **{"hour": ("notice", 1 / 24), "day": ("notice", 1), "week": ("notice", 7)},
}
_PEOPLE = "people person persons guest guests attendees participants players"
_UNITS = {written: _SIZES[unit.name] for written, unit in UNITS.items() if unit.name in _SIZES}
_UNITS |= dict.fromkeys(("mo", "mos"), _SIZES["month"])
_UNITS |= dict.fromkeys((*_PEOPLE.split(), "of us"), ("party", 1))
_UNIT = rf"{any_of(_UNITS)}\b"
_OLD = r"(?:[- ]olds?\b| of age\b)"
_MEASURE = re.compile(
    r"(?<![\w$£€#/.])(?:(?:(?P<under>under|below|(?:less|fewer|younger) than)"
    r"|(?P<most>up to|within|not? more than)|(?P<over>over|above|(?:more|older) than)"
    r"|(?P<least>at least|not? (?:less|fewer) than)|(?P<between>between))"
    r"[- ](?P<aged>(?:the )?age (?:of )?)?)?"
    rf"(?P<first>{NUMBER})"
    rf"(?:(?:[- ]?(?P<first_unit>{_UNIT}))?(?:{THROUGH}|,? (?:and|but) (?=up to|under)|"
    rf"(?(between) and |(?!)))(?:up to |(?P<short_of>under ))?(?P<second>{NUMBER}))?"
    rf"(?P<plus> ?\+|[- ]plus\b)?(?:[- ]?(?P<unit>{_UNIT})\.?)?(?P<old>{_OLD})?(?:['’]?s\b)?"
    r"(?:(?P<up> ?\+|,? (?:and|or|&) (?:over|older|up|above|more|longer)\b)"
    rf"|(?P<down>,? (?:and|or|&) (?:under|younger|below|less|fewer)\b))?"
    rf"(?(unit)| ?(?P<late>{_UNIT})?)",
    FLAGS,
)
_NAMES: dict[Dimension, re.Pattern[str]] = {
    "weight": re.compile(r"\b(?:weight|lbs?)\b", FLAGS),
    "length": re.compile(r"\b(?:feet|ft)\b", FLAGS),
    "party": re.compile(r"\b(?:(?:group|party) size|people|guests|persons|attendees)\b", FLAGS),
    "notice": re.compile(r"\b(?:notice|cancel\w*|days before)\b", FLAGS),
    "stay": re.compile(r"\bnights\b", FLAGS),
    "age": re.compile(r"\bages?\b", FLAGS),
}
_AGED = re.compile(rf"(?:\bage[sd]?(?: of)?|{AUDIENCE.pattern}|\banyone|\bthose)[ :,(]+$", FLAGS)
_IS_AGED = re.compile(
    r"(?:\b(?:s?he|I|we|they|who|sons?|daughters?|kids?|child(?:ren)?|boys?|girls?|baby|wife"
    r"|husband|mother|father|mum|mom|dad|sister|brother|grand\w+|oldest|eldest|youngest)"
    r"(?:['’](?:s|m|re|ll be)| is| am| are| will be)(?: (?:only|just|both|now))*"
    r"(?P<roughly> (?:about|nearly|almost|turning))?|\bturn(?:ed|s)|\baged?) $",
    FLAGS,
)
_OR_OLDER = re.compile(r"(?:years?|yrs?)\W+(?:and|or|&) (?:over|under|up)|older|younger", FLAGS)
_AND_MORE = re.compile(r",? (?:and|plus|with) (?:\w+ )?(?:\d|my|our|the|an?\b)", FLAGS)
_MORE_AGES = re.compile(r"(?:,|,? and|,? or) $", FLAGS)
_GROUP_OF = re.compile(r"\b(?:groups?|part(?:y|ies)|tables?) (?:of|for) $", FLAGS)
_AHEAD = re.compile(
    r"['’]?s?['’]? ?(?:(?:of |written |advance )*notice|before|prior|in advance|ahead|away"
    r"|from now|of (?:\w+ )?(?:arrival|check-in|event|appointment))",
    FLAGS,
)
_CANCELLED = re.compile(r"\bcancel\w* (?:made |with )?$|\b(?:arriv\w+|due|starts?) in $", FLAGS)
_NO_NOUN = re.compile(
    r" ?(?:$|[^\w\s/%°'\"’”]|(?:and|or|but|so|are|is|can|may|must|pay|get|go|need|free|now"
    r"|with|next|this|in|at|for)\b)(?!\d)",
    FLAGS,
)
_NOT_THE_CALLERS = re.compile(
    r"(?:\b(?:not|another|extra|pay|paid|costs?|charged?|lose|lost)|n['’]t) (?:\w+ )?$", FLAGS
)
_ONE = re.compile(r"\b(?:an?|the(?= day before))(?= (?:day|week|month)\b)", FLAGS)
_HAS_NUMBER = re.compile(rf"\d|\b{NUMBER_WORDS}", FLAGS)
_MAY_HAVE_DATES = re.compile(rf"\b(?:{MONTH}|day\b|easter|christmas)|\d/\d", FLAGS)
# A holiday moves within these years as far as it mostly does.
_YEARS = range(2024, 2031)
# A caller's season is its three months. A page's may be longer, and so overlaps the next.
_SEASONS = {
    "spring": ((301, 531), (301, 620)),
    "summer": ((601, 831), (501, 930)),
    "autumn": ((901, 1130), (901, 1220)),
    "winter": ((1201, 229), (1101, 331)),
}
_SEASONS["fall"] = _SEASONS["autumn"]
_SEASON = re.compile(any_of(_SEASONS), FLAGS)
_SEASON_RUN = rf"{_SEASON.pattern}(?:(?:, | and | or | ?[/&] ?){_SEASON.pattern})*\b"
_OF_SEASON = r" (?:season|months|hours|opening|rates?|prices?|fees?)\b"
# Not "Summer camp", nor "if you fall".
_IN_SEASON = re.compile(
    rf"\b(?:in|during|for|over|this|next|about) (?:the )?{_SEASON_RUN}(?! (?:camp|term|break))"
    rf"|\b{_SEASON_RUN}{_OF_SEASON}|^{_SEASON_RUN}(?=:|\W*$)",
    FLAGS,
)
_IN = re.compile(r"\b(?:in|for|of|during|this|next|about|early|mid|late)[- ]$", FLAGS)
_NOT_WHEN = re.compile(
    r"\b(?:last|since|before|after|until|till|by|from|not(?: in)?"
    r"|(?:(?!closed|need)\w+ed|paid|bought|came|went|made|born|back) (?:\w+ ){0,2}(?:in|on))"
    r" (?:the (?:\w+ ){1,2}of )?$",
    FLAGS,
)


def dimension_named(text: str) -> Dimension | None:
    """What the figures are that stand under this column name or heading."""
    return next((dimension for dimension, name in _NAMES.items() if name.search(text)), None)


@lru_cache(maxsize=8192)
def find_bands(
    text: str, hint: Dimension | None = None, *, is_label: bool = False
) -> tuple[Band, ...]:
    """`hint` is the dimension of bare figures. A label may be one value: "2 people", "July"."""
    bands = [
        band
        for band, written, is_range in _dates(text)
        if is_range or (is_label and written == text.strip(" .:"))
    ] or _seasons(text, is_caller=False)
    for match in _measures(text):
        is_whole = is_label and match[0].strip() == text.strip(" .:")
        if (is_whole or not _is_single(match)) and (dimension := _dimension(match, hint)):
            bands.append(_band(match, dimension))
    return tuple(sorted(bands, key=lambda band: band.start))


@lru_cache(maxsize=256)
def find_values(text: str) -> tuple[Band, ...]:
    """What a caller gives. A value has a width: "January" is all of it, and so is an age's year."""
    values = [
        band
        for band, written, is_range in _dates(text)
        if is_range or _is_when(written, text[: band.start])
    ] or _seasons(text, is_caller=True)
    age_end = None
    for match in _measures(text):
        before = text[: match.start()]
        said = _IS_AGED.search(before)
        is_aged = said or (age_end and _MORE_AGES.fullmatch(before[age_end:]))
        dimension = _dimension(match, "age" if is_aged else None, is_caller=True)
        if not dimension or _NOT_THE_CALLERS.search(before):
            continue
        if dimension == "party" and _AND_MORE.match(text, match.end()):
            continue
        band = _band(match, dimension)
        if dimension == "age":
            age_end = match.start() + len(match[0].rstrip())
            if said and said["roughly"]:
                band = Band("age", max(band.low - 1, 0), band.high, band.start)
        values.append(band)
    return tuple(values)


def _measures(text: str) -> Iterator[re.Match[str]]:
    """Figures that are no part of a price, a clock time, a date or the like."""
    text = _ONE.sub(lambda word: "1".rjust(len(word[0])), text)
    matches = list(_MEASURE.finditer(text)) if _HAS_NUMBER.search(text) else []
    taken = [
        each
        for each in (find_quantities(text) if matches else ())
        if each.kind in ("money", "percent", "phone", "date")
        or (each.kind == "time" and (each.unit or ":" in each.text))
    ]
    for match in matches:
        start, end = match.start("first"), max(match.end("first"), match.end("second"))
        if not any(each.start < end and start < each.end for each in taken):
            yield match


def _is_single(match: re.Match[str]) -> bool:
    ends = ("under", "most", "over", "least", "second", "plus", "up", "down")
    return not any(match[name] for name in ends)


def _unit(written: str | None) -> tuple[Dimension | None, float]:
    return _UNITS.get((written or "").lower(), (None, 1))


def _dimension(
    match: re.Match[str], hint: Dimension | None, *, is_caller: bool = False
) -> Dimension | None:
    before, after = match.string[: match.start()], match.string[match.end() :]
    dimension, _ = _unit(match["unit"] or match["late"] or match["first_unit"])
    is_aged = match["old"] or match["aged"] or (not is_caller and _AGED.search(before))
    is_ahead = hint == "notice" or _AHEAD.match(after) or _CANCELLED.search(before)
    if dimension == "age" and not is_ahead:
        is_open = not is_caller and _OR_OLDER.search(match[0])
        is_meant = is_aged or is_open or (hint == "age" and _NO_NOUN.match(after))
        return "age" if is_meant else None
    if dimension in ("notice", "age"):
        # "Cancel up to 7 days before" may mean 7 days or more.
        is_unclear = (match["most"] or "").lower() == "up to"
        return "notice" if is_ahead and not (match["old"] or is_unclear) else None
    if dimension or not (_NO_NOUN.match(after) or (is_aged and not _is_single(match))):
        return dimension
    if _GROUP_OF.search(before):
        return "party"
    # "Grades 1 to 5" are not ages, whatever stands above them.
    is_bare = is_caller or not before.strip() or before.endswith("(")
    dimension = "age" if is_aged else hint if is_bare else None
    return None if dimension == "age" and number_value(match["first"]) > _OLDEST else dimension


def _band(match: re.Match[str], dimension: Dimension) -> Band:
    unit = match["unit"] or match["late"] or match["first_unit"]
    first_size, size = (
        each * (_YEAR_DAYS if (own, dimension) == ("age", "notice") else 1)
        for own, each in map(_unit, (match["first_unit"] or unit, unit))
    )
    low = float(number_value(match["first"])) * first_size
    high = float(number_value(match["second"])) * size if match["second"] else low
    low, high = sorted((low, high))
    if match["short_of"] or (match["under"] and not match["second"]):
        high -= _HAIR
    elif dimension == "age":
        high += size - _HAIR  # A child is 12 until the day of turning 13.
    # "Over 65s" are mostly meant to include those of 65.
    if match["over"] and dimension != "age":
        low += _HAIR
    if match["under"] or match["most"] or match["down"]:
        low = 0
    elif (
        match["plus"] or match["up"] or ((match["over"] or match["least"]) and not match["second"])
    ):
        high = math.inf
    return Band(dimension, min(low, high), high, match.start())


def _dates(text: str) -> Iterator[tuple[Band, str, bool]]:
    """Each date or month, or range of them, with its words and whether it is a range."""
    for first, last in find_periods(text, DEFAULT_COUNTRY) if _MAY_HAVE_DATES.search(text) else ():
        if first is last and isinstance(first, Holiday):
            continue
        opens, closes = (
            [100 * span[at].month + span[at].day for span in map(end.span_in, _YEARS) if span]
            for at, end in enumerate((first, last))
        )
        band = Band("date", min(opens), max(closes), first.start)
        yield band, text[first.start : last.end], first is not last


def _seasons(text: str, *, is_caller: bool) -> list[Band]:
    return [
        Band("season", *_SEASONS[name.lower()][not is_caller], run.start())
        for run in _IN_SEASON.finditer(text)
        for name in _SEASON.findall(run[0])
    ]


def _is_when(written: str, before: str) -> bool:
    """Not "may I", somebody called April, or the month in which the caller paid."""
    is_plain = re.search(r"\d|uary|ber|july", written, FLAGS)
    return bool(is_plain or _IN.search(before)) and not _NOT_WHEN.search(before)
