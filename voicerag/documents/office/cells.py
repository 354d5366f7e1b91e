"""The filled cells of a workbook's sheets, whichever program saved them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from openpyxl.utils import get_column_letter

from voicerag.documents.office.runs import Run, line_of, written
from voicerag.documents.office.sheets import sheet_nodes
from voicerag.documents.passes.calendars import header_of_month
from voicerag.documents.passes.tables import is_withdrawn, refuse_if_vast
from voicerag.documents.tree import Grid, Line, Node, Omission

_UNNAMED = re.compile(r"(?:sheet|table|data|export)\s?\d*", re.IGNORECASE)
_NAMES_DURATION = re.compile(
    r"^(?:duration|length of)\b|\b(?:duration|length)(?: \(.*\))?:?$", re.I
)
STRUCK_BY_RULE = (
    "strikes out cells by conditional formatting, which is not applied; delete what no longer holds"
)
TEXT_BOXES = "has text boxes or controls, which are not read; move their text into cells"


@dataclass(frozen=True, slots=True)
class SheetCell:
    """`struck` is the text that is crossed out. `duration` is how 1:30 reads if it is one."""

    text: str
    bold: bool = False
    struck: str = ""
    duration: str | None = None


@dataclass(frozen=True)
class Area:
    rows: range
    columns: range


@dataclass
class Sheet:
    """Rows and columns count from 1. `failed` names the cells whose formula has no result."""

    name: str
    rows: dict[int, dict[int, SheetCell]] = field(default_factory=lambda: defaultdict(dict))
    merges: list[Area] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)

    def fail(self, row: int, column: int) -> None:
        self.failed.append(f"{get_column_letter(column)}{row}")

    def remove_unseen(self, places: Sequence[tuple[int, int]]) -> None:
        """A label is often repeated in white under itself, and still holds for those rows."""
        for row, column in places:
            above = self.rows.get(row - 1, {}).get(column)
            if above is None or above.text != self.rows[row][column].text:
                del self.rows[row][column]


def cell_of(runs: Sequence[Run], duration: str | None = None) -> SheetCell | None:
    """None if nothing is written in it."""
    text = written(line_of(runs))
    struck = "".join(run.text for run in runs if run.struck).strip()
    is_bold = all(run.bold for run in runs if run.text.strip() and not run.struck)
    return SheetCell(text, is_bold, struck, duration) if text or struck else None


def workbook_nodes(sheets: Sequence[Sheet]) -> Iterator[Node]:
    sheets = [sheet for sheet in sheets if sheet.rows or sheet.failed or sheet.omissions]
    for sheet in sheets:
        rows, bold_rows = _grid(sheet)
        is_month = header_of_month(rows) is not None
        nodes: list[Node] = [Grid.of(rows)] if is_month else [*sheet_nodes(rows, bold_rows)]
        title = "".join(n.text for n in nodes[:1] if isinstance(n, Line) and n.heading_level)
        name_adds_nothing = title and (len(sheets) == 1 or sheet.name.lower() in title.lower())
        if name_adds_nothing or (_UNNAMED.fullmatch(sheet.name) and (title or len(sheets) == 1)):
            yield from [Line.of(title, heading_level=1), *nodes[1:]] if title else nodes
        elif nodes:
            yield from [Line.of(sheet.name, heading_level=1), *nodes]
        if sheet.failed:
            yield Omission(
                f"cell {sheet.failed[0]} of sheet {sheet.name!r} has a formula without a result "
                f"({len(sheet.failed)} in all); fix it in a spreadsheet program and save"
            )
        yield from (Omission(f"sheet {sheet.name!r} {what}") for what in sheet.omissions)


def within(numbers: Sequence[int], span: range) -> Sequence[int]:
    """Those of the sorted numbers that are in the span, however long it is."""
    return numbers[bisect_left(numbers, span.start) : bisect_right(numbers, span.stop - 1)]


def _grid(sheet: Sheet) -> tuple[list[list[str]], set[int]]:
    """The visible cells as text, and which rows are bold. A run of empty rows becomes one."""
    numbers = sorted(sheet.rows)
    columns = sorted({column for row in sheet.rows.values() for column in row})
    refuse_if_vast(len(numbers) * len(columns))
    _spread_merges(sheet, numbers, columns)
    hidden_rows = {number for span in sheet.hidden_rows for number in within(numbers, span)}
    hidden = {column for span in sheet.hidden_columns for column in within(columns, span)}
    columns = [column for column in columns if column not in hidden]
    grid: list[list[str]] = []
    bold_rows = set()
    labels: dict[int, str] = {}
    hidden_until = {span.start: span.stop for span in sheet.hidden_rows}
    expected = 0
    for number in numbers:
        while expected < number and expected in hidden_until:
            expected = hidden_until[expected]
        if number > expected:
            grid.append([])
        expected = max(expected, number + 1)
        cells = [sheet.rows[number].get(column, SheetCell("")) for column in columns]
        texts = list(_texts(cells, labels))
        if number in hidden_rows or not any(texts) or is_withdrawn(cells[0].struck, texts):
            continue
        if all(cell.bold for cell in cells if cell.text):
            bold_rows.add(len(grid))
        labels |= {
            at: cell.text for at, cell in enumerate(cells) if cell.text and not cell.duration
        }
        grid.append(texts)
    return grid, bold_rows


def _spread_merges(sheet: Sheet, numbers: Sequence[int], columns: Sequence[int]) -> None:
    """A merged cell holds for each row and column under it in which anything is written."""
    covered = 0
    for area in sheet.merges:
        if corner := sheet.rows.get(area.rows.start, {}).get(area.columns.start):
            # A merge from the first column is a title or a row's label, and is said once a row.
            is_label = area.columns.start == columns[0]
            under, beside = within(numbers, area.rows), within(columns, area.columns)
            refuse_if_vast(covered := covered + len(under) * len(beside))
            blank = replace(corner, text="") if is_label else corner
            for number in under:
                sheet.rows[number] |= dict.fromkeys(beside, blank) | {beside[0]: corner}


def _texts(cells: Sequence[SheetCell], labels_above: dict[int, str]) -> Iterator[str]:
    """A format cannot tell a length of time from a time of day, but a label can."""
    filled = [cell.text for cell in cells if cell.text]
    beside = filled[0] if len(filled) == 2 else ""
    for at, cell in enumerate(cells):
        labels = (beside, labels_above.get(at, ""))
        if cell.text and cell.duration and any(map(_NAMES_DURATION.search, labels)):
            yield cell.duration
        else:
            yield cell.text
