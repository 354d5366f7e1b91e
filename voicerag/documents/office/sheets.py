"""A spreadsheet's grid: titles, notes and one or more tables."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from voicerag.documents.lines import as_item, could_be_heading, ends_sentence
from voicerag.documents.office.cell_formats import cell_text
from voicerag.documents.passes.columns import Row, value_kind
from voicerag.documents.passes.tables import is_header, rectangle
from voicerag.documents.tree import Grid, Line, Node

_TITLE_LEVEL = 2
_DATE_STAMP = re.compile(r"\b(?:updated|revised|exported|printed|generated|created|as of)\b", re.I)
_NAMES_DATE = re.compile(r"(?<!to[ -])\bdate$|^date of\b", re.IGNORECASE)
_DAY_COUNT = re.compile(r"[3-5]\d{4}")
_ROWS_AHEAD = 5


@dataclass(frozen=True)
class _SheetRow:
    cells: Row
    bold: bool
    follows_gap: bool

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def holds_values(self) -> bool:
        return any(map(value_kind, self.cells))


def sheet_nodes(cells: Sequence[Sequence[str]], bold_rows: Container[int] = ()) -> Iterator[Node]:
    grid = rectangle(cells)
    rows = [
        _SheetRow(row, number in bold_rows, number > 0 and not any(grid[number - 1]))
        for number, row in enumerate(grid)
        if any(row)
    ]
    if _has_title(rows):
        yield Line.of(rows.pop(0).text, heading_level=_TITLE_LEVEL)
    header: Row | None = None
    body: list[Row] = []
    for index, row in enumerate(rows):
        ahead = rows[index + 1 : index + 1 + _ROWS_AHEAD]
        below = [later for later in ahead if len(later.filled) > 1]
        if _stands_alone(row, below, header, body):
            yield from _table(header, body)
            body = []
            labels_rows = header is not None and len(row.filled) == 1 and below[:1] == ahead[:1]
            is_bold = row.bold or labels_rows
            is_stamp = bool(_DATE_STAMP.search(row.text))
            yield Line.of(row.text, bold=is_bold and not is_stamp, bare=not is_stamp)
        elif header is None:
            has_others = any(later.cells != row.cells for later in below)
            has_header = has_others and (row.bold or _heads(row, below))
            header, body = (row.cells, []) if has_header else (("",) * len(row.cells), [row.cells])
        elif not body and not row.follows_gap and rows[index - 1].cells == header:
            if _is_upper_tier(header) and _opens_table(row, below, header):
                header = _under_tier(header, row.cells)
            elif row.bold and _opens_table(row, below, header):
                yield Line.of(rows[index - 1].text)
                header = row.cells
            else:
                body.append(row.cells)
        elif (row.follows_gap or not body) and _opens_table(row, below, header):
            yield from _table(header, body)
            header, body = row.cells, []
        elif row.cells != header:
            body.append(row.cells)
    yield from _table(header, body)


def _heads(row: _SheetRow, below: Sequence[_SheetRow]) -> bool:
    return is_header(row.cells, [later.cells for later in below])


def _has_title(rows: Sequence[_SheetRow]) -> bool:
    """Not if later rows are labelled as the first are: "Central" must not stand over "North"."""
    is_label = [len(row.filled) == 1 and could_be_heading(row.text) for row in rows]
    if len(rows) < 2 or not is_label[0] or rows[0].text.endswith("?"):
        return False
    if _DATE_STAMP.match(rows[0].text.lstrip("# ")):
        return False
    if len(rows[1].filled) == 1:
        return True
    is_corner_header = len(rows[0].cells) == 2 and rows[0].filled == [1]
    return not is_corner_header and not any(
        is_label[index - 1] and rows[index].cells == rows[1].cells for index in range(3, len(rows))
    )


def _stands_alone(
    row: _SheetRow, below: Sequence[_SheetRow], header: Row | None, body: Sequence[Row]
) -> bool:
    """Whether it is a label or a note, and not a row of a table with some cells left empty."""
    if header is None:
        if len(row.filled) == 1:
            return not (len(row.cells) == 2 and row.filled == [1] and below)
        # Such as "Updated: | 1 May", above the real header.
        is_apart = bool(below) and (below[0].follows_gap or len(row.filled) < len(below[0].filled))
        is_note = row.holds_values or row.cells[0].endswith(":") or _DATE_STAMP.search(row.text)
        return is_apart and bool(is_note) and not below[0].holds_values
    if row.filled != [0]:
        return False
    is_prose = (ends_sentence(row.text) and not row.text.endswith("?")) or as_item(row.text)
    return bool(row.bold or row.follows_gap or not body or row.text.isupper() or is_prose)


def _opens_table(row: _SheetRow, below: Sequence[_SheetRow], header: Row) -> bool:
    if not below or row.holds_values or row.filled[1:] != below[0].filled[1:]:
        return False
    has_other_columns = any(header) and row.filled[-1] != max(c for c, n in enumerate(header) if n)
    is_terse = all(len(cell.split()) <= 3 for cell in row.cells)
    return row.bold or (is_terse and (has_other_columns or below[0].holds_values))


def _is_upper_tier(header: Row) -> bool:
    """Whether its names stand over several columns each, by a merge or with blanks after them."""
    return not all(header[1:]) or any(left == right for left, right in pairwise(header[1:]))


def _under_tier(upper: Row, lower: Row) -> Row:
    spread: Iterator[str] = accumulate(upper[1:], lambda before, name: name or before)
    names = (" ".join(dict.fromkeys(pair)).strip() for pair in zip(spread, lower[1:], strict=True))
    return (lower[0] or upper[0], *names)


def _table(header: Row | None, body: Sequence[Row]) -> Iterator[Node]:
    if header is not None and body:
        names, *rows = rectangle([header, *body])
        if not rows[0][0]:  # In a row of units, a dash stands for none.
            rows[0] = tuple("" if cell in ("-", "–") else cell for cell in rows[0])
        columns = map(_with_dates, names, zip(*rows, strict=True))
        yield Grid.of([names, *filter(any, zip(*columns, strict=True))], is_cut_out=True)


def _with_dates(name: str, cells: Row) -> Row:
    """A date that has lost its format is a count of days, such as 47546."""
    if not _NAMES_DATE.search(name) or not all(map(_DAY_COUNT.fullmatch, filter(None, cells))):
        return cells
    return tuple(cell and cell_text(int(cell), "d mmmm yyyy") for cell in cells)
