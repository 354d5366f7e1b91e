"""From the lines of a PDF back to its paragraphs, lists and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median

from voicerag.documents.lines import as_item, ends_sentence, is_entry, is_labelled, wraps
from voicerag.documents.passes.tables import table_pieces
from voicerag.documents.pdf.hyphens import Hyphens
from voicerag.documents.pdf.lines import Line, Part, RuledTable, lines_in, with_doubts
from voicerag.documents.pdf.sides import is_bare_value
from voicerag.documents.pieces import Item, Piece, Text
from voicerag.text.words import words

_USUAL_LEADING = 0.3
_INDENT_POINTS = 8
_RAGGED_SHARE = 0.15
_FEWEST_WRAPPED_WORDS = 4


def flow(parts: Sequence[Part], page_width: float) -> Iterator[Piece]:
    """`parts` runs through all the pages, so that a page break divides nothing."""
    parts = [with_doubts(part) if isinstance(part, Line) else part for part in parts]
    lines = lines_in(parts)
    rows = [row for part in parts if isinstance(part, RuledTable) for row in part.rows]
    hyphens = Hyphens([*(line.text for line in lines), *map(" ".join, rows)])
    prose = _Prose(lines, page_width, hyphens)
    for is_ruled, group in groupby(parts, key=lambda part: isinstance(part, RuledTable)):
        if is_ruled:
            yield from _ruled([part for part in group if isinstance(part, RuledTable)], hyphens)
        else:
            yield from _unruled(lines_in(group), prose, hyphens)


def _ruled(tables: Sequence[RuledTable], hyphens: Hyphens) -> Iterator[Piece]:
    def unwrapped(table: RuledTable) -> list[list[str]]:
        return [[reduce(hyphens.join, cell.split("\n")) for cell in row] for row in table.rows]

    rows = unwrapped(tables[0])
    for above, table in pairwise(tables):
        goes_on_overleaf = table.top <= above.top + 1 and len(table.rows[0]) == len(rows[0])
        if not goes_on_overleaf or table.left >= above.right:
            yield from table_pieces(rows)
            rows = []
        rows += unwrapped(table)
    yield from table_pieces(rows)


def _unruled(lines: Sequence[Line], prose: "_Prose", hyphens: Hyphens) -> Iterator[Piece]:
    done = start = 0
    while start < len(lines):
        rows, end = max(
            _barred_rows(lines, start), _aligned_rows(lines, start, hyphens), key=itemgetter(1)
        )
        if len(rows) > 1:
            yield from prose.pieces(lines[done:start])
            has_header = lines[start].bold and not lines[end - 1].bold
            if _has_side_headings(lines[start], rows):
                size = lines[start].size
                yield from (Text(t, size, bold=not at) for row in rows for at, t in enumerate(row))
            else:
                yield from table_pieces(rows, has_header=has_header)
            done = end
        start = end if len(rows) > 1 else start + 1
    yield from prose.pieces(lines[done:])


def _has_side_headings(first: Line, rows: Sequence[Sequence[str]]) -> bool:
    is_led_in_bold = first.words[0].bold and not first.words[-1].bold
    return is_led_in_bold and all(
        len(row) == 2 and ends_sentence(row[1]) and not is_bare_value(row[1]) for row in rows
    )


def _barred_rows(lines: Sequence[Line], start: int) -> tuple[list[list[str]], int]:
    """A table typed with bars between its cells, and the line after it."""
    end = start
    while end < len(lines) and 0 < lines[end].text.count("|") == lines[start].text.count("|"):
        end += 1
    return [line.text.split("|") for line in lines[start:end] if words(line.text)], end


def _aligned_rows(
    lines: Sequence[Line], start: int, hyphens: Hyphens
) -> tuple[list[list[str]], int]:
    """The table that the gaps in these lines draw, and the line after it."""
    columns = [(span.left, span.right) for span in lines[start].spans]
    rows = [[span.text for span in lines[start].spans]]
    end = start + 1
    while len(columns) > 1 and end < len(lines):
        line = lines[end]
        if line.opens_column and line.bold:
            break
        shift = line.column_offset - lines[start].column_offset
        places = [
            [
                at
                for at, (left, right) in enumerate(columns)
                if span.left - shift < right and left < span.right - shift
            ]
            for span in line.spans
        ]
        if len(line.spans) == len(columns) and not any(len(place) > 1 for place in places):
            places = [place or [at] for at, place in enumerate(places)]
        if any(len(place) != 1 for place in places) or len({p[0] for p in places}) < len(places):
            break
        is_tight = 0 <= line.top - lines[end - 1].bottom < 0.5 * line.size
        goes_on = is_tight and (places[0] != [0] or line.text[0].islower())
        if len(places) == 1 and not goes_on:
            break
        if not goes_on:
            rows.append([""] * len(columns))
        for (at,), span in zip(places, line.spans, strict=True):
            rows[-1][at] = hyphens.join(rows[-1][at], span.text)
            left, right = columns[at]
            columns[at] = min(left, span.left - shift), max(right, span.right - shift)
        end += 1
    return rows, end


def _depth(line: Line) -> int:
    return round((line.left - line.column_offset) / _INDENT_POINTS)


class _Prose:
    """Joins wrapped lines, by the line spacing and right margin that the document keeps."""

    def __init__(self, lines: Sequence[Line], page_width: float, hyphens: Hyphens) -> None:
        wrapped = [(a, b) for a, b in pairwise(lines) if b.text[0].islower() and b.top > a.top]
        spacings = [(b.top - a.bottom) / a.size for a, b in wrapped if a.size]
        self._leading = median(spacings) if spacings else _USUAL_LEADING
        widest = max((line.right for line in lines), default=0)
        mirrored_margin = page_width - min((line.left for line in lines), default=0)
        self._right = widest if wrapped else max(widest, mirrored_margin - _INDENT_POINTS)
        self._hyphens = hyphens
        self._has_styles = len({(line.size, line.bold) for line in lines}) > 1

    def pieces(self, lines: Sequence[Line]) -> list[Text | Item]:
        pieces: list[Text | Item] = []
        wrapped_at = 0.0
        for above, line in zip([None, *lines], lines, strict=False):
            item = as_item(line.text, _depth(line))
            if above and self._goes_on(above, line, pieces[-1], item, wrapped_at):
                pieces[-1] = replace(pieces[-1], text=self._joined(pieces[-1].text, above, line))
                is_long = len(above.words) >= _FEWEST_WRAPPED_WORDS and not line.opens_column
                wrapped_at = max(wrapped_at, above.right) if is_long else 0
                continue
            wrapped_at = 0
            if item and not (item.ordered and line.bold):
                pieces.append(item)
            elif (
                above
                and self._is_close(above, line)
                and is_entry(above.text)
                and is_entry(line.text)
            ):
                last = pieces[-1]
                pieces[-1:] = [last if isinstance(last, Item) else Item(last.text), Item(line.text)]
            else:
                is_bare = not self._has_styles or line.words[0].recognised  # Bold is not seen.
                pieces.append(Text(line.text, line.size, line.bold, bare=is_bare))
        return pieces

    def _joined(self, text: str, above: Line, line: Line) -> str:
        """A price that stands off to the right is not in the middle of the sentence beside it."""
        price = above.spans[-1]
        if len(above.spans) > 1 and is_bare_value(price.text) and line.right < price.left:
            start = text.removesuffix(price.text).rstrip()
            return f"{self._hyphens.join(start, line.text)} {price.text}"
        return self._hyphens.join(text, line.text)

    def _is_close(self, above: Line, line: Line, slack: float = 0.2) -> bool:
        return (line.top - above.bottom) < (self._leading + slack) * line.size

    def _goes_on(
        self, above: Line, line: Line, last: Text | Item, item: Item | None, wrapped_at: float
    ) -> bool:
        """`wrapped_at` is how far the paragraph's earlier lines reach, if it has any."""
        runs_on = line.text[0].islower() and not ends_sentence(above.text)
        is_resized = above.size != line.size and not (runs_on and line.words[0].recognised)
        if is_resized or (above.bold != line.bold and not runs_on):
            return False
        first_word = len(line.text.split()[0]) + 2
        needed = (line.spans[0].right - line.left) * first_word / len(line.spans[0].text)
        # A full line of a paragraph goes on even with a name or a number.
        is_cut = (
            isinstance(last, Text)
            and not (item or ends_sentence(above.text) or is_labelled(line.text))
            and 0 < wrapped_at < above.right + needed
        )
        if line.opens_column or (above.column_right and not line.column_right):
            is_open = above.text.endswith(("-", ",")) and not item
            return runs_on or is_open or (is_cut and line.opens_column and line.top < above.top)
        margin = above.column_right or self._right
        if not ends_sentence(above.text):  # A stray long line may have set the margin too far out.
            margin -= (margin - above.left) * _RAGGED_SHARE
        full = is_cut or above.right + needed * 1.1 > margin
        if item and (
            isinstance(last, Item) or not item.ordered or not full or ends_sentence(above.text)
        ):
            return False
        if isinstance(last, Item) and _depth(line) < last.depth and not (runs_on and full):
            return False
        if above.text[-1] in "-–" and above.text[-2:-1].isalnum() and self._is_close(above, line):
            return True
        # Raised or lowered text pushes the lines of a paragraph apart.
        is_close = self._is_close(above, line, slack=0.5 if runs_on and full else 0.2)
        return is_close and wraps(above.text, line.text, full=full)
