"""What the caller has said of their own case, and how long in the call it holds."""

import re
from collections.abc import Sequence

from voicerag.settings.country import without_region
from voicerag.text.audiences import AUDIENCE
from voicerag.text.bands import Band, Dimension, find_values
from voicerag.text.patterns import FLAGS

_ADULT_AGE = 18
_AN_ADULT, _A_CHILD = Band("age", 26, 54), Band("age", 0, 17)
_OF_THE_YEAR: tuple[Dimension, Dimension] = ("date", "season")
_SOUTHERN = frozenset({"AU", "NZ", "ZA", "AR", "CL", "UY", "NA", "BW", "ZW", "FJ"})
_YOUNG = re.compile(
    r"\b(?:child(?:ren)?|kids?|bab(?:y|ies)|toddlers?|grand(?:son|daughter|kid|child)\w*)\b", FLAGS
)
_GROWN = re.compile(r"\b(?:adults?|grown-?ups?|parents?)\b", FLAGS)
_IN_COMPANY = re.compile(
    r"\b(?:me and|and (?:me|I)\b(?!['’])|of us|for us|altogether|for me|myself|seniors?)\b", FLAGS
)
_SPEAKER = re.compile(r"\b(?:I['’]m|I am|we['’]re|we are) (?:\w+ ){0,2}\d", FLAGS)
_SOMEONE = re.compile(
    rf"{AUDIENCE.pattern}|\b(?:wife|husband|partner|mother|father|mum|mom|dad|sister|brother"
    r"|friend|grand(?:son|daughter|kid|child)\w*|cat|dog|puppy|kitten)s?\b",
    FLAGS,
)
_ANOTHER = re.compile(
    r"\b(?:others?|another|older|younger|oldest|youngest|bigger|smaller|larger)\b", FLAGS
)
_ANOTHER_TIME = re.compile(
    r"\b(?:spring|summer|autumn|fall|winter|season|year|month|now|today|tonight|tomorrow"
    r"|(?:this|next) week(?:end)?|christmas|easter)\b",
    FLAGS,
)
_FIGURE = re.compile(r"\d")


Circumstances = dict[Dimension, tuple[Band, ...]]


def circumstances(turns: Sequence[str]) -> Circumstances:
    """The values that hold at the last turn. The latest of each dimension wins."""
    held: Circumstances = {}
    named: set[str] = set()
    for turn in turns:
        people = {each.lower().removesuffix("s") for each in _SOMEONE.findall(turn)}
        values = find_values(turn)
        # "What about 60?" may replace a value without saying of what.
        if _ANOTHER.search(turn) or (not values and _FIGURE.search(turn)):
            held = {each: held[each] for each in held if each in _OF_THE_YEAR}
        if people - named:
            held = {each: held[each] for each in held if each in (*_OF_THE_YEAR, "notice", "stay")}
        if _ANOTHER_TIME.search(turn) or any(each.dimension in _OF_THE_YEAR for each in values):
            held = {each: held[each] for each in held if each not in _OF_THE_YEAR}
        for dimension in {value.dimension for value in values}:
            held[dimension] = tuple(value for value in values if value.dimension == dimension)
        if ages := _with_others(turn, held.pop("age", ()), people):
            held["age"] = ages
        named = people if values else named | people
    return held


def with_seasons(held: Circumstances, country: str) -> Circumstances:
    """A month also tells the season, and a season the months."""
    shift = 600 if without_region(country) in _SOUTHERN else 0
    for given, told in (_OF_THE_YEAR, _OF_THE_YEAR[::-1]):
        if given in held:
            ends = (
                [(end + shift - 100) % 1200 + 100 for end in (v.low, v.high)] for v in held[given]
            )
            return held | {told: tuple(Band(told, low, high) for low, high in ends)}
    return held


def _with_others(turn: str, ages: tuple[Band, ...], people: set[str]) -> tuple[Band, ...]:
    """Everybody's ages, as in "two adults and a 9-year-old". None if somebody may be any age."""
    is_young = all(age.high < _ADULT_AGE for age in ages)
    is_with_kin = _SPEAKER.search(turn) and re.search(rf"\bmy (?:{_SOMEONE.pattern})", turn, FLAGS)
    if not ages or _IN_COMPANY.search(turn):
        return ()
    if is_young and _GROWN.search(turn):
        ages = (*ages, _AN_ADULT)
    elif not is_young and len(ages) == 1 and _YOUNG.search(turn):
        ages = (*ages, _A_CHILD)
    elif len(ages) == 1 and not is_young and is_with_kin:
        return ()
    return ages if len(people) <= len(ages) else ()
