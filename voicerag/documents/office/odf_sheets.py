"""The sheets of an OpenDocument spreadsheet, in which one element may stand for a million rows."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from math import isclose

from voicerag.documents.office.cell_formats import (
    EPOCH,
    cell_text,
    clock_as_duration,
    written_number,
)
from voicerag.documents.office.cells import (
    STRUCK_BY_RULE,
    TEXT_BOXES,
    Area,
    Sheet,
    SheetCell,
    cell_of,
)
from voicerag.documents.office.odf_styles import Styles
from voicerag.documents.office.odf_text import TextReader, repeats
from voicerag.documents.office.office_xml import Element, is_true
from voicerag.documents.office.runs import Run
from voicerag.documents.passes.tables import refuse_if_vast

_PERIOD = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_ONE_SEPARATOR = re.compile(r"(?<![\d.,])(\d{1,3})[.,](\d{3})(?![.,]?\d)")
_PARTS_OF_A_DAY = (1, 24, 1440, 86_400)
_USUAL_FORMATS = {"date": "d mmmm yyyy h:mm", "time": "h:mm:ss"}
# More copies of a row say nothing new.
_MOST_COPIES = 3
_NUMBERS = ("float", "currency", "percentage")


def visible_sheets(body: Element, text: TextReader, styles: Styles) -> Iterator[Sheet]:
    reader = _Reader(text, styles)
    for table in body.iterfind("table"):
        display = styles.setting("table", table.get("style-name"), "table-properties/@display")
        if display != "false":
            yield reader.sheet(table)


class _Reader:
    def __init__(self, text: TextReader, styles: Styles) -> None:
        self._text = text
        self._styles = styles
        self._filled = 0

    def sheet(self, table: Element) -> Sheet:
        sheet = Sheet(table.get("name", "Sheet"))
        columns = list(_placed(table.iter("table-column"), "columns"))
        sheet.hidden_columns = [span for span, column in columns if _is_hidden(column)]
        starts = [span.start for span, _ in columns]
        defaults = [None, *(column.get("default-cell-style-name") for _, column in columns)]
        for rows, row in _placed(table.iter("table-row"), "rows"):
            sheet.hidden_rows += [rows] * _is_hidden(row)
            for span, cell in _placed(row, "columns"):
                usual = row.get("default-cell-style-name", defaults[bisect_right(starts, span[0])])
                if len(cell) or cell.get("value-type") or cell.get("formula"):
                    self._add(cell, cell.get("style-name", usual), Area(rows, span), sheet)
        if any(map(self._styles.strikes, set(table.xpath(".//@apply-style-name")))):
            sheet.omissions.append(STRUCK_BY_RULE)
        shapes = "shapes/control | .//p[not(parent::*[contains(name(), 'table-cell')])][string()]"
        if table.xpath(f"({shapes})[not(ancestor::annotation or ancestor::content-validation)]"):
            sheet.omissions.append(TEXT_BOXES)
        return sheet

    def _add(self, cell: Element, style: str | None, area: Area, sheet: Sheet) -> None:
        row, column = area.rows.start, area.columns.start
        is_unfilled = cell.get("formula") and not cell.get("value-type") and not len(cell)
        if cell.get("value-type") == "error" or is_unfilled:
            sheet.fail(row, column)
        elif cell.tag == "table-cell" and (found := self._cell(cell, style)):
            rows = area.rows[:_MOST_COPIES]
            self._filled += len(rows) * len(area.columns)
            refuse_if_vast(self._filled)
            for number in rows:
                sheet.rows[number] |= dict.fromkeys(area.columns, found)
            height, width = (repeats(cell, f"{side}-spanned") for side in ("rows", "columns"))
            if height * width > 1:
                sheet.merges.append(Area(range(row, row + height), range(column, column + width)))

    def _cell(self, cell: Element, style: str | None) -> SheetCell | None:
        """The file holds the text that each cell shows, but a date in it may be in any order."""
        look = replace(self._styles.look("table-cell", style or "Default", Run("")), is_white=False)
        runs = [Run(self._text.field(control) or "") for control in cell.iterfind("control")]
        has_box = bool(runs)
        for paragraph in cell.iterfind("p"):
            runs += [*self._text.runs(paragraph, look, []), Run("\n")]
        kind, shown = cell.get("value-type"), "".join(run.text for run in runs).strip()
        duration = None
        if not has_box and (kind == "boolean" or (kind == "float" and shown in ("TRUE", "FALSE"))):
            text = "Yes" if is_true(cell.get("boolean-value", cell.get("value"))) else "No"
        elif not has_box and kind in _NUMBERS:
            number = float(cell.get("value", 0))
            usual = cell_text(number, "0.##%" if kind == "percentage" else "General")
            text = written_number(_in_english(shown, number) if runs else usual, number)
        elif kind in _USUAL_FORMATS:
            days = _days(cell.get(f"{kind}-value"))
            codes = self._styles.date_format(style) or _USUAL_FORMATS[kind]
            text, duration = cell_text(days, codes), clock_as_duration(days, codes)
        elif runs:
            return cell_of(runs)
        else:
            text = cell.get("string-value", "")
        return cell_of([replace(look, text=text)], duration)


def _in_english(shown: str, number: float) -> str:
    """The cell's value tells whether "1.200" is twelve hundred, and what "###" stands for."""
    if re.fullmatch(r"#+|-?[\d.,]+E[+-]\d+", shown):
        return cell_text(number, "General")
    figure = _ONE_SEPARATOR.search(shown)
    if not figure or "%" in shown:
        return shown
    thousands = int(figure[1] + figure[2])
    for value, mark in ((thousands, ","), (thousands / 1000, ".")):
        if isclose(abs(number), value, rel_tol=0.001):
            return shown.replace(figure[0], figure[1] + mark + figure[2])
    return shown


def _placed(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    start = 1
    for element in elements:
        span = range(start, start + repeats(element, f"{what}-repeated"))
        yield span, element
        start = span.stop


def _is_hidden(line: Element) -> bool:
    """Of a row or column. Not if a filter hides it, or its group is folded."""
    return line.get("visibility") == "collapse" and not line.xpath("ancestor::*[@display='false']")


def _days(value: str) -> float:
    if period := _PERIOD.fullmatch(value):
        parts = zip(period.groups()[1:], _PARTS_OF_A_DAY, strict=True)
        return sum(float(count or 0) / per_day for count, per_day in parts) * (
            -1 if period[1] else 1
        )
    return (datetime.fromisoformat(value).replace(tzinfo=None) - EPOCH) / timedelta(days=1)
