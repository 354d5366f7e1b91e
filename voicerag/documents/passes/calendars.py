"""A month's grid, in which only its place says on what day an event is, becomes a dated list."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise

from voicerag.documents.passes.layout import cell_texts
from voicerag.documents.tree import Grid, Line, Node, Omission, lines_in, with_children
from voicerag.text.days import DAY_NAMES
from voicerag.text.written_dates import MONTH, month_number

_Rows = Sequence[Sequence[str]]

_UNSURE = Omission(
    "a month's calendar was left out, because its dates are not sure; "
    "put its month and year right above it, and check its weekdays"
)
_MONTH = re.compile(rf"\b({MONTH})\.?(?:,? (20\d\d)\b)?", re.IGNORECASE)
# Not the "4" of "4 pm" or "4-5".
_DAY_NUMBER = re.compile(
    rf"(?:{MONTH}\.? )?(\d\d?)(?:st|nd|rd|th)?(?![\w:]|\.\d| ?[ap]\.?m\b|[-–]\d)[\s.,–-]*(.*)",
    re.I | re.S,
)
_FEWEST_WEEKDAYS = 4
_MOST_TITLE_ROWS = _LONGEST_TITLE_WORDS = 10


def with_calendars_dated(nodes: Sequence[Node]) -> Iterator[Node]:
    start = 0
    for at, node in enumerate(nodes):
        rows = cell_texts(node) if isinstance(node, Grid) and not node.is_cut_out else []
        if (top := header_of_month(rows)) is None:
            yield with_children(node, with_calendars_dated)
            continue
        above = [" ".join(dict.fromkeys(row)).strip() for row in rows[:top]]
        yield from (Line.of(text, bold=True) for text in above if text)
        before = [*map(_text, nodes[max(at - 6, start) : at]), *above]
        start = at + 1
        titles = [text for text in before if len(text.split()) <= _LONGEST_TITLE_WORDS]
        yield from _entries(rows[top + 1 :], _weekdays(rows[top]), titles)


def header_of_month(rows: _Rows) -> int | None:
    """Where the weekdays are, if the days of a month are numbered under them."""
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if weekdays := _weekdays(row):
            weeks = [_numbered(below, weekdays) for below in rows[at + 1 :]]
            # Unlike counts and hours, dates rise by one a day.
            rises = [
                w[b][0] - w[a][0] == weekdays[b] - weekdays[a]
                for w in weeks
                for a, b in pairwise(w)
            ]
            return at if sum(rises) > max(2, len(rises) / 2) else None
    return None


def _text(node: Node) -> str:
    return " ".join(line.text for line in lines_in([node]))


def _weekdays(row: Sequence[str]) -> dict[int, int]:
    """By column, counting on from Monday as 0. "S M T W T F S" is told by its order."""
    names = {
        at: cell[:3].rstrip(".").capitalize()
        for at, (before, cell) in enumerate(pairwise(["", *row]))
        if cell and (cell != before or len(cell) == 1)  # A name may be merged over two columns.
    }
    fitting = {
        at: [d for d in range(14) if DAY_NAMES[d % 7].startswith(n)] for at, n in names.items()
    }
    for first in range(7):
        days, last = {}, first - 1
        for at in filter(fitting.get, fitting):
            days[at] = last = next((day for day in fitting[at] if day > last), 14)
        if len(days) >= _FEWEST_WEEKDAYS and last < first + 7:
            return days
    return {}


def _by_day(row: Sequence[str], columns: Sequence[int]) -> tuple[list[str], list[str]]:
    """Each day's text in its first column, and what stands beside the grid."""
    end = 2 * columns[-1] - columns[-2]
    cells = [""] * end
    for start, stop in pairwise([*columns, end]):
        cells[start] = " ".join(dict.fromkeys(row[start:stop])).strip()
    return cells, [*filter(None, [*row[: columns[0]], *row[end:]])]


def _numbered(row: Sequence[str], weekdays: dict[int, int]) -> dict[int, tuple[int, str]]:
    found = {at: _DAY_NUMBER.fullmatch(cell) for at, cell in enumerate(row) if at in weekdays}
    return {at: (int(day[1]), day[2]) for at, day in found.items() if day and 0 < int(day[1]) < 32}


def _entries(rows: _Rows, weekdays: dict[int, int], titles: Sequence[str]) -> Iterator[Node]:
    parted = [_by_day(row, list(weekdays)) for row in rows]
    rows, notes = [row for row, _ in parted], [note for _, beside in parted for note in beside]
    weeks = [_numbered(row, weekdays) for row in rows]
    # The first week may open with the last days of the month before.
    days = [(row, at, day) for row, week in enumerate(weeks) for at, (day, _) in week.items()]
    start, column, number = next((each for each in days if each[2] < 22), days[0])
    named = _named_month(titles)
    if not named or not (anchor := _date(*named, number, weekdays[column] % 7)):
        yield _UNSURE
        return
    monday = anchor - timedelta(weekdays[column] + 7)
    events: dict[date, list[str]] = {}
    for row, week in zip(rows[start:], weeks[start:], strict=True):
        ahead = {at: monday + timedelta(day + 7) for at, day in weekdays.items()}
        dated = {at: text for at, (day, text) in week.items() if day == ahead[at].day}
        cells = {at: cell for at, cell in enumerate(row) if cell and at in weekdays}
        if len(cells) == len(weekdays) and len(set(cells.values())) == 1 and row is rows[-1]:
            notes.append(row[column])
            continue
        if len(week) - len(dated) > max(len(dated), 2):
            yield _UNSURE
            return
        if dated:  # What stands in a square without a date is a note.
            notes += [cell for at, cell in cells.items() if at not in week]
            monday, cells = monday + timedelta(7), dated
            yield from [_UNSURE] * (len(dated) < len(week))
        for at, text in cells.items():
            events.setdefault(monday + timedelta(weekdays[at]), []).extend(filter(None, [text]))
    for day, texts in sorted(events.items()):
        year = f", {day.year}" if named[0] else ""
        if texts:
            yield Line.of(f"{day:%A, %B} {day.day}{year}: {', '.join(texts).rstrip('.')}.")
    yield from map(Line.of, dict.fromkeys(notes))


def _named_month(titles: Sequence[str]) -> tuple[int, int] | None:
    """The year, or 0, and the month. Links to the months before and after name no year."""
    found = [each for text in titles for each in _MONTH.finditer(text) if each[1][0].isupper()]
    with_year = [each for each in found if each[2]][-1:]
    months = {month_number(each[1]) for each in with_year or found}
    years = [each[2] for each in with_year] or re.findall(r"\b20\d\d\b(?![-–/])", " ".join(titles))
    return (int(years[-1]) if years else 0, months.pop()) if len(months) == 1 else None


def _date(year: int, month: int, day: int, weekday: int) -> date | None:
    """Without a year, any will do in which the day falls on its weekday."""
    for each in [year] if year else range(2001, 2029):
        with suppress(ValueError):
            if date(each, month, day).weekday() == weekday:
                return date(each, month, day)
    return None
