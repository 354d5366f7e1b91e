"""Settling whether a document's dates in digits put the day or the month first."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from voicerag.documents.document import Block, Table
from voicerag.documents.passes.pieces import with_text
from voicerag.text.patterns import splice
from voicerag.text.written_dates import (
    MONTH_NAMES,
    WrittenDate,
    find_written_dates,
    puts_day_first,
)

_TWO_NUMBERS = re.compile(r"(?<!\d)(\d\d?)[-/.](\d\d?)(?!\d)")
_STATED_ORDER = re.compile(r"\b(?:(dd?[-/.]mm?)|mm?[-/.]dd?)[-/.]yy(?:yy)?\b", re.IGNORECASE)
_DATE_COLUMN = re.compile(r"\b(?:dates?|day|when|starts?|ends?|deadline|from|until)\b", re.I)
# A cell such as "25/12" has only its column's name to show that it is a date.
_CUE = "on "


@dataclass(frozen=True)
class Settled:
    """`warning` is set if some dates had to be guessed in a document that uses both orders."""

    blocks: tuple[Block, ...]
    warning: str | None = None


def settle_dates(blocks: Sequence[Block], country: str) -> Settled:
    """Names the month of each date in digits, unless document and country both put it first.

    15/04/2027 or "DD/MM/YYYY" shows the document's order. Without one, the country's is taken.
    """
    examples: dict[str, str] = {}

    def note(text: str) -> str:
        if stated := _STATED_ORDER.search(text):
            examples.setdefault("day" if stated[1] else "month", stated[0])
        for date in _in_digits(text, day_first=False):
            written = text[date.start : date.end]
            first, second = map(int, _TWO_NUMBERS.findall(written)[0])
            if first != second:
                order = "day" if first > 12 else "month" if second > 12 else "either"
                examples.setdefault(order, written)
        return text

    for block in blocks:
        _changed(block, note)
    shown = examples.keys() - {"either"}
    usual = puts_day_first(country)
    day_first = shown == {"day"} if len(shown) == 1 else usual
    warning = None
    if len(examples) == 3:
        warning = (
            f"its dates put both the day first ({examples['day']}) and the month first "
            f"({examples['month']}), so {examples['either']} is read with the "
            f"{'day' if day_first else 'month'} first, as in {country}; write the months' names"
        )

    def name_months(text: str) -> str:
        dates = _in_digits(text, day_first=day_first)
        return splice(text, ((date.start, date.end, _named(date, usual)) for date in dates))

    if not usual and "day" not in shown:
        return Settled(tuple(blocks))
    return Settled(tuple(_changed(block, name_months) for block in blocks), warning)


def _in_digits(text: str, *, day_first: bool) -> Iterator[WrittenDate]:
    for date in find_written_dates(text, day_first=day_first) if _TWO_NUMBERS.search(text) else ():
        if _TWO_NUMBERS.match(text, date.start, date.end) and not re.search(
            "[A-Za-z]", text[date.start : date.end]
        ):
            yield date


def _named(date: WrittenDate, day_first: bool) -> str:
    month = MONTH_NAMES[date.month - 1]
    if day_first:
        return f"{date.day} {month} {date.year or ''}".strip()
    return f"{month} {date.day}, {date.year}" if date.year else f"{month} {date.day}"


def _changed(block: Block, change: Callable[[str], str]) -> Block:
    if not isinstance(block, Table):
        return with_text(block, change)
    dated = {at for at, name in enumerate(block.header) if _DATE_COLUMN.search(name)}
    rows = tuple(
        tuple(
            change(_CUE + cell).removeprefix(_CUE) if at in dated else change(cell)
            for at, cell in enumerate(row)
        )
        for row in block.rows
    )
    return replace(block, header=tuple(map(change, block.header)), rows=rows)
