"""The ways the two commonest table rows, hours and prices, may be said."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.word.prose import Choice
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in

_HOURS = re.compile(
    r"(?:(?P<place>[^:]+), )?(?P<days>[^:,]+): "
    r"opens (?P<opens>\d[^,]*), closes (?P<closes>\d[^,]*)",
    re.I,
)
_PRICE = re.compile(
    r"(?P<caption>[^:]+\. )?(?P<item>[^:.]+): (?:price|cost|fee) (?P<price>[$£€]?\d[^,]*)", re.I
)


def row_choices(claim: Claim) -> list[Choice] | None:
    """Slots that keep a row's subject, day and value in a sound sentence; None for other rows."""
    row = re.sub(r"(?<![ap]\.m)\.$", "", claim.evidence)
    if (hours := _HOURS.fullmatch(row)) and DAY_PHRASE.fullmatch(hours["days"]):
        return _hours(claim, hours)
    if price := _PRICE.fullmatch(row):
        item = price["item"]
        lowered = item[0].lower() + item[1:]
        subjects = (item, *(f"{a} {name}" for a in ("A", "An", "The") for name in (item, lowered)))
        caption: list[Choice] = [(price["caption"],)] if price["caption"] else []
        is_plural = re.search(r"[^su]s\b(?! \w)", re.split(r" (?:for|of|with) | \(", item)[0])
        verbs = (" cost ", " are ") if is_plural else (" costs ", " is ")
        return [*caption, subjects, verbs, (f"{price['price']}.",)]
    return None


def _hours(claim: Claim, row: re.Match[str]) -> list[Choice]:
    place, days = row["place"], row["days"]
    if len(claim.asked_days) == 1 and claim.asked_days <= days_in(days):
        days = DAY_NAMES[min(claim.asked_days)]
    ending = "s" if place else ""
    opens, closes = f" open{ending} at {row['opens']}", f" close{ending} at {row['closes']}"
    one_end = {"opening": (opens,), "closing": (closes,), None: ()}[claim.asked_edge]
    return [
        (place, f"The {place}") if place else ("We",),
        (*one_end, f"{opens} and{closes}"),
        (f" on {days}.", f" {days}.", f" {days.lower()}."),
    ]
