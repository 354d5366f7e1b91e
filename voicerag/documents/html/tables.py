"""The cells of an HTML table, each in every place that it covers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bs4 import Tag

from voicerag.documents.html.text import HEADINGS, text_of
from voicerag.documents.lines import holds_fact, join_lines
from voicerag.documents.passes.tables import table_pieces
from voicerag.documents.pieces import Omission, Piece, Text, plain

# Browsers take no wider cell either.
_WIDEST_SPAN = 1000
# Merged cells are written out, which may make a table this many times longer, past a free start.
_MOST_GROWTH = 10
_FREE_CHARACTERS = 50_000


@dataclass(frozen=True)
class _Cell:
    text: str
    columns: range
    rows: range


def is_layout(table: Tag) -> bool:
    """Whether it only arranges the page: a cell holds a table, or a heading and its text."""
    if table.get("role") == "presentation" or table.find("table"):
        return True
    cells = table.find_all("td")
    return any(
        (heading := cell.find(HEADINGS)) and plain(text_of(heading)) != plain(text_of(cell))
        for cell in cells
    )


def html_table_pieces(table: Tag) -> Iterator[Piece]:
    if table.caption:
        yield Text(text_of(table.caption), bold=True)
    groups = [[row.find_all(["td", "th"], recursive=False) for row in g] for g in _groups(table)]
    rows = [row for group in groups for row in group]
    opening = plain(text_of(table)[:200])[:40]
    if (cells := _grid(groups)) is None:
        yield Omission(f'the table from "{opening}" on has too many merged cells; unmerge them')
        return
    hidden = (tag for tag in table.find_all("template") if tag.has_attr("hidden") and tag.td)
    if any(re.search(r"\d", text_of(tag)) for tag in hidden):
        yield Omission(
            f'the hidden rows of the table from "{opening}" on were left out; '
            "show them and save the page again, or delete them"
        )
    has_header = bool(rows) and all(cell.name == "th" for cell in rows[0][1:])
    is_unfilled = not any(map(any, cells[1:])) and (len(rows) > 1 or (table.thead and table.tbody))
    if has_header and is_unfilled and any(cells[0][1:]) and not holds_fact(" ".join(cells[0])):
        yield Omission(f'the table headed "{opening}" has no rows; save the page once it is filled')
        return
    for row, texts in zip(rows, cells, strict=True):
        if row and not any(texts[1:]) and (len(row) == 1 or row[0].find(HEADINGS)):
            texts[:] = [texts[0]] * len(texts)  # It names the rows below it.
    yield from table_pieces(cells, has_header=has_header or table.thead is not None)


def _groups(table: Tag) -> list[list[Tag]]:
    """The rows that show, by head, body and foot. No cell reaches beyond its group."""
    groups: dict[int, list[Tag]] = {}
    for row in table.find_all("tr"):
        holder = row.find_parent(["template", "thead", "tbody", "tfoot", "table"])
        if holder is not None and holder.name != "template":
            groups.setdefault(id(holder), []).append(row)
    return list(groups.values())


def _grid(groups: Sequence[Sequence[Sequence[Tag]]]) -> list[list[str]] | None:
    """Only the columns in which a cell starts. None if that is still far more than was written."""
    placed: list[_Cell] = []
    number, budget = 0, _FREE_CHARACTERS
    for group in groups:
        end = number + len(group)
        above: list[_Cell] = []
        for row in group:
            own = list(_placed(row, above, range(number, end)))
            placed += own
            number += 1
            budget += sum(_MOST_GROWTH * (len(cell.text) + 1) for cell in own) - len(above)
            if budget < 0:
                return None
            above = [cell for cell in (*above, *own) if number in cell.rows]
    starts = sorted({cell.columns.start for cell in placed})
    budget -= number * len(starts)
    if budget < 0:
        return None
    places = {start: place for place, start in enumerate(starts)}
    grid = [[""] * len(starts) for _ in range(number)]
    for cell in placed:
        first = places[cell.columns.start]
        width = sum(start in cell.columns for start in starts[first : first + len(cell.columns)])
        if (budget := budget - len(cell.text) * width * len(cell.rows)) < 0:
            return None
        for covered in cell.rows:
            grid[covered][first : first + width] = [cell.text] * width
    return grid


def _placed(row: Sequence[Tag], above: Sequence[_Cell], rows_left: range) -> Iterator[_Cell]:
    taken = sorted((cell.columns for cell in above), key=lambda span: span.start, reverse=True)
    column = 0
    for cell in row:
        while taken and taken[-1].start <= column:
            column = max(column, taken.pop().stop)
        columns = range(column, column + min(_span(cell, "colspan") or 1, _WIDEST_SPAN))
        text = join_lines([line for line in map(plain, text_of(cell).split("\n")) if line])
        yield _Cell(text, columns, rows_left[: _span(cell, "rowspan") or None])
        column = columns.stop


def _span(cell: Tag, name: str) -> int:
    written = re.match(r"\s*(\d{1,9})", str(cell.get(name, "")))
    return int(written[1]) if written else 1
