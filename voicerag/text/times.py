"""Times of day, in digits or in words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from voicerag.text.numerals import ONES, TEENS, digits_of, number_value
from voicerag.text.patterns import FLAGS, THROUGH, any_of
from voicerag.text.quantity import Quantity
from voicerag.text.units import UNITS
from voicerag.text.written_dates import MONTH

_HOUR = rf"(?:2[0-4]|[01]?\d|{ONES}|(?:ten|eleven|twelve)\b)"
_MINUTE_WORDS = rf"(?:(?:twen|thir|for|fif)ty(?:[- ]{ONES})?|oh?[- ]{ONES}|{TEENS})\b"
_CLOCK = re.compile(
    r"(?<![\w$£€#])(?<!\d[.,:/])(?:(?P<named>(?:(?:12(?::00)?|twelve) ?)?(?:noon|midday"
    r"|midnight))\b"
    r"|(?:(?P<offset>half(?= past)|(?:a )?quarter|(?:five|ten|twenty(?:[- ]five)?)(?= past))"
    r"[- ](?P<side>past|after|to) )?"
    rf"(?P<hour>{_HOUR})(?:(?P<mark>[:.]| (?=\d\d ?[ap]\.? ?m\b)|(?=\d\d ?[ap]\.?m\b))"
    rf"(?P<minute>[0-5]\d)(?::00)?|[- ](?P<said>{_MINUTE_WORDS}))?(?![.,:/]?\d)"
    r"(?P<oclock> ?o['’ ]?clock\b)?"
    r"(?:[ \xa0\u202f]?(?P<half>[ap])(?:\. ?m\b\.?| ?m\b)"
    r"| (?:in the (?P<part>morning|afternoon|evening)|at night|tonight)\b(?P<worded>))?(?!\w))",
    FLAGS,
)
_CUE = re.compile(r"\b(?:at|until|till|til|(?:opens?|closes?) (?:by|before|after|around)) $", FLAGS)
_OPEN_CUE = re.compile(r"(?:\b(?:open|hours(?: are)?|days?)[:,]? (?:from |between )?)$", FLAGS)
# What may follow an hour that has no other sign of being a time: never a noun that it counts.
_AFTER_BARE = re.compile(
    r"\s*(?:$|[,.;:!?)])| (?:on|and|or|but|to|until|till|in|at|if|for|every|each|when|so|sharp"
    r"|today|tomorrow|this|next|instead|please|no|sorry|i|\w+days?|daily|weekends?)\b",
    FLAGS,
)
_COUNTED = re.compile(rf" ?%|[- ](?:{any_of(UNITS)}|hundred|thousand)\b", FLAGS)
_JOINT = re.compile(rf"{THROUGH}| or |(?P<both> and )", FLAGS)
_LATE_HOUR = re.compile(r"1[3-9]|2[0-4]")
# Only minutes that are no hour, since "9, 10 a.m." may be a choice, and "May 9, 08 a.m." a date.
_PAUSED = re.compile(
    rf"(?P<date>\b{MONTH} )?(?<![:.])\b(?P<hour>1[0-2]|[1-9]|{ONES}|ten|eleven|twelve),"
    rf" (?!(?:1[0-2]|ten|eleven|twelve)\b)(?P<minute>[0-5]\d|{_MINUTE_WORDS})"
    r"(?=(?P<half> ?[ap]\.? ?m\b)|\W*$)",
    FLAGS,
)
HALF_DAY = 720
_EARLIEST_MORNING = 300


@dataclass(frozen=True)
class Clock:
    """`minutes` count from twelve o'clock; `half` is "a.m.", "p.m." or "" when not said."""

    minutes: int
    half: str
    start: int
    end: int
    certain: bool

    @property
    def hour(self) -> int:
        return self.minutes // 60 or 12

    @property
    def digits(self) -> str:
        return f"{self.hour}:{self.minute:02}" if self.minute else str(self.hour)

    @property
    def minute(self) -> int:
        return self.minutes % 60


