"""Paragraphs and tables, as word processors and slides have them in every format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from voicerag.documents.document import Heading
from voicerag.documents.lines import join_lines
from voicerag.documents.marks import TICKED, UNTICKED
from voicerag.documents.office.runs import Run, shown, text_of
from voicerag.documents.passes.layout import card
from voicerag.documents.passes.tables import (
    is_header,
    is_name,
    is_withdrawn,
    is_withdrawn_entry,
    table_pieces,
)
from voicerag.documents.pieces import Item, Omission, Piece, Text, join_runs, plain

EMBEDDED = Omission("its charts and embedded objects are not read; put their facts in the text")
_WIDEST_SPAN = 63
# Below any heading of the document around the table.
_INNER_LEVEL = 10
_TICKED_BOXES = frozenset(f"{TICKED}☒")
_CROSSES = frozenset("✗✘✕✖❌")
_CHOICES = _TICKED_BOXES | _CROSSES | frozenset(f"{UNTICKED}✓✔✅")


@dataclass(frozen=True)
class Bullet:
    ordered: bool = False
    depth: float = 0
    symbol: str = ""


@dataclass(frozen=True)
class Line:
    """A paragraph. A title has heading level 0."""

    runs: Sequence[Run]
    heading_level: int | None = None
    bullet: Bullet | None = None

    @property
    def text(self) -> str:
        return text_of(self.runs)


@dataclass(frozen=True)
class Cell:
    """A merged cell that `continues_above` or `continues_left` has that neighbour's text."""

    parts: Sequence["Part"] = ()
    span: int = 1
    continues_above: bool = False
    continues_left: bool = False


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Sequence[Cell]]
    has_header: bool = False


Part = Line | Grid


def document_pieces(parts: Iterable[Part]) -> Iterator[Piece]:
    pieces = list(flow_pieces(parts))
    marks_headings = any(
        isinstance(piece, Heading) or (isinstance(piece, Text) and piece.bold) for piece in pieces
    )
    for piece in pieces:
        yield replace(piece, bare=not marks_headings) if isinstance(piece, Text) else piece


def flow_pieces(parts: Iterable[Part]) -> Iterator[Piece]:
    for part in _with_choices(_without_withdrawn(parts)):
        if isinstance(part, Grid):
            yield from _table(part)
        elif part.heading_level is not None:
            yield Heading(part.heading_level, part.text)
        elif part.bullet:
            yield Item(part.text, part.bullet.ordered, part.bullet.depth)
        else:
            yield from join_runs(shown(part.runs))


def _without_withdrawn(parts: Iterable[Part]) -> Iterator[Part]:
    """A struck-out heading takes its section along, and a struck-out label its value."""
    withdrawn_level: int | None = None
    for part in parts:
        line = part if isinstance(part, Line) else Line(())
        label = "".join(run.text for run in takewhile(lambda run: run.struck, line.runs))
        level = line.heading_level
        if level is not None and (withdrawn_level is None or level <= withdrawn_level):
            withdrawn_level = level if level and is_name(label) and not line.text.strip() else None
        if withdrawn_level is None and not (label and is_withdrawn_entry(label, line.text)):
            yield part


def _with_choices(parts: Iterable[Part]) -> Iterator[Part]:
    """Ticks and empty boxes are also ornaments. As bullets, they count where they differ."""
    filled = [part for part in parts if isinstance(part, Grid) or part.text.strip()]
    boxes = {_bullet(part).symbol for part in filled} & {*_TICKED_BOXES, UNTICKED}
    telling = _CROSSES | boxes if len(boxes) > 1 else _CROSSES
    for _, group in groupby(filled, key=lambda part: isinstance(part, Line) and not part.bullet):
        members = list(group)
        bullets = {bullet for bullet in map(_bullet, members) if bullet.symbol in _CHOICES}
        for part in members:
            own = _bullet(part)
            differs = any(other.depth == own.depth and other != own for other in bullets)
            if isinstance(part, Line) and own in bullets and (differs or own.symbol in telling):
                part = replace(part, runs=[Run(f"{own.symbol} "), *part.runs])
            yield part


