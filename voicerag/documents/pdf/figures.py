"""Prices on a printed page, which are said only where it is sure what each is for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from voicerag.documents.lines import is_value
from voicerag.documents.marks import LEVEL_FORMS
from voicerag.documents.pdf.lines import Grid, Line, Part

# Fee sheets and menus often print no currency.
PRICE = re.compile(r"[$£€] ?\d[\d,]*+(?:\.\d\d)?+|(?<![\d.])\d[\d,]*+\.\d\d(?![.\d])")
_TWO_PRICES = re.compile(rf"(?:{PRICE.pattern}) (?:{PRICE.pattern})(?! ?[^\W\d]| ?[(/])")
_NUMBER = re.compile(r"[$£€(-]* ?\d[\d,.]*[)%]?[*†]*")


def levelled(text: str) -> str:
    """With raised cents on the line, which is enough to tell a figure from words."""
    return " ".join(text.translate(LEVEL_FORMS).split())


def is_price(text: str) -> bool:
    return bool(PRICE.fullmatch(levelled(text).rstrip("*†")))


def is_figure(text: str) -> bool:
    """A price or a bare number, other than a year."""
    text = levelled(text)
    return bool(_NUMBER.fullmatch(text)) and not re.fullmatch(r"(?:19|20)\d\d", text)


def is_amount(text: str) -> bool:
    """A figure, a time or a word such as "Free", which does not say what it is for."""
    return is_figure(text) or is_value(text)


def only_sure(parts: Sequence[Part], lost: Sequence[list[tuple[str, str]]]) -> Iterator[Part]:
    """What is left out is added to the list in `lost` for its page."""
    stacked = {a.page for a, b in pairwise(parts) if _is_lone_price(a) and _is_lone_price(b)}
    for part in parts:
        left_out = lost[part.page]
        if isinstance(part, Grid):
            rows = _sure_rows(part.rows) if part.is_sure and not _are_abreast(part.rows[0]) else []
            left_out += [("unsure", " ".join(row)) for row in part.rows if row not in rows]
            if len(rows) > part.has_header or rows == part.rows:
                yield replace(part, rows=rows)
            else:
                left_out += [("unsure", " ".join(row)) for row in rows]
        elif _are_abreast([phrase.text for phrase in part.phrases]):
            left_out.append(("unsure", part.text))
        elif part.page in stacked and _is_lone_price(part):
            # It would be taken for the price of whatever line came before it.
            left_out.append(("unsure", part.text))
        else:
            yield part


def _are_abreast(cells: Sequence[str]) -> bool:
    """Prices side by side mean nothing without a header."""
    return any(is_price(a) and is_price(b) and a != b for a, b in pairwise(cells))


def _is_lone_price(part: Part) -> bool:
    return isinstance(part, Line) and is_price(part.text)


def _sure_rows(rows: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Without those in which prices run together, or nothing says what they are for."""
    unnamed = [row for row in rows if any(row) and all(map(is_price, filter(None, row)))]
    # One row of prices may take its meaning from the header alone.
    is_headed = len(rows) == 2 and unnamed == rows[1:]
    return [
        row
        for row in rows
        if (is_headed or row not in unnamed)
        and not any(map(_TWO_PRICES.search, map(levelled, row)))
    ]
