"""The habits of word processors and slides, the same in every format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from voicerag.documents.marks import CROSSES, TICKED, TICKS, UNTICKED
from voicerag.documents.office.runs import Run, written
from voicerag.documents.passes.layout import cell_texts
from voicerag.documents.passes.tables import is_header
from voicerag.documents.pdf.ocr import INSTALL_OCR
from voicerag.documents.tree import (
    Bullet,
    Cell,
    Grid,
    Group,
    Line,
    Node,
    Omission,
    SitePart,
    Span,
    lines_in,
    with_children,
    with_lines,
)

EMBEDDED = Omission("its charts and embedded objects are not read; put their facts in the text")
PICTURED = Omission(
    "it is mostly a picture, whose text is not read; type that text in, or save the file as a PDF "
    f"and {INSTALL_OCR}"
)
_MOST_CAPTION_WORDS = 20
_MOST_NOTES = 999
# Below any heading of the document around the table.
_INNER_LEVEL = 10
_BOXES = frozenset(f"{TICKED}☒{UNTICKED}")
# The time at which a copy was made is no opening hour.
_STAMP = re.compile(
    r"\bpage \d+(?: of \d+)?|^\d{1,3}$|\b(?:last )?(?:printed|updated|revised|saved)\b.*"
    r"|\b\d{1,4}[/.-]\d\d?[/.-]\d{2,4},? \d\d?:\d\d.*",
    re.IGNORECASE,
)


def document(
    body: Iterable[Node], margins: Iterable[Node], *, has_picture: bool
) -> Iterator[Node | SitePart]:
    """`margins` is what the pages' headers and footers hold."""
    nodes = list(arranged(list(_with_footnotes(body))))
    lines = list(lines_in(nodes))
    prose = [node for node in nodes if isinstance(node, Line) and not node.bullet]
    is_bare = not any(map(_stands_out, prose))
    for node in nodes:  # In a file that marks no heading, only its wording can show one.
        if is_bare and isinstance(node, Line) and not any(span.struck for span in node.spans):
            node = replace(node, bare=True)
        yield node
    if has_picture and sum(len(line.text.split()) for line in lines) <= _MOST_CAPTION_WORDS:
        yield PICTURED
    if texts := [Line.of(text) for text in dict.fromkeys(_margin_texts(margins)) if text]:
        yield SitePart(texts, ())


def _margin_texts(margins: Iterable[Node]) -> Iterator[str]:
    for node in margins:
        rows = map("\t".join, cell_texts(node)) if isinstance(node, Grid) else ()
        for text in written(node).split("\n") if isinstance(node, Line) else rows:
            parts = (_STAMP.sub("", part).strip(" -–") for part in re.split(r"(?<!:)\t| \| ", text))
            yield " | ".join(filter(None, parts))


def _with_footnotes(nodes: Iterable[Node]) -> Iterator[Node]:
    """Each follows its paragraph, list or table, marked as `index.limits` needs to tie the two."""
    notes: list[Line] = []

    def marked(node: Line) -> Line:
        spans: list[Span] = []
        for span in node.spans:
            if not (isinstance(span, Run) and span.note):
                spans.append(span)
            elif not span.struck and (before := [s for s in spans if s.text.strip()]):
                mark = f"[{len(notes) % _MOST_NOTES + 1}]"
                spans.append(replace(before[-1], text=mark, raised=False, lowered=False))
                notes.extend([] if before[-1].struck else [Line.of(f"{mark} {span.note}")])
        return replace(node, spans=spans)

    done = 0
    for node in nodes:
        if not (isinstance(node, Line) and node.bullet):
            yield from notes[done:]
            done = len(notes)
        yield from with_lines([node], marked)
    yield from notes[done:]


def arranged(nodes: Sequence[Node]) -> Iterator[Node]:
    """Ticks and empty boxes are also ornaments. As bullets, they count where they differ."""
    filled = [n for n in nodes if not isinstance(n, Line) or any(s.text.strip() for s in n.spans)]
    boxes = {_bullet(node).symbol for node in filled} & _BOXES
    telling = {*CROSSES, *(boxes if len(boxes) > 1 else ())}
    for _, group in groupby(filled, key=lambda node: isinstance(node, Line) and not node.bullet):
        members = list(group)
        bullets = {b for b in map(_bullet, members) if b.symbol in {*_BOXES, *CROSSES, *TICKS}}
        for node in members:
            own = _bullet(node)
            differs = any(other.depth == own.depth and other != own for other in bullets)
            if isinstance(node, Line) and own in bullets and (differs or own.symbol in telling):
                node = replace(node, spans=[Span(f"{own.symbol} "), *node.spans])
            node = with_children(node, arranged)
            yield from _table(node) if isinstance(node, Grid) else [node]


def _bullet(node: Node) -> Bullet:
    return (node.bullet if isinstance(node, Line) else None) or Bullet()


def _table(grid: Grid) -> Iterator[Node]:
    """A table may only lay out the page. One that names its columns is more than that."""
    top, *rest = [row for row in grid.rows if row] or [[Cell()]]
    cells = [cell for row in grid.rows for cell in row]
    is_brief = all(len(cell.nodes) <= 2 and not _holds_table(cell) for cell in top)
    is_layout = any(map(_is_section, cells)) or (any(map(_holds_table, cells)) and not is_brief)
    if is_layout or all(len(row) == 1 for row in (top, *rest)):
        yield from (node for cell in cells for node in cell.nodes)
        return
    is_marked = all(map(_stands_out, lines_in(node for cell in top for node in cell.nodes)))
    grid = Grid([list(map(_unbroken, top)), *rest], grid.has_header or is_marked)
    yield from _with_inner_tables(grid) if any(map(_holds_table, cells)) else [grid]


def _with_inner_tables(grid: Grid) -> Iterator[Node]:
    """Each inner table follows the outer one, under the names of its row and column."""
    outer = [[Cell(width=c.width) if _holds_table(c) else c for c in row] for row in grid.rows]
    texts = [tuple(row) for row in cell_texts(Grid(outer))]
    below = [row for row in texts[1:] if len(row) == len(texts[0])]
    has_header = grid.has_header or is_header(texts[0], below)
    rows = list(zip(grid.rows, outer, texts, strict=True))
    kept = [bare for row, bare, names in rows if any(names[1:]) or bare == row]
    if len(kept) > has_header:
        yield Grid(kept, has_header)
    for row, _, names in rows:
        for at, cell in enumerate(row):
            if _holds_table(cell):
                column = sum(before.width for before in row[:at])
                title = ", ".join(filter(None, [names[0], *texts[0][column : column + has_header]]))
                yield Group([Line.of(title, heading_level=_INNER_LEVEL), *cell.nodes], "card")


def _holds_table(cell: Cell) -> bool:
    return not all(isinstance(node, Line) for node in cell.nodes)


def _is_section(cell: Cell) -> bool:
    """Whether it holds a heading and its text."""
    return len({n.heading_level is None for n in cell.nodes if isinstance(n, Line)}) > 1


def _unbroken(cell: Cell) -> Cell:
    """The name of a column is often broken in two to fit."""
    spans = [span for line in lines_in(cell.nodes) for span in (*line.spans, Span(" "))]
    if re.search(r"\d", Line(spans).text):
        return cell
    return replace(cell, nodes=[Line([replace(s, text=s.text.replace("\n", " ")) for s in spans])])


def _stands_out(line: Line) -> bool:
    worded = [span for span in line.spans if not span.raised and re.search(r"\w", span.text)]
    return line.heading_level is not None or (bool(worded) and all(span.bold for span in worded))