def _bullet(part: Part) -> Bullet:
    return (part.bullet if isinstance(part, Line) else None) or Bullet()


def _table(grid: Grid) -> Iterator[Piece]:
    cells = [cell for row in grid.rows for cell in row]
    if any(map(_holds_table, cells)) and _has_names(grid):
        yield from _with_inner_tables(grid)
        return
    if any(map(_lays_out_page, cells)) or all(len(row) == 1 for row in grid.rows):
        for cell in cells:
            yield from flow_pieces(cell.parts)
        return
    rows = [texts for _, texts in _rows(grid)]
    yield from table_pieces(rows, has_header=_marks_header(grid))


def _marks_header(grid: Grid) -> bool:
    first = [line for cell in grid.rows[0] for line in _lines(cell) if line.text.strip()]
    return grid.has_header or all(map(_stands_out, first))


def _has_names(grid: Grid) -> bool:
    """Whether it opens with a row of names, as a table that only lays out the page does not."""
    top = grid.rows[0]
    is_brief = all(len(cell.parts) == len(_lines(cell)) <= 2 for cell in top)
    others = (cell for row in grid.rows for cell in row if not _holds_table(cell))
    return len(top) > 1 and is_brief and not any(map(_lays_out_page, others))


def _with_inner_tables(grid: Grid) -> Iterator[Piece]:
    """Each inner table follows the outer one, under the names of its row and column."""
    rows = list(_rows(grid))
    outer = [texts for _, texts in rows]
    even = [tuple(texts + [""] * (max(map(len, outer)) - len(texts))) for texts in outer]
    has_header = bool(even) and (_marks_header(grid) or is_header(even[0], even[1:]))
    kept = [texts for row, texts in rows if any(texts[1:]) or not any(map(_holds_table, row))]
    if len(kept) > has_header:
        yield from table_pieces(kept, has_header=has_header)
    for row, texts in rows:
        column = 0
        for cell in row:
            if _holds_table(cell):
                names = [*texts[:1], *outer[0][column : column + has_header]]
                title = [Heading(_INNER_LEVEL, ", ".join(filter(None, names)))] * any(names)
                yield from card([*title, *flow_pieces(cell.parts)])
            column += min(cell.span, _WIDEST_SPAN)


def _rows(grid: Grid) -> Iterator[tuple[Sequence[Cell], list[str]]]:
    """Each row that stands, with the text in each of its columns."""
    above: list[str] = []
    for row in filter(None, grid.rows):
        texts: list[str] = []
        for cell in row:
            text = "" if _holds_table(cell) else _cell_text(cell, is_first_row=not above)
            if cell.continues_above and len(texts) < len(above):
                text = above[len(texts)]
            elif cell.continues_left and texts:
                text = texts[-1]
            texts += [text] * min(cell.span, _WIDEST_SPAN)
        above = texts
        struck = "".join(run.text for line in _lines(row[0]) for run in line.runs if run.struck)
        if not is_withdrawn(struck, texts):
            yield row, texts


def _holds_table(cell: Cell) -> bool:
    return any(isinstance(part, Grid) for part in cell.parts)


def _lines(cell: Cell) -> list[Line]:
    return [part for part in cell.parts if isinstance(part, Line)]


def _lays_out_page(cell: Cell) -> bool:
    """Whether it holds a table, or a heading and its text."""
    kinds = {line.heading_level is None for line in _lines(cell) if line.text.strip()}
    return len(kinds) > 1 or _holds_table(cell)


def _cell_text(cell: Cell, *, is_first_row: bool) -> str:
    texts = [plain(part.text) for part in _with_choices(cell.parts) if isinstance(part, Line)]
    lines = list(filter(None, texts))
    # The name of a column is often broken in two to fit.
    is_name = is_first_row and not any(character.isdigit() for character in "".join(lines))
    return " ".join(lines) if is_name else join_lines(lines)


def _stands_out(line: Line) -> bool:
    worded = [text for text in shown(line.runs) if any(map(str.isalnum, text.text))]
    return line.heading_level is not None or all(text.bold for text in worded)
