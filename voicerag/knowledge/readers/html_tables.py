"""The cells of an HTML table, each in every place that it covers."""

import re
from collections.abc import Iterator

from bs4 import Tag

from voicerag.knowledge.readers.html_text import HEADINGS, text_of
from voicerag.knowledge.readers.lines import join_lines
from voicerag.knowledge.readers.pieces import Piece, Text, plain
from voicerag.knowledge.readers.tables import table_pieces

_TICK_OR_CROSS = re.compile(r"yes|no|(?:not )?(?:included|available)", re.IGNORECASE)
_MAX_SPAN = 50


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
    rows = [row.find_all(["td", "th"], recursive=False) for row in table.find_all("tr")]
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            columns = range(column, column + _span(cell, "colspan"))
            text = _cell_text(cell)
            for covered in grid[number : number + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, text))
    width = max((max(row, default=-1) + 1 for row in grid), default=0)
    cells = [[row.get(at, "") for at in range(width)] for row in grid]
    for row, texts in zip(rows, cells, strict=True):
        if row and not any(texts[1:]) and (len(row) == 1 or row[0].find(HEADINGS)):
            texts[:] = [texts[0]] * width  # It names the rows below it.
    has_header = bool(rows) and all(cell.name == "th" for cell in rows[0][1:])
    yield from table_pieces(cells, has_header=has_header or table.thead is not None)


def _cell_text(cell: Tag) -> str:
    if text := join_lines([line for line in map(plain, text_of(cell).split("\n")) if line]):
        return text
    picture = cell.select_one("[alt], [aria-label]")
    label = str(picture.get("alt") or picture.get("aria-label") or "") if picture else ""
    return label if _TICK_OR_CROSS.fullmatch(label) else ""


def _span(cell: Tag, name: str) -> int:
    written = str(cell.get(name, "")).strip()
    return min(max(int(written), 1), _MAX_SPAN) if written.isdecimal() else 1
