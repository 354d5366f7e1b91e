"""A time of day, stored on the 24-hour clock."""

import re

from voicerag.tasks.formats.base import Format, Found, Hearing, in_digits
from voicerag.text.patterns import FLAGS
from voicerag.text.times import HALF_DAY, Clock, find_clocks, without_pauses, write_time
from voicerag.text.words import words
from voicerag.text.written_dates import MONTH

# Without a.m. or p.m., 8 is in the morning and 7 in the evening. The read-back says which.
_USUAL_MIDDLE = 13 * 60 + 45
_FRACTIONS = {"quarter": "15", "half": "30"}
_HALF = re.compile(
    r"(?<!good )\b(?:(?P<am>morning|breakfast|a\.? ?m\b(?<!i am)(?! i\b))"
    r"|afternoon|evening|tonight|at night|dinner|p\.? ?m\b)",
    FLAGS,
)
# The morning of "I work in the morning, so at 3" is not the one wanted.
_REASON = re.compile(
    r"\b(?:work|busy|away|out|school|class)[\w ]{0,30}\bthe \w+,? so\b|\bnot (?:in )?the \w+", FLAGS
)
_OFFSET = re.compile(
    r"(?<!from )\b(?P<minutes>5|10|20|25|(?:a )?quarter|half(?= past)|\d\d?(?= minutes| past))"
    r"(?: minutes)? (?:past|after|(?P<before>to|till?|of|before))"
    r" (?:(?P<hour>1[0-2]|[1-9])\b(?![:.]\d)|(?P<named>noon|midday|midnight))",
    FLAGS,
)
_BARE = re.compile(
    r"(?:^|(?<=[a-z]), |\b(?:so|from|about|around|at|by|for|say|like|do|maybe|is|it's|be|or|to) )"
    r"(?P<hour>2[0-3]|[01]?\d)"
    r"(?:[ .]?(?:0 (?=\d\b))?(?P<minute>[0-5]\d|(?<=0 )\d))?(?: hours)?"
    r"(?=\W*$|, | (?:or|to|please|would|is|works|if|then|on|tomorrow|today|i)\b)",
    FLAGS,
)
# "After 3" only bounds a time, and "quarter past" lacks its hour.
_NO_ONE_TIME = re.compile(
    r"\b(?P<bound>after|before|(?:later|earlier) than) (?:about |around )?"
    r"(?:\d\d?\b(?! (?:day|week|month))|\d+[ap]|noon|midday|midnight|half|(?:a )?quarter)"
    r"|(?:\d|\bnoon)(?: ?[ap]\.? ?m\.?| o'clock)?,? (?:onwards?|or (?:later|earlier|after|before))"
    r"|\b(?:quarter|half|\d\d?) (?:past|to)\W*$",
    FLAGS,
)
_MINUTES_ALONE = re.compile(
    r"(?:^|\b(?:at|about|around|it|it's) )(?:(?:0|oh) (?=5)|(?=[1-5]5|[2-5]0))(\d\d?)"
    r"(?=\W*$| (?:o'clock|[ap]\.?m|in the|please|on)\b)",
    FLAGS,
)
_DATE = re.compile(rf"\b{MONTH} \d\d?\b(?![:.]\d| ?[ap]\.?m)", FLAGS)


class Time(Format):
    pattern = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
    description = "a time of day, such as 2:30 in the afternoon"
    is_numeric = True

    def read_back(self, value: str) -> str:
        return write_time(int(value[:2]) * 60 + int(value[3:]))

    def _find(self, text: str, hearing: Hearing) -> Found:
        return self._nearest(_USUAL_MIDDLE, text, hearing)

    def _amended(self, old: str, repair: str, hearing: Hearing) -> Found:
        minutes = int(old[:2]) * 60 + int(old[3:])
        if minutes % 60 and (new := _MINUTES_ALONE.search(in_digits(repair))):
            return self._fitting(f"{old[:3]}{int(new[1]):02}")
        if _clocks(repair, asked=hearing.asked) or not (half := _half_in(repair)):
            return self._nearest(minutes, repair, hearing)
        return self._fitting(*map(_written, _readings(minutes % HALF_DAY, half)))

    def _withdraws(self, later: Found, earlier: Found) -> bool:
        return bool(later.attempt)

    def _nearest(self, likeliest: int, text: str, hearing: Hearing) -> Found:
        vague = _NO_ONE_TIME.search(_OFFSET.sub(_without_offset, in_digits(text)))
        # A question may itself ask for a bound: "After what time can we call?"
        if vague and not (vague["bound"] and vague["bound"].lower() in words(self.context.topic)):
            return Found(attempt=text)
        values: list[str] = []
        for clock in _clocks(text, asked=hearing.asked):
            readings = _readings(clock.minutes, clock.half or _half_in(text))
            readings.sort(key=lambda minutes: abs(minutes - likeliest))
            values += self._fitting(*map(_written, readings)).values[:1]
        return self._fitting(*values)


def _clocks(text: str, *, asked: bool) -> list[Clock]:
    text = re.sub(r"(?i)\bhalf (?=\d|(?!past|an?\b)[a-z])", "half past ", without_pauses(text))
    digits = in_digits(text := re.sub(r"(?i)(?:[- ]|(?<=\d))ish\b", "", text))
    offset = _OFFSET.search(digits)
    # Unasked, a bare "10 to 3" may be a range.
    if offset and (
        asked or offset["minutes"][-1].isalpha() or digits.endswith("at ", 0, offset.start())
    ):
        return find_clocks(_OFFSET.sub(_without_offset, digits))
    if (clocks := find_clocks(text)) or not asked:
        return clocks
    bare = _BARE.finditer(_DATE.sub("", digits).strip(" #"))
    return find_clocks(" or ".join(f"{one['hour']}:{int(one['minute'] or 0):02}" for one in bare))


def _without_offset(match: re.Match[str]) -> str:
    size = match["minutes"].lower().removeprefix("a ")
    minutes = int(_FRACTIONS.get(size, size)) * (-1 if match["before"] else 1)
    hour, minute = divmod(int(match["hour"] or 12) * 60 + minutes, 60)
    if not match["named"]:
        return f"{hour or 12}:{minute:02}"
    is_morning = (match["named"].lower() == "midnight") != bool(match["before"])
    return f"{hour}:{minute:02} {'a.m.' if is_morning else 'p.m.'}"


def _half_in(text: str) -> str:
    said = list(_HALF.finditer(_REASON.sub("", text)))
    return ("a.m." if said[-1]["am"] else "p.m.") if said else ""


def _readings(minutes: int, half: str) -> list[int]:
    both = {"a.m.": minutes, "p.m.": minutes + HALF_DAY}
    return [both[half]] if half else list(both.values())


def _written(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
