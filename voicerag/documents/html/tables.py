"""An HTML table as a grid."""

import re
from collections.abc import Iterator, Sequence

from bs4 import Tag

from voicerag.documents.html.text import HEADINGS, look_of, spans_of, text_of
from voicerag.documents.lines import holds_fact, plain
from voicerag.documents.passes.tables import refuse_if_vast
from voicerag.documents.tree import WIDEST_CELL, Cell, Grid, Group, Line, Node, Omission


def is_layout(table: Tag) -> bool:
    """Whether it only arranges the page: a cell holds a table, or a heading and its text."""
    if table.get("role") == "presentation" or table.find("table"):
        return True
    return any(
        (heading := cell.find(HEADINGS)) and plain(text_of(heading)) != plain(text_of(cell))
        for cell in table.find_all("td")
    )


def table_nodes(table: Tag) -> Iterator[Node]:
    if table.caption:
        yield Group([_line(table.caption)], bold=True)
    groups: dict[int, list[list[Tag]]] = {}  # No cell reaches beyond its head, body or foot.
    for row in table.find_all("tr"):
        holder = row.find_parent(["template", "thead", "tbody", "tfoot", "table"])
        if holder is not None and holder.name != "template":
            groups.setdefault(id(holder), []).append(row.find_all(["td", "th"], recursive=False))
    first, *rest = [row for group in groups.values() for row in group] or [[]]
    opening = plain(text_of(table)[:200])[:40]
    hidden = (tag for tag in table.find_all("template") if tag.has_attr("hidden") and tag.td)
    if any(re.search(r"\d", text_of(tag)) for tag in hidden):
        yield Omission(
            f'the hidden rows of the table from "{opening}" on were left out; '
            "show them and save the page again, or delete them"
        )
    has_header = all(cell.name == "th" for cell in first[1:])
    is_unfilled = (rest or (table.thead and table.tbody)) and not any(map(_has_text, rest))
    if has_header and is_unfilled and _has_text(first[1:]) and not holds_fact(text_of(table)):
        yield Omission(f'the table headed "{opening}" has no rows; save the page once it is filled')
    else:
        rows = [row for group in groups.values() for row in _placed(group)]
        yield Grid(rows, has_header or table.thead is not None)


def _has_text(cells: Sequence[Tag]) -> bool:
    return any(text_of(cell).strip() for cell in cells)


def _line(tag: Tag) -> Line:
    return Line(list(spans_of(tag.children, look_of(tag))))


def _placed(rows: Sequence[Sequence[Tag]]) -> Iterator[list[Cell]]:
    """HTML leaves out the places that a cell from above covers."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        covered = {column for column, end in covered_until.items() if number < end}
        refuse_if_vast(len(rows) * len(covered))
        is_label = row and (len(row) == 1 or row[0].find(HEADINGS)) and not _has_text(row[1:])
        if is_label and not covered and _span(row[0], "rowspan") == 1:
            yield [Cell([_line(row[0])], WIDEST_CELL)]  # It names the rows below it.
            continue
        cells: list[Cell] = []
        column, waiting = 0, list(reversed(row))
        while waiting or column <= max(covered, default=-1):
            if column in covered or not waiting:
                cells.append(Cell(continues_above=column in covered))
            else:
                tag = waiting.pop()
                cells.append(Cell([_line(tag)], min(_span(tag, "colspan") or 1, WIDEST_CELL)))
                end = number + (_span(tag, "rowspan") or len(rows))
                covered_until |= dict.fromkeys(range(column, column + cells[-1].width), end)
            column += cells[-1].width
        yield cells


def _span(cell: Tag, name: str) -> int:
    written = re.match(r"\s*(\d{1,9})", str(cell.get(name, "")))
    return int(written[1]) if written else 1
