"""A document's sentences, each with all that can be known of it before a question is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from voicerag.index.bands import Option, Rivalry, columns_of, rivalries
from voicerag.index.passages import Passage
from voicerag.index.places import Places
from voicerag.index.standalone import standing_alone
from voicerag.text.days import days_in
from voicerag.text.holidays import find_holidays
from voicerag.text.opening import OPENING

# "Orders take 48 hours" is not about opening hours.
HOW_LONG = re.compile(r"\d+ (?:\w+ )?hours")


@dataclass(frozen=True)
class Scope:
    """The weekdays, holidays and sites that a text is about."""

    days: frozenset[int]
    holidays: frozenset[date]
    places: frozenset[str]

    @classmethod
    def of_text(cls, text: str, places: Places) -> "Scope":
        holidays = frozenset(holiday.key for holiday in find_holidays(text, places.country))
        return cls(days_in(text), holidays, places.named_in(text))


@dataclass(frozen=True, eq=False)
class Fact:
    """The sentence at `position` in a passage's section. `text` is it, made to stand alone.

    If it `gives_hours` or days, a notice for a date would override it.
    `columns` has the band, if any, that names each column of a row.
    """

    passage: Passage
    position: int
    sentence: str
    text: str
    stems: frozenset[str]
    scope: Scope
    gives_hours: bool
    rivalries: tuple[Rivalry, ...]
    columns: tuple[Option | None, ...]


def facts_of(passages: Sequence[Passage], places: Places) -> tuple[Fact, ...]:
    """`passages` are those of one document."""
    facts, banded = [], rivalries(passages)
    for passage in passages:
        title, *headings = passage.headings
        above = Scope.of_text(" ".join(headings), places)
        sites = above.places or places.named_in(title)
        for position in passage.span:
            sentence, text = passage.section[position], standing_alone(passage, position)
            # What it leaves unsaid comes from what it leans on, and then from its headings.
            alone = Scope.of_text(text, places)
            own = places.named_in(sentence.text) or alone.places or sites
            scope = Scope(sentence.days or alone.days or above.days, alone.holidays, own)
            is_timed = "time" in sentence.kinds or OPENING.search(HOW_LONG.sub("", text))
            rivals = tuple(banded[id(passage.section), position])
            known = (sentence.stems, scope, bool(is_timed or scope.days), rivals)
            facts.append(Fact(passage, position, sentence.text, text, *known, columns_of(sentence)))
    return tuple(facts)
