"""Flattens the tree into pieces, by what its layout shows: cards, items, and labels with values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from voicerag.documents.document import Heading
from voicerag.documents.lines import BOX, could_be_heading, is_value, join_lines, plain
from voicerag.documents.passes.labels import as_entry
from voicerag.documents.passes.pieces import Edge, Item, Piece, Text
from voicerag.documents.passes.tables import pieces_under, refuse_if_vast, table_pieces
from voicerag.documents.tree import (
    WIDEST_CELL,
    Bullet,
    Grid,
    Group,
    Line,
    Node,
    Omission,
    Span,
    lines_in,
)

_SAYS_YES_OR_NO = re.compile(f"{BOX}|[🚫⛔]")
_UNMARKED_LEVEL = 7
# Merged cells are written out, which may make a table ten times longer, past this free start.
_FREE_CHARACTERS = 50_000


def flatten(nodes: Sequence[Node]) -> list[Piece]:
    found = [(n.style if isinstance(n, Group) else "", _pieces(n)) for n in nodes]
    pieces: list[Piece] = []
    for style, group in groupby((each for each in found if each[1]), key=lambda each: each[0]):
        alike = [each for _, each in group]
        pieces += _row_of_cards(alike) if style else (piece for each in alike for piece in each)
    return pieces


def _pieces(node: Node) -> list[Piece]:
    if isinstance(node, Grid):
        return _table(node)
    if isinstance(node, Group):
        return _group(node)
    if not isinstance(node, Line):
        return [node]
    if node.heading_level is not None:
        return [Heading(node.heading_level, node.text)] if node.text.strip() else []
    if node.bullet:
        return [Item(_on_one_line([node.text]), node.bullet.ordered, node.bullet.depth)]
    if node.bare and (whole := _merged(node.spans)):
        return [replace(whole, bare=True)]
    return _paragraphs(node.spans)


def _paragraphs(spans: Sequence[Span]) -> list[Piece]:
    """A bold first line is set apart, unless the sentence goes on after it."""
    at = next((at for at, span in enumerate(spans) if "\n" in span.text), None)
    if at is not None:
        before, _, after = spans[at].text.partition("\n")
        first = _merged([*spans[:at], replace(spans[at], text=before)])
        rest = _merged([replace(spans[at], text=after), *spans[at + 1 :]])
        if first and rest and first.bold and not (rest.bold or rest.text.lstrip()[:1].islower()):
            return [first, rest]
    return [whole] if (whole := _merged(spans)) else []


def _merged(spans: Sequence[Span]) -> Text | None:
    worded = [span for span in spans if any(map(str.isalnum, span.text))]
    if not (worded := worded or [span for span in spans if _SAYS_YES_OR_NO.search(span.text)]):
        return None
    text = "".join(span.text for span in spans)
    return Text(text, min(span.size for span in worded), all(span.bold for span in worded))


def _table(grid: Grid) -> list[Piece]:
    cells, written = cell_texts(grid), " ".join(line.text for line in lines_in([grid]))
    if sum(len(text) for row in cells for text in row) > 10 * len(written) + _FREE_CHARACTERS:
        opening = plain(written[:200])[:40]
        return [Omission(f'the table from "{opening}" on has too many merged cells; unmerge them')]
    if grid.is_cut_out:
        header, *rows = map(tuple, cells)
        return list(pieces_under(header, rows))
    return list(table_pieces(cells, has_header=grid.has_header))


def cell_texts(grid: Grid) -> list[list[str]]:
    """Each cell's text in every place that it covers, but only in columns where one starts."""
    edges = [[0, *accumulate(min(c.width, WIDEST_CELL) for c in row)] for row in grid.rows]
    refuse_if_vast(sum(row[-1] for row in edges))
    placed = (zip(row, at, strict=False) for row, at in zip(grid.rows, edges, strict=True))
    starts = {edge for row in placed for cell, edge in row if cell.nodes}
    rows: list[list[str]] = [[]]
    for row in grid.rows:
        above, texts = rows[-1], list[str]()
        for cell in row:
            text = _on_one_line([line.text for line in lines_in(cell.nodes)])
            if cell.continues_above and len(texts) < len(above):
                text = above[len(texts)]
            elif cell.continues_left and texts:
                text = texts[-1]
            texts += [text] * min(cell.width, WIDEST_CELL)
        rows.append(texts)
    return [[text for at, text in enumerate(row) if at in starts] for row in rows[1:]]


