"""Puts a page in reading order, by cutting it at the gutters between its columns."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, starmap

from voicerag.documents.lines import ends_sentence, is_entry
from voicerag.documents.pdf.lines import Grid, Line, Part, lines_in, lines_of
from voicerag.documents.pdf.sides import are_independent, is_drawn_in_turn

_NARROWEST_GUTTER_POINTS = 2
_LONGEST_HEADING_WORDS = 6
# Trying a gutter costs a pass over its words, and a dense table has hundreds.
_MOST_GUTTERS_TRIED, _MOST_WORDS_TRIED = 40, 15_000


@dataclass(frozen=True)
class _Gutter:
    """Runs down just left of `x`, from the part at `start` to the one before `end`."""

    x: float
    start: int
    end: int


def in_reading_order(parts: Sequence[Part]) -> list[Part]:
    parts = sorted(parts, key=lambda part: part.top)
    words_tried = 0
    for gutter in _gutters(parts)[:_MOST_GUTTERS_TRIED]:
        if words_tried > _MOST_WORDS_TRIED:
            break
        words_tried += sum(len(line.words) for line in lines_in(parts[gutter.start : gutter.end]))
        if band := _columns_along(gutter, parts):
            left, right = _sides(parts[band], gutter.x)
            wrapped = _wrapped_under(left, parts[band.stop :])
            offset = min(part.left for part in right) - min(part.left for part in left)
            return [
                *in_reading_order(parts[: band.start]),
                *_column(left, gutter.x, 0),
                *wrapped,
                *_column(right, None, offset),
                *in_reading_order(parts[band.stop + len(wrapped) :]),
            ]
    return parts


def _wrapped_under(left: Sequence[Part], below: Sequence[Part]) -> list[Line]:
    """The rest of a paragraph that flows around a box on its right."""
    above, wrapped = left[-1], list[Line]()
    if not isinstance(above, Line) or ends_sentence(above.text) or len(above.words) < 4:
        return wrapped
    for line in below:
        if not isinstance(line, Line) or line.size != above.size:
            break
        if line.top - above.bottom > 0.6 * line.size or abs(line.left - above.left) > 2:
            break
        wrapped.append(above := line)
    return wrapped


def _column(parts: Sequence[Part], gutter: float | None, offset: float) -> Iterator[Part]:
    ordered = in_reading_order(parts)
    lines = [part for part in ordered if isinstance(part, Line) and part.column_right is None]
    # Unless some line is wrapped, the longest one does not show where the column ends.
    is_wrapped = any(starmap(_wraps_onto, pairwise(lines)))
    widest = max((line.right for line in lines), default=0)
    edge = widest if is_wrapped else (gutter or widest) + widest / 2
    for part in ordered:
        if isinstance(part, Line):
            part = replace(
                part,
                column_right=part.column_right or edge,
                column_offset=part.column_offset + offset,
                opens_column=part.opens_column or part is ordered[0],
            )
        yield part


def _wraps_onto(line: Line, below: Line) -> bool:
    is_open = not (ends_sentence(line.text) or is_entry(line.text) or line.text.endswith(":"))
    is_long = len(line.words) > _LONGEST_HEADING_WORDS and line.bold == below.bold
    return below.text[0].islower() or (is_long and is_open and ends_sentence(below.text))


def _gutters(parts: Sequence[Part]) -> list[_Gutter]:
    """The white strips that have text on both sides, tallest first."""
    extents = [_extents(part) for part in parts]
    lefts = [[left for left, _ in row] for row in extents]
    gutters: dict[tuple[int, ...], _Gutter] = {}
    for x in sorted({left // 1 - 0.5 for row in lefts for left in row}):
        counts = [bisect_right(row, x) for row in lefts]
        is_clear = [
            not n or row[n - 1][1] < x - _NARROWEST_GUTTER_POINTS
            for n, row in zip(counts, extents, strict=True)
        ]
        for is_strip, group in groupby(range(len(parts)), key=is_clear.__getitem__):
            rows = list(group)
            has_right = any(counts[at] < len(lefts[at]) for at in rows)
            if is_strip and len(rows) > 1 and has_right and any(counts[at] for at in rows):
                key = (rows[0], *(counts[at] for at in rows))
                gutters[key] = _Gutter(x, rows[0], rows[-1] + 1)

    def height(gutter: _Gutter) -> int:
        rows = lefts[gutter.start : gutter.end]
        return min(sum(row[0] < gutter.x for row in rows), sum(row[-1] > gutter.x for row in rows))

    return sorted(gutters.values(), key=lambda g: (-height(g), g.start - g.end, g.x))


def _extents(part: Part) -> list[tuple[float, float]]:
    if isinstance(part, Grid):
        return [(part.left, part.right)]
    return [(phrase.left, phrase.right) for phrase in part.phrases]


def _sides(parts: Sequence[Part], x: float) -> tuple[list[Part], list[Part]]:
    words = [word for line in lines_in(parts) for word in line.words]
    tables = [part for part in parts if isinstance(part, Grid)]
    return (
        [*lines_of(w for w in words if w.left < x), *(t for t in tables if t.left < x)],
        [*lines_of(w for w in words if w.left >= x), *(t for t in tables if t.left >= x)],
    )


def _columns_along(gutter: _Gutter, parts: Sequence[Part]) -> slice | None:
    """A strip may pass through columns and then a table, so it is tried in stretches."""
    x, start, end = gutter.x, gutter.start, gutter.end
    while end - start > 1 and _is_lone_above(parts[start], parts[start + 1], x):
        start += 1
    stop = _end_of_drawing(parts, start, end, x)
    whole = _sides(parts[start:stop], x)
    if is_drawn_in_turn(*whole) and are_independent(*whole):
        return slice(start, stop)
    is_columned = are_independent(*(whole if stop == end else _sides(parts[start:end], x)))
    cuts = [at for at in range(start + 1, end) if _opens_stretch(parts[at - 1], parts[at])]
    if not cuts:
        return slice(start, end) if is_columned else None
    found: slice | None = None
    for first, last in pairwise([start, *cuts, end]):
        stretch = parts[first:last]
        paired = sum(_is_row(part, x) for part in stretch)
        # A few lines on their own may look like a table by chance.
        is_slight = is_columned and (paired < 3 or paired < 0.7 * (len(stretch) - 1))
        fits = is_slight or are_independent(*_sides(stretch, x))
        if found and (not fits or _heads_both_sides(parts[first:end], x)):
            if all(_sides(parts[found], x)):
                return found
            found = None
        if fits:
            found = slice(found.start if found else first, last)
    return found if found and all(_sides(parts[found], x)) else None


def _is_row(part: Part, x: float) -> bool:
    if not isinstance(part, Line) or not part.left < x < part.right:
        return False
    return abs(part.words[0].baseline - part.words[-1].baseline) < 0.5


def _heads_both_sides(parts: Sequence[Part], x: float) -> bool:
    """Whether the first is a heading on the left, under which both sides begin anew."""
    heading, below = parts[0], parts[1] if len(parts) > 1 else parts[0]
    if not isinstance(heading, Line) or not isinstance(below, Line) or heading.right > x:
        return False
    return below.left < x < below.right and (heading.size > below.size or not below.bold)


def _end_of_drawing(parts: Sequence[Part], start: int, end: int, x: float) -> int:
    """Short lines on the left that were drawn after the right column come after both."""
    lines = lines_in(parts[start:end])
    last = max((word.order for line in lines for word in line.words if word.left >= x), default=0)
    first = min((word.order for line in lines for word in line.words if word.left < x), default=0)
    while first < last and isinstance(line := parts[end - 1], Line):
        if line.right > x or line.words[0].order < last:
            break
        end -= 1
    return end


def _is_lone_above(part: Part, below: Part, x: float) -> bool:
    """As a title or a date is, which belongs to neither column."""
    gap = below.top - part.bottom
    return gap > 0 if part.right < x else part.left > x and gap > part.bottom - part.top


def _opens_stretch(above: Part, part: Part) -> bool:
    if not isinstance(part, Line) or not isinstance(above, Line):
        return False
    gap = part.top - above.bottom
    is_heading = (part.bold and not above.bold) or part.size > 1.15 * above.size
    return gap > 3 * above.size or (is_heading and gap > 0.9 * above.size)
