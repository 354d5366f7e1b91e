"""Follow-ups that swap a day, a number or a place: "And what about Sunday?".

Any other follow-up stays in the caller's words, and is searched and judged with the call so far.
"""

import re
from dataclasses import dataclass

from voicerag.index.places import Places
from voicerag.query.relative_days import day_in, without_day
from voicerag.text.opening import OPENING
from voicerag.text.quantities import find_quantities
from voicerag.text.sentences import split_sentences
from voicerag.text.words import content_words, words

_I = re.IGNORECASE
_CONNECTIVE = re.compile(r"^(?:(?:and|so|but|then|also|or),? )+", _I)
_WHAT_ABOUT = re.compile(r"^(?:(?:what|how) about|(?:is (?:it|that) the )?same) ", _I)
_AFTERTHOUGHT = re.compile(r",? (?:then|instead|too|as well)$", _I)
_END = re.compile(r"(?:[?! ]|(?<!\.m)\.)+$")
_LINK = re.compile(r"^(?:for|on|at|in|with) ", _I)
_DAY_OF_MONTH = re.compile(r"the (\d\d?)(?:st|nd|rd|th)", _I)
_THAT_DAY = re.compile(r"\b(?:on )?(?:that|the same) day\b", _I)
_THERE = re.compile(r"(?<!\bis )(?<!\bare )(?:near |around )?\bthere$", _I)
_AROUND_A_NAME = frozenset({"a", "the", "at", "in", "on", "one"})
_TURNS_KEPT = 4


@dataclass(frozen=True)
class Context:
    """What the caller last asked or asked for, the latest last. `query` is the last question."""

    turns: tuple[str, ...] = ()
    query: str = ""

    def then(self, query: str) -> "Context":
        return Context(self.mentioning(query).turns, query)

    def mentioning(self, text: str) -> "Context":
        return Context((*self.turns, text)[-_TURNS_KEPT:], self.query)


def resolve(query: str, last: str, places: Places) -> str:
    """The question with the day, number or place that it takes from `last`; else as it was."""
    bare = _END.sub("", _CONNECTIVE.sub("", query))
    fragment = _LINK.sub("", _AFTERTHOUGHT.sub("", _WHAT_ABOUT.sub("", bare)))
    asked = _END.sub("", "".join(split_sentences(last)[-1:]))
    if not (asked and fragment):
        return query
    whole = (
        _with_day_of_month(fragment, asked, places.country)
        or _with_day_or_place(fragment, asked, places)
        or _with_number(fragment, asked)
        or _carried_over(bare, last, places, goes_on=bool(_CONNECTIVE.match(query)))
    )
    return f"{whole[0].upper()}{whole[1:]}?" if whole != bare else query


def _with_day_of_month(fragment: str, asked: str, country: str) -> str:
    if (number := _DAY_OF_MONTH.fullmatch(fragment)) and (old := day_in(asked, country)):
        new, changes = re.subn(
            r"\b\d\d?(?:st|nd|rd|th)?\b(?!/| (?:day|week|fortnight))", number[1], old, count=1
        )
        return asked.replace(old, new) if changes else f"What about {fragment}"
    return ""


def _with_day_or_place(fragment: str, asked: str, places: Places) -> str:
    day, place = day_in(fragment, places.country), places.pattern.search(fragment)
    rest = places.pattern.sub("", without_day(fragment, places.country))
    if not (day or place) or not set(words(rest)) <= _AROUND_A_NAME:
        return ""
    if day:
        old = day_in(asked, places.country)
        asked = asked.replace(old, day) if old else f"{asked} on {day}"
    if place:
        same = places.pattern.search(asked)
        asked = asked.replace(same[0], place[0]) if same else f"{asked} at {place[0]}"
    return asked


def _with_number(fragment: str, asked: str) -> str:
    """Only where the last question has just one figure of that kind."""
    found = find_quantities(fragment)
    if len(found) != 1 or found[0].text != fragment:
        return ""
    alike = [each for each in find_quantities(asked) if each.kind == found[0].kind]
    if len(alike) != 1:
        return ""
    old = alike[0]
    new = re.sub(r"\d[\d,.]*", fragment, old.text, count=1) if fragment.isdigit() else fragment
    return f"{asked[: old.start]}{new}{asked[old.end :]}"


def _carried_over(query: str, last: str, places: Places, *, goes_on: bool) -> str:
    """A day or place is kept only where the caller points back at it, or goes on about hours."""
    day, place = day_in(last, places.country), places.pattern.search(last)
    is_about_hours = bool(OPENING.search(last)) and _asks_only_hours(query, places.country)
    if place and not places.named_in(query):
        query = _THERE.sub(lambda _: f"at {place[0]}", query)
        if is_about_hours and not places.named_in(query):
            query = f"{query} at {place[0]}"
    if day and not day_in(query, places.country):
        query = _THAT_DAY.sub(lambda _: f"on {day}", query)
        # After "when do you open on Sunday?", "and when do you close?" is the other half.
        is_other_half = ("clos" in query.lower()) != ("clos" in last.lower())
        if is_about_hours and goes_on and is_other_half and not day_in(query, places.country):
            query = f"{query} on {day}"
    return query


def _asks_only_hours(query: str, country: str) -> bool:
    others = set(content_words(OPENING.sub("", without_day(query, country))))
    return bool(OPENING.search(query)) and others <= {"time", "late", "early", "day"}
