"""Excel workbooks.

The XML is read directly, because openpyxl makes an object for every place that a merge covers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from voicerag.documents.grouping import gathered
from voicerag.documents.lines import plain
from voicerag.documents.office.cell_formats import EPOCH, cell_text, clock_as_duration
from voicerag.documents.office.cells import (
    STRUCK_BY_RULE,
    TEXT_BOXES,
    Area,
    Sheet,
    SheetCell,
    cell_of,
    workbook_nodes,
)
from voicerag.documents.office.office_xml import (
    Element,
    Package,
    is_set,
    is_true,
    without_namespaces,
)
from voicerag.documents.office.runs import RISES, Run, tick_box
from voicerag.documents.tree import Node
from voicerag.documents.unpacking import refuse_if_large

_MAC_EPOCH = EPOCH + timedelta(days=1462)
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
# openpyxl's copy of the accounting format lacks the semicolons between its sections.
_FORMATS = BUILTIN_FORMATS | {44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'}
_RED_FORMATS = [str(number) for number, code in _FORMATS.items() if "[Red]" in code]


@dataclass(frozen=True)
class _Band:
    """A row, or some columns, with its depth in the sheet's outline."""

    span: range
    hidden: bool
    level: int


def read(data: bytes) -> Iterator[Node]:
    package = Package(data)
    part = package.main_part("workbook")
    reader = _Reader(package, part)
    paths = package.related(part, "worksheet")
    sheets = [
        reader.sheet(unescape(entry.get("name")), path)
        for entry in package.xml(part).iterfind("sheets/sheet")
        if entry.get("state", "visible") == "visible" and (path := paths.pop(entry.get("r-id"), ""))
    ]
    return workbook_nodes(sheets)


