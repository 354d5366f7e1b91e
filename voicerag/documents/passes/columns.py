"""Arranges a table's columns so that each row can be said alone."""

import re
from collections.abc import Sequence

from voicerag.documents.document import Table

Row = tuple[str, ...]

_VALUES = {
    "time": r"\d\s?[ap]\.?m\b|\d:\d\d|^closed$|^noon$",
    "price": r"[$£€]\s?\d|\d\s?(?:cents?|dollars?|[$£€])|^free$|^no charge$",
    "phone": r"\d{3}[-. ]\d{4}",
    "number": r"^(?!(?:19|20)\d\d$)\d",
    "choice": r"^(?:yes|no)$",
}
_CURRENCIES = {"$": "$", "£": "£", "€": "€", "usd": "$", "gbp": "£", "eur": "€", "dollars": "$"}
_UNIT = r"[$£€%]|usd|gbp|eur|dollars|cents|min|minutes|hours|days|weeks|months|years"
_NAME_WITH_UNIT = re.compile(rf"(.+?),? [(\[]?(?:in )?({_UNIT})[)\]]?", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
# "12,50" and "1.200,50" can mean only one thing; alone, "1.200" is read as English.
_CONTINENTAL = re.compile(r"([$£€]?) ?(\d+|\d{1,3}(?:[. ]\d{3})+),(\d\d?)( ?[$£€%]?)")
_POINTED = re.compile(r"[$£€]? ?[1-9]\d{0,2}(?:\.\d{3})+ ?[$£€]?")
DAY = re.compile(
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun|week)(?:day)?s?|weekends?)\b", re.I
)
_PRICE_NAME = re.compile(
    r"\b(?:price|cost|fee|rate|dues|monthly|annual|per \w+)s?\b", re.IGNORECASE
)
_MOST_ROWS_TO_TURN = 12
_LONGEST_LABEL_WORDS = 6


def value_kind(cell: str) -> str | None:
    return next((kind for kind, form in _VALUES.items() if re.search(form, cell, re.I)), None)


def arranged(header: Row, rows: Sequence[Row]) -> Table:
    if len(rows) > 1 and _completes_header(header, rows[0], rows[1]):
        pairs = zip(header, rows[0], strict=True)
        header, rows = tuple(_joined_name(upper, lower) for upper, lower in pairs), rows[1:]
    if _is_on_its_side(header, rows):
        header, rows = _turned(header, rows)
    columns = [
        _with_units(name, _column_in_english([row[at] for row in rows]))
        for at, name in enumerate(header)
    ]
    if any(header) and all(value_kind(cell) for cell in columns[0][1:]):
        label = next((at for at, column in enumerate(columns) if _holds_labels(column[1:])), 0)
        columns.insert(0, columns.pop(label))
    names, *body = zip(*columns, strict=True)
    return Table(names, tuple(body))


def _is_on_its_side(header: Row, rows: Sequence[Row]) -> bool:
    """Days across the top, or plans with one row for their prices and others for other things."""
    if len(header) < 3 or not all(header[1:]) or len(rows) > _MOST_ROWS_TO_TURN:
        return False
    if all(map(DAY.match, header[1:])):
        return len(header) > 3 or bool(DAY.match(header[0]))
    priced = [row for row in rows if all(value_kind(cell) == "price" for cell in row[1:])]
    is_named = all(_PRICE_NAME.search(row[0]) for row in priced)
    return bool(priced) and is_named and (len(rows) == 1 or 2 * len(priced) <= len(rows) + 1)


def _turned(header: Row, rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    columns = list(zip(header, *rows, strict=True))
    if DAY.match(header[0]):  # No column names the rows.
        return ("Day", *[""] * len(rows)), columns
    return ("Day" if DAY.match(header[1]) else "", *columns[0][1:]), columns[1:]


def _completes_header(header: Row, row: Row, following: Row) -> bool:
    """Whether the row gives units, or names the columns under a merged header cell."""
    if all(re.fullmatch(rf"[(\[]?(?:{_UNIT})[)\]]?|", cell, re.IGNORECASE) for cell in row):
        return any(header)
    names = [name for name in header[1:] if name]
    is_merged = len(set(names)) < len(names) and row[0] in ("", header[0])
    return is_merged and not any(map(value_kind, row)) and any(map(value_kind, following))


def _joined_name(upper: str, lower: str) -> str:
    if re.fullmatch(_UNIT, lower, re.IGNORECASE):
        return f"{upper} ({lower})"
    return upper if upper == lower else f"{upper} {lower}".strip()


def _column_in_english(cells: list[str]) -> list[str]:
    """Among decimal commas, "1.200" is twelve hundred. Among values, a dash is none."""
    if any(map(value_kind, cells)):
        cells = ["" if cell in ("-", "–", "—") else cell for cell in cells]
    if any(map(_CONTINENTAL.fullmatch, cells)):
        cells = [c.replace(".", ",") if _POINTED.fullmatch(c) else c for c in cells]
    return list(map(_in_english, cells))


def _in_english(cell: str) -> str:
    if found := _CONTINENTAL.fullmatch(cell):
        return f"{found[1]}{re.sub(r'[. ]', ',', found[2])}.{found[3]}{found[4]}"
    if re.fullmatch(r"[$£€]?\d{1,3}(?: \d{3})+", cell) and len(re.sub(r"\D", "", cell)) < 7:
        return cell.replace(" ", ",")
    return re.sub(r"^(\d\d?:\d\d):00\b", r"\1", cell)


def _with_units(name: str, cells: list[str]) -> Row:
    """The column under its name; "Fee ($)" over "12.5" becomes "Fee" over "$12.50"."""
    found = _NAME_WITH_UNIT.fullmatch(name)
    is_bracketed = found and (name.endswith((")", "]")) or found[2].lower() in _CURRENCIES)
    if not found or not is_bracketed or not any(map(_BARE_NUMBER.fullmatch, cells)):
        return (name, *cells)
    unit = found[2].lower()

    def measured(number: str) -> str:
        if unit in _CURRENCIES:
            return _CURRENCIES[unit] + re.sub(r"\.\d$", r"\g<0>0", number).removesuffix(".00")
        spelled = "minutes" if unit == "min" else unit
        return (
            f"{number}%" if unit == "%" else f"{number} {spelled[: -1 if number == '1' else None]}"
        )

    return (found[1], *(measured(cell) if _BARE_NUMBER.fullmatch(cell) else cell for cell in cells))


def _holds_labels(cells: Row) -> bool:
    are_names = all(0 < len(c.split()) <= _LONGEST_LABEL_WORDS and not value_kind(c) for c in cells)
    return are_names and len(set(cells)) == len(cells)
