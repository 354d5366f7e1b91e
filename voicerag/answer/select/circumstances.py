"""What the caller has said of their own case, and how long in the call it holds."""

import re
from collections.abc import Sequence

from voicerag.text.audiences import AUDIENCE
from voicerag.text.bands import Band, Dimension, find_values
from voicerag.text.patterns import FLAGS

_ADULT_AGE = 18
_YOUNG = re.compile(
    r"\b(?:child(?:ren)?|kids?|bab(?:y|ies)|toddlers?|grand(?:son|daughter|kid|child)\w*)\b", FLAGS
)
_GROWN = re.compile(r"\b(?:adults?|grown-?ups?|seniors?|parents?|for me|myself)\b", FLAGS)
_IN_COMPANY = re.compile(r"\b(?:me and|and (?:me|I)\b(?!['’])|of us|for us|altogether)\b", FLAGS)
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


def circumstances(turns: Sequence[str]) -> dict[Dimension, tuple[Band, ...]]:
    """The values that hold at the last turn. The latest of each dimension wins."""
    held: dict[Dimension, tuple[Band, ...]] = {}
    named: set[str] = set()
    for turn in turns:
        people = {each.lower().removesuffix("s") for each in _SOMEONE.findall(turn)}
        values = find_values(turn)
        # "What about 60?" may replace a value without saying of what.
        if _ANOTHER.search(turn) or (not values and _FIGURE.search(turn)):
            held = {each: held[each] for each in held if each == "date"}
        if people - named:
            held = {each: held[each] for each in held if each in ("date", "notice", "stay")}
        if _ANOTHER_TIME.search(turn):
            held.pop("date", None)
        for dimension in {value.dimension for value in values}:
            held[dimension] = tuple(value for value in values if value.dimension == dimension)
        if "age" in held and _is_also_for_others(turn, held["age"], people):
            del held["age"]
        named = people if values else named | people
    return held


def _is_also_for_others(turn: str, ages: Sequence[Band], people: set[str]) -> bool:
    """As in "two adults and a 9-year-old", where the age does not cover everybody."""
    if _IN_COMPANY.search(turn) or len(people) > len(ages):
        return True
    if all(age.high < _ADULT_AGE for age in ages):
        return bool(_GROWN.search(turn))
    is_with_kin = _SPEAKER.search(turn) and re.search(rf"\bmy (?:{_SOMEONE.pattern})", turn, FLAGS)
    return len(ages) == 1 and bool(_YOUNG.search(turn) or is_with_kin)