def find_clocks(text: str) -> list[Clock]:
    """Every time of day. The start of a range takes its a.m. or p.m. from the end."""
    clocks = [clock for match in _CLOCK.finditer(text) if (clock := _read(match))]
    for at in reversed(range(len(clocks) - 1)):
        first, second = clocks[at : at + 2]
        joint = _JOINT.fullmatch(text, first.end, second.start)
        before = text[max(0, first.start - 30) : first.start]
        if not joint or (joint["both"] and not before.lower().endswith(("between ", "at "))):
            continue
        if re.search(rf"(?:\d-|\b{MONTH} )$", before, FLAGS):
            continue
        if second.certain:
            # On the 24-hour clock, as in "10:00-23:00", an hour under twelve is in the morning.
            is_24_hour = _LATE_HOUR.match(text, second.start)
            lent = (
                "a.m."
                if is_24_hour and first.minutes >= _EARLIEST_MORNING
                else _half_before(first, second)
            )
            clocks[at] = replace(first, certain=True, half=first.half or lent)
        elif (first.certain or _OPEN_CUE.search(before)) and _AFTER_BARE.match(text, second.end):
            clocks[at : at + 2] = replace(first, certain=True), replace(second, certain=True)
    return [clock for clock in clocks if clock.certain]


def without_pauses(text: str) -> str:
    """A recogniser may write the pause in "ten, thirty a.m." as a comma."""

    def joined(time: re.Match[str]) -> str:
        is_time = not time["date"] and (time["half"] or time.start() == 0)
        return f"{time['hour']} {time['minute']}" if is_time else time[0]

    return _PAUSED.sub(joined, text)


def write_time(minutes: int) -> str:
    """As "9 a.m." or "2:30 p.m.", from the minutes since midnight."""
    clock = Clock(minutes % HALF_DAY, "p.m." if minutes // HALF_DAY % 2 else "a.m.", 0, 0, True)
    return f"{clock.digits} {clock.half}"


def find_times(text: str) -> Iterator[Quantity]:
    for clock in find_clocks(text):
        number = None if clock.minute else Fraction(clock.hour)
        written = text[clock.start : clock.end]
        key = ("time", clock.minutes, clock.half)
        yield Quantity("time", key, clock.half, written, clock.start, clock.end, number)


def _half_before(first: Clock, second: Clock) -> str:
    if not second.half or first.minutes < second.minutes:
        return second.half
    return "a.m." if second.half == "p.m." else "p.m."


def _read(match: re.Match[str]) -> Clock | None:
    if match["named"]:
        half = "a.m." if match["named"].lower().endswith("midnight") else "p.m."
        return Clock(0, half, *match.span(), certain=True)
    hour = int(number_value(match["hour"]))
    minutes = hour * 60 + int(match["minute"] or digits_of(match["said"] or "") or 0)
    half = _half_said(match, hour)
    marked = bool(half or match["oclock"] or match["offset"] or match["mark"] == ":")
    if hour > 12 or (match["hour"].startswith("0") and not half):
        if not match["minute"]:
            return None
        half = "p.m." if 12 < hour < 24 else "a.m."
    minutes += _offset_minutes(match)
    if match["half"] and hour == 12 and _offset_minutes(match) < 0:
        half = "a.m." if half == "p.m." else "p.m."
    return Clock(minutes % HALF_DAY, half, *match.span(), certain=marked or _is_cued(match))


def _half_said(match: re.Match[str], hour: int) -> str:
    if match["half"]:
        return f"{match['half'].lower()}.m."
    if match["worded"] is None:
        return ""
    if match["part"]:
        return "a.m." if match["part"].lower() == "morning" else "p.m."
    return "a.m." if hour % 12 < 4 else "p.m."


def _offset_minutes(match: re.Match[str]) -> int:
    if not match["offset"]:
        return 0
    size = match["offset"].lower().removeprefix("a ")
    minutes = {"half": 30, "quarter": 15}.get(size) or int(number_value(size))
    return -minutes if match["side"].lower() == "to" else minutes


def _is_cued(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    if _COUNTED.match(text, end):
        return False
    cued = bool(_CUE.search(text[max(0, start - 20) : start]))
    if match["said"]:
        in_longer_number = re.search(
            rf"(?:ty|hundred|{ONES})[- ]$", text[max(0, start - 9) : start]
        )
        usual = int(digits_of(match["said"])) % 5 == 0
        return not in_longer_number and (cued or usual) and not re.match(f" {ONES}", text[end:][:7])
    return cued and bool(_AFTER_BARE.match(text, end)) and not _counts_in_range(text, end)


def _counts_in_range(text: str, end: int) -> bool:
    """Whether the hour opens a range of something else, as in "at 2 to 4 weeks"."""
    rest = re.match(r" (?:to|or|and) \w+", text[end : end + 30])
    return bool(rest and _COUNTED.match(text, end + rest.end()))
