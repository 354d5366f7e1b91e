"""Tables whose cells are drawn."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import Any

from pdfplumber import table

from voicerag.documents.lines import ends_sentence, is_value
from voicerag.documents.pdf.figures import PRICE, is_amount, is_figure, is_price
from voicerag.documents.pdf.ink import Box, Shape
from voicerag.documents.pdf.lines import Grid, Line, Word, lines_of, with_doubts
from voicerag.documents.pdf.runs import ByHeight

_SLACK_POINTS = 3
# The search for cells costs the square of the crossings, and a finer mesh is graph paper.
_MOST_CROSSINGS = 10_000
_MOST_CELL_LINES = 20

_Cell = Sequence[Line]


def ruled_tables(shapes: Sequence[Shape], words: Sequence[Word]) -> tuple[list[Grid], list[Word]]:
    """The tables, and the words that are in none of them."""
    tables, free = [], list(words)
    for grid in sorted(_grids(shapes), key=lambda grid: len(grid.cells), reverse=True):
        outline = Box(*grid.bbox)
        inside = [word for word in free if outline.holds(word.centre)]
        cells = _filled(grid, inside)
        lefts = sorted({box.left for box in cells})
        rows = list(_rows(grid, cells, lefts))
        if not _is_decoration(rows):
            if not _is_table(texts := [texts for row in rows for texts in _unstacked(row)]):
                continue
            tables.append(Grid(texts, list(pairwise([*lefts, outline.right])), *outline))
            taken = {word for word in inside if any(box.holds(word.centre) for box in cells)}
        elif edge := min((box.left for box in cells if _is_panel(box, cells)), default=0):
            # From here on, a price may belong to its row or to its box.
            lines = lines_of(inside)
            across = [line for line in lines if any(s.left < edge < s.right for s in line.phrases)]
            taken = {w for w in inside if w.left > edge} - {w for a in across for w in a.words}
            tables.append(Grid([[a.text] for a in lines_of(taken)], is_sure=False))
        else:
            continue
        free = [word for word in free if word not in taken]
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


def _filled(grid: Any, words: Sequence[Word]) -> dict[Box, _Cell]:
    rows = ByHeight(words, lambda word: word.centre.imag)
    return {
        box: lines_of(
            word
            for word in rows.between(box.top, box.bottom - 1e-6)
            if box.left <= word.centre.real < box.right
        )
        for box in starmap(Box, grid.cells)
    }


def _rows(grid: Any, cells: dict[Box, _Cell], lefts: Sequence[float]) -> Iterator[list[_Cell]]:
    """A merged cell is repeated in each place that it covers."""
    above: list[Box | None] = []
    for row in grid.rows:
        boxes = [*starmap(Box, filter(None, row.cells)), *filter(None, above)]
        corners = (complex(left + 1, boxes[0].top + 1) for left in lefts)
        above = [next((box for box in boxes if box.holds(corner)), None) for corner in corners]
        yield [cells[box] if box else [] for box in above]


def _text(cell: _Cell) -> str:
    return "\n".join(with_doubts(line).text for line in cell)


def _is_decoration(rows: Sequence[Sequence[_Cell]]) -> bool:
    """Shading or frames around whole columns, single rows or only the prices part no cells."""
    if len(rows) == 1 and all(len(cell) <= 3 for cell in rows[0]):
        return True
    if sum(len(row[0]) for row in rows if _is_stacked(row)) > len(rows):
        return True
    if any(line.text[0].isalpha() for row in rows[1:] for line in row[0][1:2]):
        return False  # A name wraps in its cell.
    figures = [sum(is_figure(line.text) for line in cell) for row in rows for cell in row]
    is_piled = sum(count for count in figures if count > 1) > sum(figures) / 2
    body = [is_figure(line.text) for row in rows[1:] for cell in row for line in cell]
    firsts = [is_price(row[0][0].text) for row in rows if row[0]]
    return is_piled or set(body) == {True} or sum(firsts) >= max(2, len(firsts) / 2)


def _is_stacked(row: Sequence[_Cell]) -> bool:
    """Whether several names share its first cell, each level with a value of its own."""
    names = [line for line in row[0] if line.text[0].isupper() and not is_value(line.text)]
    values = [line for cell in row[1:] for line in cell if is_amount(line.text)]
    return sum(any(map(name.is_level_with, values)) for name in names) > 1


def _unstacked(row: Sequence[_Cell]) -> list[list[str]]:
    if _is_stacked(row) and len({len(cell) for cell in row if cell}) == 1:
        return [[_text(cell[at : at + 1]) for cell in row] for at in range(len(row[0]))]
    return [list(map(_text, row))]


def _is_panel(box: Box, cells: dict[Box, _Cell]) -> bool:
    """Its prices are named inside it, and do not keep to the rows of the columns on its left."""
    beside = [line for other in cells if other.right <= box.left for line in cells[other]]
    priced = [line for line in cells[box] if PRICE.search(line.text)]
    is_astray = not all(any(map(line.is_level_with, beside)) for line in priced)
    is_worded = not all(is_price(line.text) for line in priced)
    is_prose = 2 * len(priced) < len(cells[box]) and (is_worded or is_astray)
    return any(is_price(line.text) for line in beside) and (is_prose or (is_worded and is_astray))


def _is_table(rows: Sequence[Sequence[str]]) -> bool:
    """Not if the rules only frame columns of text."""
    longest = max(cell.count("\n") + 1 for row in rows for cell in row)
    filled = [cells for row in rows if (cells := {cell for cell in row if cell})]
    side_by_side = [cells for cells in filled if len(cells) > 1]
    if not side_by_side:
        return len(rows[0]) > 1 and len(filled) > 1 and longest <= 2
    is_prose = all("\n" in cell and ends_sentence(cell) for cell in side_by_side[-1])
    return len(side_by_side) > 2 or not (is_prose or longest > _MOST_CELL_LINES)