def _on_one_line(texts: Sequence[str]) -> str:
    return join_lines([line for text in texts for line in map(plain, text.split("\n")) if line])


def _group(group: Group) -> list[Piece]:
    if group.role == "section":
        return [Edge.START, *flatten(group.nodes), Edge.END]
    pieces = _with_title_first(flatten(group.nodes))
    texts = [piece.text for piece in pieces if isinstance(piece, Text)]
    if group.role == "item":
        return _item(pieces, texts, group.bullet)
    if group.bold and len(pieces) == 1 and isinstance(pieces[0], Text):
        return [replace(pieces[0], bold=True)]
    if group.role == "address" and texts and len(texts) == len(pieces):
        return [Text("\n".join(texts))]
    if group.role == "card":
        return _card(pieces)
    entry = None if _title_level(pieces) else as_entry(pieces)
    return [entry] if entry else pieces


def _item(pieces: list[Piece], texts: list[str], bullet: Bullet) -> list[Piece]:
    """One item and those nested in it, unless it is a section of its own."""
    is_titled = _title_level(pieces) is not None and len(texts) > 1
    is_section = is_titled and (texts[0].rstrip().endswith("?") or not bullet.ordered)
    if is_section or any(isinstance(piece, Heading) for piece in pieces):
        return _card(pieces)
    if entry := as_entry(pieces):
        return [Item(entry.text, bullet.ordered, bullet.depth)]
    if is_titled:
        texts[0] = f"{plain(texts[0]).rstrip(':')}:"
    own = [Item(text, bullet.ordered, bullet.depth)] if (text := _on_one_line(texts)) else []
    return [*own, *(piece for piece in pieces if not isinstance(piece, Text))]


def _card(pieces: list[Piece]) -> list[Piece]:
    """A part of a page whose title stands over its own content only."""
    if len(pieces) == 1 and isinstance(pieces[0], Text):
        return [replace(pieces[0], bold=False)]  # A title with nothing under it is a remark.
    if entry := as_entry(pieces):
        return [entry]
    if all(isinstance(piece, Heading) for piece in pieces):
        return pieces
    title, *rest = pieces
    levels = [piece.level for piece in rest if isinstance(piece, Heading)]
    # A title that is only bold still stands over the marked headings inside its card.
    is_bold = levels and _title_level(pieces) and not isinstance(rest[0], Heading)
    if is_bold and isinstance(title, Text):
        lowered = (replace(p, level=p.level + 1) if isinstance(p, Heading) else p for p in rest)
        pieces = [Heading(min(levels), title.text), *lowered]
    return [Edge.START, *pieces, Edge.END]


def _title_level(pieces: Sequence[Piece]) -> int | None:
    """The level of the title that the pieces open with, if they do and there is more."""
    first = pieces[0] if len(pieces) > 1 else None
    if isinstance(first, Heading):
        return first.level
    is_title = isinstance(first, Text) and first.bold and could_be_heading(plain(first.text))
    return _UNMARKED_LEVEL if is_title else None


def _with_title_first(pieces: list[Piece]) -> list[Piece]:
    """A price or a time that is set above a title belongs under it."""
    first = pieces[0] if pieces else None
    if not isinstance(first, Text) or not is_value(plain(first.text)):
        return pieces
    is_one_card = not any(isinstance(piece, Heading | Edge) for piece in pieces[2:])
    if is_one_card and _title_level([*pieces[1:2], first]):
        return [pieces[1], first, *pieces[2:]]
    return pieces


def _row_of_cards(siblings: Sequence[list[Piece]]) -> Iterator[Piece]:
    """Like groups side by side are cards if several open with a like title."""
    levels = list(map(_title_level, siblings))
    top = min((level for level in levels if level is not None), default=None)
    groups: list[list[Piece]] = [[]]
    for pieces, level in zip(siblings, levels, strict=True):
        if top is not None and level == top and levels.count(top) > 1:
            groups.append([])
        groups[-1] += pieces
    yield from groups[0]
    yield from (piece for group in groups[1:] for piece in _card(group))
