"""The ways the commonest rows, a figure or a day's hours under a label, may be said."""

import re

from voicerag.answer.checks.claim import Claim
from voicerag.answer.word.prose import Choice
from voicerag.text.days import DAY_NAMES, DAY_PHRASE, days_in
from voicerag.text.opening import OPENING
from voicerag.text.quantities import find_quantities

_HOURS = re.compile(
    r"(?:(?P<place>[^:]+), )?(?P<days>[^:,]+): "
    r"opens (?P<opens>\d[^,]*), closes (?P<closes>\d[^,]*)",
    re.I,
)
_PRICE = re.compile(
    r"(?P<caption>[^:]+\. )?(?P<item>[^:.]+): (?:price|cost|fee) (?P<price>[$£€]?\d[^,]*)", re.I
)
_LABELLED = re.compile(
    r"(?P<context>.*(?:[,.] ))??(?P<label>[^:,.]{2,40}): (?P<value>[^:]+|[\d: apm.to–-]+)", re.I
)
_NAMES_A_FIGURE = re.compile(r"\b(?:cost|price|fee|time|deadline|date|length|phone|number)\b", re.I)
_SPAN = re.compile(
    r"(?P<opens>\d[\d:. ]*(?:[ap]\.?m\.?)?) ?(?:to|[-–]) ?(?P<closes>\d[\d:. ]*(?:[ap]\.?m\.?)?)",
    re.I,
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
    return _labelled(claim, found) if (found := _LABELLED.fullmatch(row)) else None


def _labelled(claim: Claim, row: re.Match[str]) -> list[Choice] | None:
    """What stands before the label, such as a heading, is said as it is."""
    label, value = row["label"], row["value"]
    context: list[Choice] = [(re.sub(", $", ": ", row["context"]),)] if row["context"] else []
    if DAY_PHRASE.fullmatch(label):
        if not (span := _SPAN.fullmatch(value)) or not OPENING.search(claim.question):
            return None
        hours = f"{span['opens'].strip()} to {span['closes']}".removesuffix(".")
        return [*context, (f"On {label},",), (" the hours are ",), (f"{hours}.",)]
    figure = next(iter(find_quantities(value)), None)
    if not figure or figure.start or figure.kind == "count" or find_quantities(label):
        return None
    lowered = label[0].lower() + label[1:]
    if _NAMES_A_FIGURE.search(label):
        return [*context, (f"The {lowered}", f"The {label}"), (" is ",), (f"{value}.",)]
    # Not "costs": the amount may be a bonus or a refund.
    subjects = (label, f"The {label}", f"The {lowered}")
    return (
        [*context, subjects, (" is ", " are "), (f"{value}.",)] if figure.kind == "money" else None
    )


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
