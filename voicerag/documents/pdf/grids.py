"""Tables whose cells are drawn."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from pdfplumber import table

from voicerag.documents.lines import ends_sentence
from voicerag.documents.pdf.ink import Box, Shape
from voicerag.documents.pdf.lines import RuledTable, Word, lines_of, with_doubts
from voicerag.documents.pdf.runs import ByHeight

_SLACK_POINTS = 3
# The search for cells costs the square of the crossings, and a finer mesh is graph paper.
_MOST_CROSSINGS = 10_000
_MOST_CELL_LINES = 20


def ruled_tables(
    shapes: Sequence[Shape], words: Sequence[Word]
) -> tuple[list[RuledTable], list[Word]]:
    """The tables, and the words that are in none of them."""
    tables, free = [], list(words)
    for grid in sorted(_grids(shapes), key=lambda grid: len(grid.cells), reverse=True):
        outline = Box(*grid.bbox)
        cells = _filled(grid, [word for word in free if outline.holds(word.centre)])
        texts = {
            box: "\n".join(with_doubts(line).text for line in lines_of(cells[box])) for box in cells
        }
        if _is_table(rows := _rows(grid, texts)):
            tables.append(RuledTable(rows, *outline))
            taken = {id(word) for cell in cells.values() for word in cell}
            free = [word for word in free if id(word) not in taken]
    return tables, free


def _grids(shapes: Sequence[Shape]) -> list[Any]:
    edges = [Box.around(edge) for shape in shapes for edge in shape.straight_edges]
    level = {box for box in edges if box.height < 1 and box.width >= _SLACK_POINTS}
    upright = {box for box in edges if box.width < 1 and box.height >= _SLACK_POINTS}
    crossings = len({box.top // 3 for box in level}) * len({box.left // 3 for box in upright})
    if len(level) < 2 or len(upright) < 3 or crossings > _MOST_CROSSINGS:
        return []
    rules = [*(_edge(box, "h") for box in level), *(_edge(box, "v") for box in upright)]
    rules = table.merge_edges(rules, *[_SLACK_POINTS] * 4)
    cells = table.intersections_to_cells(table.edges_to_intersections(rules, *[_SLACK_POINTS] * 2))
    return [table.Table(None, grid) for grid in table.cells_to_tables(cells)]  # type: ignore[arg-type]


def _edge(box: Box, orientation: str) -> dict[str, Any]:
    sides = dict(zip(("x0", "top", "x1", "bottom"), box, strict=True))
    kind = {"object_type": "rect_edge", "orientation": orientation}
    return sides | kind | {"width": box.width, "height": box.height, "doctop": box.top}


def _filled(grid: Any, words: Sequence[Word]) -> dict[Box, list[Word]]:
    rows = ByHeight(words, lambda word: word.centre.imag)
    return {
        box: [
            w
            for w in rows.between(box.top, box.bottom - 1e-6)
            if box.left <= w.centre.real < box.right
        ]
        for box in starmap(Box, grid.cells)
    }


def _rows(grid: Any, texts: dict[Box, str]) -> tuple[tuple[str, ...], ...]:
    """A merged cell's text is repeated in each place that it covers."""
    lefts = sorted({box.left for box in texts})
    rows: list[tuple[str, ...]] = []
    above: list[Box | None] = [None] * len(lefts)
    for row in grid.rows:
        boxes = [Box(*cell) for cell in row.cells if cell]
        above = list(_covering(lefts, boxes[0].top, [*boxes, *filter(None, above)]))
        rows.append(tuple(texts[box] if box else "" for box in above))
    return tuple(rows)


def _covering(lefts: Sequence[float], top: float, boxes: Sequence[Box]) -> Iterator[Box | None]:
    for left in lefts:
        yield next((box for box in boxes if box.holds(complex(left + 1, top + 1))), None)


def _is_table(rows: Sequence[Sequence[str]]) -> bool:
    """Not if the rules only frame columns of text."""
    filled = [cells for row in rows if (cells := {cell for cell in row if cell})]
    if not any(len(cells) > 1 for cells in filled):
        return len(rows[0]) > 1 and len(filled) > 1 and _longest(rows) <= 2
    side_by_side = [cells for cells in filled if len(cells) > 1]
    if len(side_by_side) <= 2 and _longest(rows) > _MOST_CELL_LINES:
        return False
    is_prose = all("\n" in cell and ends_sentence(cell) for cell in side_by_side[-1])
    return len(side_by_side) > 2 or not is_prose


def _longest(rows: Sequence[Sequence[str]]) -> int:
    return max(cell.count("\n") + 1 for row in rows for cell in row)