class _Reader:
    def __init__(self, package: Package, part: str) -> None:
        self._package = package
        self._strings = package.related_xml(part, "sharedStrings").findall("si")
        self._characters = 0
        counts_from_1904 = package.xml(part).xpath("workbookPr/@date1904")
        self._epoch: datetime = _MAC_EPOCH if any(map(is_true, counts_from_1904)) else EPOCH
        styles = package.related_xml(part, "styles")
        fonts = dict(enumerate(map(_look, styles.iterfind("fonts/font"))))
        formats = _FORMATS | {
            int(entry.get("numFmtId")): entry.get("formatCode")
            for entry in styles.iterfind("numFmts/numFmt")
        }
        self._styles = {
            str(index): (
                fonts.get(int(style.get("fontId", 0)), Run("")),
                formats.get(int(style.get("numFmtId", 0)), "General"),
            )
            for index, style in enumerate(styles.iterfind("cellXfs/xf"))
        }
        self._unseen_styles = set(_unseen_styles(styles, package.related_xml(part, "theme")))
        changes = enumerate(styles.iterfind("dxfs/dxf"))
        self._striking = {str(at) for at, change in changes if is_set(change.find("font/strike"))}

    def sheet(self, name: str, part: str) -> Sheet:
        sheet = Sheet(name)
        rows: list[_Band] = []
        columns: list[_Band] = []
        tables = self._package.related(part, "table").values()
        filters = [area for path in tables for area in _filtered(self._package.xml(path))]
        number, strikes_by_rule = 0, False
        wanted = ("row", "col", "mergeCell", "autoFilter", "sheetPr", "cfRule", "picture")
        is_filtering = False
        unseen: list[tuple[int, int]] = []
        is_repainted = bool(tables)
        for element in self._package.stream(part, *wanted):
            tag = element.tag.rpartition("}")[2]
            if tag == "row":
                number = int(element.get("r", number + 1))
                rows += _band(element, range(number, number + 1), "ht")
                unseen += self._read_row(element, number, sheet)
            elif tag == "col":
                span = range(int(element.get("min")), int(element.get("max")) + 1)
                columns += _band(element, span, "width")
            elif tag == "mergeCell":
                sheet.merges.append(_area(element.get("ref")))
            elif tag == "autoFilter":
                filters += _filtered(without_namespaces(element))
            elif tag == "sheetPr":
                is_filtering = is_true(element.get("filterMode"))
            else:  # A rule or a background picture may put any colour behind a cell.
                is_repainted = True
                strikes_by_rule |= element.get("dxfId") in self._striking
        sheet.remove_unseen([] if is_repainted else unseen)
        if is_filtering and not filters:  # An advanced filter does not record its range here.
            filters = [range(1, _LAST_ROW + 1)]
        sheet.hidden_rows = [r for r in _hidden(rows) if not any(r.start in f for f in filters)]
        sheet.hidden_columns = list(_hidden(columns))
        if strikes_by_rule:
            sheet.omissions.append(STRUCK_BY_RULE)
        self._read_drawings(part, sheet)
        return sheet

    def _read_row(self, row: Element, number: int, sheet: Sheet) -> list[tuple[int, int]]:
        """Gives the places of the cells that are written in the colour of their fill."""
        column, unseen = 0, []
        for cell in row.iterchildren("{*}c"):
            column = coordinate_to_tuple(place)[1] if (place := cell.get("r")) else column + 1
            if not len(cell):
                continue
            kind, value = without_namespaces(cell).get("t", "n"), cell.findtext("v")
            if kind == "e" or (kind != "str" and not value and cell.find("f") is not None):
                sheet.fail(number, column)
            elif found := self._cell(cell, kind, value or ""):
                sheet.rows[number][column] = found
                if cell.get("s") in self._unseen_styles and not self._is_rich(cell):
                    unseen.append((number, column))
        return unseen

    def _is_rich(self, cell: Element) -> bool:
        string = self._strings[int(cell.findtext("v"))] if cell.get("t") == "s" else cell
        return string.find(".//rPr") is not None

    def _cell(self, cell: Element, kind: str, value: str) -> SheetCell | None:
        look, number_format = self._styles.get(cell.get("s", "0"), (Run(""), "General"))
        if kind in ("n", "d") and value:
            number = float(value) if kind == "n" else to_excel(from_ISO8601(value), self._epoch)
            text = cell_text(number, number_format, self._epoch)
            return cell_of([replace(look, text=text)], clock_as_duration(number, number_format))
        if kind == "b":
            return cell_of([replace(look, text="Yes" if is_true(value) else "No", font="")])
        rich = self._strings[int(value)] if kind == "s" and value else cell.find("is")
        runs = [replace(look, text=unescape(value))] if rich is None else [*_rich_runs(rich, look)]
        # One long shared string can fill any number of cells.
        self._characters += sum(len(run.text) + 1 for run in runs)
        refuse_if_large(self._characters)
        found = cell_of(runs)
        if found and found.text:
            return replace(found, text=cell_text(found.text, number_format))
        return found

    def _read_drawings(self, part: str, sheet: Sheet) -> None:
        """A tick box floats over the sheet. It is read into the cell at its left edge."""
        for path in self._package.related(part, "vmlDrawing").values():
            for shape in self._package.xml(path, lenient=True).xpath(
                "shape[ClientData[@ObjectType='Checkbox' or @ObjectType='Radio']/Anchor]"
            ):
                if "visibility:hidden" in shape.get("style", ""):
                    continue
                left, _, top, _, _, _, bottom, _ = shape.findtext("ClientData/Anchor").split(",")
                row = sheet.rows[(int(top) + int(bottom)) // 2 + 1]
                is_ticked = shape.findtext("ClientData/Checked", "").strip() == "1"
                box = tick_box(is_ticked, shape.xpath("string(textbox)"))
                under = row.get(int(left) + 1, SheetCell("")).text
                is_linked = under in ("Yes", "No")
                row[int(left) + 1] = SheetCell(plain(box if is_linked else f"{box} {under}"))
        drawing = self._package.related_xml(part, "drawing")
        if drawing.xpath(".//sp[not(nvSpPr/cNvPr/@hidden='1')]//t[normalize-space()]"):
            sheet.omissions.append(TEXT_BOXES)
        if not sheet.rows and drawing.xpath(".//pic"):
            sheet.omissions.append("has a picture and no text; type out what it says")


def _look(font: Element) -> Run:
    alignment, name = (font.xpath(f"string({path}/@val)") for path in ("vertAlign", "(name|rFont)"))
    return Run(
        "",
        bold=is_set(font.find("b")),
        struck=is_set(font.find("strike")),
        font=name,
    ).lifted(RISES.get(alignment, 0))


def _unseen_styles(styles: Element, theme: Element) -> Iterator[str]:
    """Those whose letters have the colour of their fill, or are white and have none."""
    whites = [{"rgb": "FFFFFFFF"}, {"rgb": "00FFFFFF"}, {"indexed": "9"}]
    whites += [{"theme": "0"}] * bool(theme.xpath(".//lt1/*[@val='window' or @val='FFFFFF']"))
    fonts, fills = (
        {str(at): each for at, each in enumerate(styles.iterfind(path))}
        for path in ("fonts/font", "fills/fill")
    )
    recoloured = styles.xpath("numFmts/numFmt[contains(@formatCode, '[')]/@numFmtId")
    for index, style in enumerate(styles.iterfind("cellXfs/xf")):
        font, fill = fonts.get(style.get("fontId")), fills.get(style.get("fillId"))
        if font is None or fill is None or style.get("numFmtId") in (*recoloured, *_RED_FORMATS):
            continue
        is_bare = fill.xpath("patternFill[not(@patternType) or @patternType='none']")
        solid = fill.xpath("patternFill[@patternType='solid']/fgColor[not(@auto)]")
        behind = whites if is_bare else [dict(colour.attrib) for colour in solid]
        if any(dict(colour.attrib) in behind for colour in font.iterfind("color")):
            yield str(index)


def _rich_runs(string: Element, cell_look: Run) -> Iterator[Run]:
    """A run with a font of its own takes nothing from the cell's."""
    for run in [string, *string.iterfind("r")]:
        font = run.find("rPr")
        look = cell_look if font is None else _look(font)
        yield replace(look, text=unescape(run.findtext("t", "")))


def _area(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    rows = range(top or 1, (bottom or _LAST_ROW) + 1)
    return Area(rows, range(left or 1, (right or _LAST_COLUMN) + 1))


def _filtered(holder: Element) -> list[range]:
    """The rows under a filter that is in use. They are out of sight, but they still hold."""
    path = "descendant-or-self::autoFilter[filterColumn/*]/@ref"
    return [_area(reference).rows for reference in holder.xpath(path)]


def _band(element: Element, span: range, size: str) -> list[_Band]:
    is_hidden = is_true(element.get("hidden")) or float(element.get(size, 1)) == 0
    level = int(element.get("outlineLevel", 0))
    return [_Band(span, is_hidden, level)] if is_hidden or level else []


def _hidden(bands: list[_Band]) -> Iterator[range]:
    """What is hidden by hand. A group whose members are all out of sight is only folded."""
    folded: set[_Band] = set()
    for level in range(1, 8):
        deep = (band for band in bands if band.level >= level)
        groups = gathered(deep, lambda group, band: group[-1].span.stop == band.span.start)
        folded.update(*(group for group in groups if all(band.hidden for band in group)))
    return (band.span for band in bands if band.hidden and band not in folded)
