"""A week of opening hours, as an operator writes it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from voicerag.text.days import DAY_PHRASE, days_in
from voicerag.text.patterns import FLAGS
from voicerag.text.times import HALF_DAY, Clock, find_clocks, write_time

Span = tuple[int, int]
"""Opening and closing, in minutes from midnight. Closing may fall on the next day."""
Week = dict[int, tuple[Span, ...]]
"""The spans of each day that is named, Monday being 0. A closed day has none."""

DAY_MINUTES = 1440
_EARLIEST_BARE_MORNING = 5 * 60
_EARLIEST_DOUBTFUL_EVENING = 7 * 60
_LATEST_BAR_OPENING, _LAST_ORDERS = 7 * 60, 2 * 60
_GLUE = re.compile(
    r"\b(?:we|are|we['’]re|is|our|open|opening|hours|times|from|on|every|all day)\b|(?<!\d):|[()]",
    FLAGS,
)
_PIECE_BREAK = re.compile(
    r"[,;|/&\n]|\band\b|(?<![ap])(?<![ap]\.m)\.(?!\d)|\b(closed|shut)\b", FLAGS
)
_RANGE_MARK = re.compile(r" ?(?:[-–—]|to|until|till?|through) ?", FLAGS)
_CHAIN_OF_DAYS = re.compile(r"[-–—] ?[a-z]+\.? ?[-–—]", FLAGS)
_Token = frozenset[int] | tuple[Span, ...]


def read_week(text: str) -> Week | None:
    """None unless every word is understood: "by appointment" or "in summer" changes it all."""
    week: Week = {}
    try:
        for days, spans in _groups(list(_tokens(text))):
            # "Daily 9 to 5, closed Mondays" makes an exception; two sets of hours are a doubt.
            overlaps = any(one[1] > other[0] for one, other in pairwise(spans))
            if overlaps or (spans and days & week.keys()):
                return None
            week |= dict.fromkeys(days, spans)
    except ValueError:
        return None
    return week if any(week.values()) else None


def _groups(tokens: list[_Token]) -> Iterator[tuple[frozenset[int], tuple[Span, ...]]]:
    """Days with their hours, whichever come first."""
    while tokens:
        has_days_first = isinstance(tokens[0], frozenset)
        one, other = _take_run(tokens), _take_run(tokens)
        days, hours = (one, other) if has_days_first else (other, one)
        if not (days and hours and isinstance(days[0], frozenset)):
            raise ValueError("days without hours, or hours without days")
        yield (
            frozenset(day for token in days if isinstance(token, frozenset) for day in token),
            tuple(span for token in hours if isinstance(token, tuple) for span in token),
        )


def _take_run(tokens: list[_Token]) -> list[_Token]:
    """The leading days, or spans, or a single "closed"."""
    run = [tokens.pop(0)] if tokens else []
    while tokens and run[0] and tokens[0] and type(tokens[0]) is type(run[0]):
        run.append(tokens.pop(0))
    return run


def _tokens(text: str) -> Iterator[_Token]:
    at = 0
    for days in DAY_PHRASE.finditer(text):
        yield from _hours(text[at : days.start()])
        if _CHAIN_OF_DAYS.search(days[0]):
            raise ValueError('"Mon-Wed-Fri" is no range')
        yield days_in(days[0])
        at = days.end()
    yield from _hours(text[at:])


def _hours(text: str) -> Iterator[tuple[Span, ...]]:
    for piece in filter(None, _PIECE_BREAK.split(text)):
        if piece.lower() in ("closed", "shut"):
            yield ()
        elif bare := " ".join(_GLUE.sub(" ", piece).split()).strip(" -–—"):
            yield (_span(bare),)


def _span(written: str) -> Span:
    text = f"open {written}"  # The cue lets a bare "9-5" be read as times.
    first, last = find_clocks(text)
    is_whole = text[: first.start] == "open " and not text[last.end :].strip(".")
    if not (is_whole and _RANGE_MARK.fullmatch(text, first.end, last.start)):
        raise ValueError("more than a range of times")
    opening, closing = (text[clock.start : clock.end] for clock in (first, last))
    if not any(clock.half for clock in find_clocks(f"at {opening}")):
        if not any(map(str.isalpha, closing)):
            first = replace(first, half="")  # The 24-hour clock lends no p.m.: "10:00-23:00".
        elif first.half == last.half == "p.m." and first.minutes >= _EARLIEST_DOUBTFUL_EVENING:
            raise ValueError('"8-9pm" may be an hour or a whole day')
    opens = _minutes(first, is_pm=first.minutes < _EARLIEST_BARE_MORNING)
    if last.half:
        closes = _minutes(last, is_pm=False)
        return opens, closes + DAY_MINUTES * (closes <= opens)
    may_be_night = not first.half and opens < _LATEST_BAR_OPENING and last.minutes <= _LAST_ORDERS
    is_short = last.minutes > first.minutes
    if opens < HALF_DAY and (is_short or may_be_night) and not written.startswith("0"):
        raise ValueError('"7 to 10" and "6 to 1" may be morning or evening')
    return opens, opens + ((last.minutes - first.minutes) % HALF_DAY or HALF_DAY)


def _minutes(clock: Clock, *, is_pm: bool) -> int:
    return clock.minutes + HALF_DAY * (clock.half == "p.m." if clock.half else is_pm)


def say_time(minutes: int) -> str:
    return {0: "midnight", HALF_DAY: "noon"}.get(minutes % DAY_MINUTES) or write_time(minutes)
