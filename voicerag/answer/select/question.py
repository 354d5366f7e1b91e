"""A question, analysed once for all the passages that it is held against."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from voicerag.answer.records import Evidence
from voicerag.answer.select.circumstances import Circumstances, circumstances, with_seasons
from voicerag.index.facts import Scope
from voicerag.index.places import Places
from voicerag.text.bands import Band, find_values
from voicerag.text.opening import OPENING
from voicerag.text.public_holidays import is_public_holiday
from voicerag.text.words import content_stems


@dataclass(frozen=True, eq=False)
class Question:
    """`wordings` are searched together, by weight. `day` is the date meant, if one is.

    `earlier` are the caller's questions before this one, the latest last. `today` is the day
    of the turn, where the organisation is.
    """

    text: str
    wordings: Mapping[str, float]
    day: date | None
    scope: Scope
    stems: frozenset[str]
    country: str
    possible_days: tuple[date, ...] = ()
    earlier: tuple[str, ...] = ()
    last_answer: Evidence | None = None
    today: date = field(default_factory=date.today)

    @cached_property
    def is_about_hours(self) -> bool:
        return bool(OPENING.search(self.text))

    @cached_property
    def circumstances(self) -> Circumstances:
        """The age, date and so on that the caller has given, in this turn or before."""
        held = circumstances((*self.earlier, self.text))
        if self.day:
            # The text has only its weekday. In "if I cancel today", it is not the date of the stay.
            held.pop("date", None)
            said = (value for wording in self.wordings for value in find_values(wording))
            if dates := tuple(value for value in said if value.dimension == "date"):
                held["date"] = dates
            elif self.is_about_hours:
                day = 100 * self.day.month + self.day.day
                held["date"] = (Band("date", day, day),)
        return with_seasons(held, self.country)

    @classmethod
    def of(
        cls,
        text: str,
        places: Places,
        day: date | None = None,
        others: Mapping[str, float] | None = None,
    ) -> "Question":
        scope = Scope.of_text(text, places)
        if day and is_public_holiday(day, places.country) and not scope.days and not scope.holidays:
            scope = replace(scope, holidays=frozenset({day}))
        wordings = {text: 1.0} | {
            w: weight for w, weight in (others or {}).items() if w and w != text
        }
        stems = frozenset(content_stems(text))
        return cls(text, wordings, day, scope, stems, places.country)
