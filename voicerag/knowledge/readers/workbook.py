"""Excel workbooks."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook

from voicerag.knowledge.document import Heading
from voicerag.knowledge.readers.cell_formats import cell_text
from voicerag.knowledge.readers.pieces import Omission, Piece
from voicerag.knowledge.readers.sheets import TITLE_LEVEL, sheet_pieces
from voicerag.knowledge.readers.unpacking import office_package

_UNNAMED = re.compile(r"(?:sheet|table|data|export)\s?\d*", re.IGNORECASE)
_Cells = dict[tuple[int, int], Any]

# openpyxl warns of styling that it would lose on saving, which never happens here.
warnings.filterwarnings("ignore", module="openpyxl")


def read(data: bytes) -> Iterator[Piece]:
    book = load_workbook(office_package(data), data_only=True)
    formulas = load_workbook(office_package(data))
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    sheets = [
        sheet for sheet in sheets if any(c.value for c in _cells(formulas[sheet.title]).values())
    ]
    for sheet in sheets:
        pieces = list(sheet_pieces(*_grid(sheet)))
        first = pieces[0] if pieces else None
        title = first.text if isinstance(first, Heading) and first.level == TITLE_LEVEL else ""
        name_adds_nothing = title and (len(sheets) == 1 or sheet.title.lower() in title.lower())
        if name_adds_nothing or (_UNNAMED.fullmatch(sheet.title) and (title or len(sheets) == 1)):
            yield from [Heading(1, title), *pieces[1:]] if title else pieces
        else:
            yield from [Heading(1, sheet.title), *pieces]
        if failed := _without_results(sheet, formulas[sheet.title]):
            yield Omission(
                f"cell {failed[0]} of sheet {sheet.title!r} has a formula without a result "
                f"({len(failed)} in all); fix it in a spreadsheet program and save"
            )


def _cells(sheet: Any) -> _Cells:
    # The public iterators fill in every gap: billions of cells, if one was styled far away.
    return dict(sheet._cells)


def _without_results(sheet: Any, formulas: Any) -> list[str]:
    written = _cells(formulas)
    return [
        cell.coordinate
        for place, cell in _cells(sheet).items()
        if cell.data_type == "e"
        or (cell.value is None and cell.data_type == "n" and written[place].data_type == "f")
    ]


def _grid(sheet: Any) -> tuple[list[list[str]], set[int]]:
    """The visible cells as text, and which rows are bold. A run of empty rows becomes one."""
    cells = _cells(sheet)
    for merged in sheet.merged_cells.ranges:
        corner = cells.get((merged.min_row, merged.min_col))
        # A merge from the first column is a title; any other holds for each column under it.
        is_title = merged.min_col <= sheet.min_column and merged.max_col > merged.min_col
        if corner is not None and not is_title:
            cells |= dict.fromkeys(merged.cells, corner)
    hidden_columns = [span for span in sheet.column_dimensions.values() if span.hidden]
    hidden_rows = {number for number, row in sheet.row_dimensions.items() if row.hidden}
    if sheet.auto_filter.ref:  # A filter hides rows that still hold.
        hidden_rows = set()
    rows: dict[int, dict[int, Any]] = defaultdict(dict)
    for (row, column), cell in cells.items():
        is_hidden = row in hidden_rows or any(s.min <= column <= s.max for s in hidden_columns)
        if cell.value is not None and cell.data_type != "e" and not (is_hidden or cell.font.strike):
            rows[row][column] = cell
    columns = sorted({column for row in rows.values() for column in row})
    grid: list[list[str]] = []
    bold_rows = set()
    for number, row_cells in sorted(rows.items()):
        if number - 1 not in rows and number - 1 not in hidden_rows:
            grid.append([])
        if all(cell.font.bold for cell in row_cells.values()):
            bold_rows.add(len(grid))
        texts = {at: cell_text(cell.value, cell.number_format) for at, cell in row_cells.items()}
        grid.append([texts.get(column, "") for column in columns])
    return grid, bold_rows
