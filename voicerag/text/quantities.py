"""Every time, price, count, duration, percentage, phone number and date in a text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from voicerag.text.amounts import find_amounts
from voicerag.text.numerals import ONES, TEENS, TENS
from voicerag.text.patterns import FLAGS
from voicerag.text.phones import find_phones
from voicerag.text.quantity import Kind, Quantity
from voicerag.text.times import find_times
from voicerag.text.written_dates import MONTH, find_written_dates

__all__ = ["Kind", "Quantity", "find_quantities"]

_FIGURE = re.compile(rf"\d|\b(?:{ONES}|{TEENS}|{TENS}|zero|{MONTH}|noon|mid(?:day|night))", FLAGS)
_TAKEN = "\0"
_SPACES = str.maketrans("\n\t\r\xa0\u2009\u202f", " " * 6)


def find_quantities(text: str) -> list[Quantity]:
    """Quantities in order, never overlapping. A range gives one for each end."""
    found = []
    remaining = list(text.translate(_SPACES))
    # Of a sentence without a figure, only "a week" and the like are left to find.
    finders = (find_phones, _find_dates, find_times) if _FIGURE.search(text) else ()
    for find in (*finders, find_amounts):
        for quantity in find("".join(remaining)):
            span = slice(quantity.start, quantity.end)
            remaining[span] = _TAKEN * len(quantity.text)
            found.append(replace(quantity, text=text[span]))
    return sorted(found, key=lambda quantity: quantity.start)


def _find_dates(text: str) -> Iterator[Quantity]:
    for date in find_written_dates(text):
        key = ("date", date.year, date.month, date.day)
        yield Quantity("date", key, "", text[date.start : date.end], date.start, date.end)
