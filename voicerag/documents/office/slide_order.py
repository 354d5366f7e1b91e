"""The order in which a slide is read. The file keeps its shapes in the order they were drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from voicerag.documents.grouping import parted
from voicerag.documents.tree import Cell, Grid, Line, Node

# Text boxes are drawn loosely, and their edges overlap where their text does not.
_MARGIN = 0.15
_LONGEST_CELL_WORDS = 8


@dataclass(frozen=True)
class Shape:
    parts: Sequence[Node]
    left: float
    top: float
    right: float
    bottom: float


def in_reading_order(shapes: Sequence[Shape]) -> list[Node]:
    """From the top down, and column by column where shapes stand side by side."""
    parts: list[Node] = []
    for is_abreast, group in groupby(_rows(shapes), key=lambda row: len(_columns(row)) > 1):
        rows = list(group)
        block = [shape for row in rows for shape in row]
        columns = _columns(block)
        if not is_abreast:
            parts += [p for s in sorted(block, key=lambda shape: shape.top) for p in s.parts]
        elif _is_table(rows, columns):
            ordered = (sorted(row, key=lambda shape: shape.left) for row in rows)
            parts.append(Grid([[Cell(shape.parts) for shape in row] for row in ordered]))
        else:
            sections = columns if len(columns) > 1 else rows
            parts += [part for section in sections for part in in_reading_order(section)]
    return parts


def _is_table(rows: Sequence[Sequence[Shape]], columns: Sequence[Sequence[Shape]]) -> bool:
    """Whether a few words stand in every place of a grid, as days do beside their hours."""
    is_grid = len(rows) > 1 and all(len(_columns(row)) == len(row) == len(columns) for row in rows)
    return is_grid and all(_is_terse(shape.parts) for row in rows for shape in row)


def _is_terse(parts: Sequence[Node]) -> bool:
    first, *others = parts
    return not others and isinstance(first, Line) and len(first.text.split()) <= _LONGEST_CELL_WORDS


def _rows(shapes: Sequence[Shape]) -> list[list[Shape]]:
    return parted(shapes, lambda shape: _core(shape.top, shape.bottom))


def _columns(shapes: Sequence[Shape]) -> list[list[Shape]]:
    return parted(shapes, lambda shape: _core(shape.left, shape.right))


def _core(start: float, end: float) -> tuple[float, float]:
    return start + (end - start) * _MARGIN, end - (end - start) * _MARGIN
