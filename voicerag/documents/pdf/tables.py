"""Tables that only the gaps in their lines draw, and headers that stand apart from their table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from voicerag.documents.lines import ends_sentence
from voicerag.documents.pdf.figures import is_amount, is_figure
from voicerag.documents.pdf.lines import Extent, Grid, Line, Part, Span, lines_in
from voicerag.text.words import words

_MOST_HEADER_LINES = 4
_LONGEST_NAME_WORDS = 6


def with_tables(parts: Sequence[Part]) -> list[Part]:
    """A table that is broken by a subheading or a page goes on under the same header."""
    result: list[Part] = []
    header: list[Line] = []
    lines_since = 0
    for is_ruled, group in groupby(parts, key=lambda part: isinstance(part, Grid)):
        for part in group if is_ruled else _unruled(lines_in(group)):
            if isinstance(part, Line):
                lines_since += 1
                result.append(part)
                continue
            above = lines_in(result[len(result) - min(lines_since, _MOST_HEADER_LINES) :])
            if own := _header_lines(part, above):
                result[-len(above) :] = [line for line in above if line not in own]
                part = _headed(part, own)
            elif header and lines_since <= 2 and _lacks_header(part):
                inherited = _headed(part, own := header)
                part = inherited if inherited.is_sure or len(part.columns) > 2 else part
            header, lines_since = own or part.first_lines, 0
            result.append(part)
    return result


def _unruled(lines: Sequence[Line]) -> Iterator[Part]:
    start = 0
    while start < len(lines):
        barred, aligned = _barred(lines, start), _aligned(lines, start)
        grid, end = barred if barred[1] >= aligned[1] else aligned
        is_header = end < len(lines) and _has_figures(lines[end]) and end - start < 4
        if len(grid.rows) > 1 and is_header and not any(map(_has_figures, lines[start:end])):
            yield from lines[start:end]
        elif len(grid.rows) > 1 or (_has_figures(lines[start]) and grid.rows):
            yield grid
        else:
            yield lines[start]
            end = start + 1
        start = end


def _has_figures(line: Line) -> bool:
    return sum(is_figure(span.text) for span in line.spans) > 1


def _grid(lines: Sequence[Line], rows: list[list[str]], columns: list[Extent]) -> Grid:
    first = lines[0]
    is_named = not any(is_amount(span.text) for span in first.spans)
    grid = Grid(rows, columns, first.left, first.top, first.right, lines[-1].bottom)
    return replace(
        grid,
        page=first.page,
        has_header=first.bold and not lines[-1].bold,
        first_lines=[first] * (is_named and bool(columns)),
        side_heading_size=first.size * (first.words[0].bold and not first.words[-1].bold),
    )


def _barred(lines: Sequence[Line], start: int) -> tuple[Grid, int]:
    """A table typed with bars between its cells, and the line after it."""
    end = start
    while end < len(lines) and 0 < lines[end].text.count("|") == lines[start].text.count("|"):
        end += 1
    rows = [line.text.split("|") for line in lines[start:end] if words(line.text)]
    return _grid(lines[start : max(end, start + 1)], rows, []), end


def _aligned(lines: Sequence[Line], start: int) -> tuple[Grid, int]:
    """The table that the gaps in these lines draw, and the line after it."""
    columns = [(span.left, span.right) for span in lines[start].spans]
    rows = [[span.text for span in lines[start].spans]]
    end, row_gap = start + 1, None
    while len(columns) > 1 and end < len(lines):
        line = lines[end]
        if line.opens_column and line.bold:
            break
        shift = line.column_offset - lines[start].column_offset
        places = [_overlapped(columns, span, shift) for span in line.spans]
        if len(line.spans) == len(columns) and not any(len(place) > 1 for place in places):
            places = [place or [at] for at, place in enumerate(places)]
        # A name may be typed with wide gaps in it.
        apart = places[max(places.count([0]) - 1, 0) :] if _has_figures(line) else places
        if any(len(place) != 1 for place in places) or len({p[0] for p in apart}) < len(apart):
            break
        gap = line.top - lines[end - 1].bottom
        # Prices on a line of their own are another row, however close they stand.
        is_stacked = any(
            is_figure(span.text) and is_figure(rows[-1][at])
            for (at,), span in zip(places, line.spans, strict=True)
        )
        goes_on = -0.3 * line.size <= gap < 0.5 * line.size and not is_stacked
        if places[0] == [0] and not line.text[0].islower():
            goes_on &= len(places) == 1 and _describes(lines[end - 1 : end + 3], row_gap)
        if len(places) == 1 and not goes_on:
            break
        if not goes_on:
            rows.append([""] * len(columns))
            row_gap = gap
        for (at,), span in zip(places, line.spans, strict=True):
            rows[-1][at] = f"{rows[-1][at]}\n{span.text}".strip()
            left, right = columns[at]
            columns[at] = min(left, span.left - shift), max(right, span.right - shift)
        end += 1
    return _grid(lines[start:end], rows, columns), end


def _describes(lines: Sequence[Line], row_gap: float | None) -> bool:
    """Whether the second stands nearer to the first than rows do, as a dish's description does."""
    above, line, *below = lines
    gaps = (b.top - a.bottom for a, b in zip(lines[1:], below, strict=False) if len(b.spans) > 1)
    row_gap = next(gaps, 0) if row_gap is None else row_gap
    return not line.bold and line.top - above.bottom < row_gap - 0.2 * line.size


def _overlapped(columns: Sequence[Extent], span: Span, shift: float = 0) -> list[int]:
    left, right = span.left - shift, span.right - shift
    return [at for at, column in enumerate(columns) if left < column[1] and column[0] < right]


def _is_name(text: str) -> bool:
    return len(text.split()) <= _LONGEST_NAME_WORDS and not (is_figure(text) or text.endswith(":"))


def _lacks_header(grid: Grid) -> bool:
    return bool(grid.columns) and any(map(is_amount, (c.split("\n")[0] for c in grid.rows[0][1:])))


def _header_lines(grid: Grid, above: Sequence[Line]) -> list[Line]:
    """The lines that name its columns, from the lowest up. A header often has an empty corner."""
    names = grid.rows[0][1:]
    if not (_lacks_header(grid) or (grid.first_lines and len(set(names)) < len(names))):
        return []
    found: list[Line] = []
    top = grid.top
    for line in reversed(above):
        if ends_sentence(line.text) or not all(_is_name(span.text) for span in line.spans):
            break
        if not -line.size < top - line.bottom < (1.5 if found else 4) * line.size:
            break
        top = line.top
        if line.right < grid.columns[1][0] and line.left < grid.columns[0][1]:
            continue  # A subheading for the first rows.
        is_wrapped = bool(found) and line.size == found[0].size and line.left > grid.columns[0][1]
        if len(line.spans) == 1 and not is_wrapped:
            break
        found.append(line)
    return found


def _headed(grid: Grid, header: Sequence[Line]) -> Grid:
    """It is unsure unless each column of figures gets a name of its own."""
    is_bare = _lacks_header(grid)
    names = [""] * len(grid.columns) if is_bare else list(grid.rows[0])
    for line in header:
        spans = [span for span in line.spans if span.left >= grid.columns[0][1]]
        if len(line.spans) == len(names):
            spans = list(line.spans[1:])
        share, rest = divmod(len(names) - 1, len(spans) or 1)
        # As "Weekdays" stands over the first "Adult" and "Child".
        is_tier = all(names[1:]) and len(set(names[1:])) < len(names) - 1
        texts = {at: span.text for span in line.spans for at in _overlapped(grid.columns, span)}
        if spans and not rest and (share == 1 or is_tier):
            texts |= {at + 1: spans[at // share].text for at in range(len(names) - 1)}
        names = [f"{texts.get(at, '')}\n{name}".strip() for at, name in enumerate(names)]
    rows = grid.rows if is_bare else grid.rows[1:]
    priced = [name for at, name in enumerate(names) if at and any(is_figure(r[at]) for r in rows)]
    is_sure = all(priced) and len(set(priced)) == len(priced)
    return replace(grid, rows=[names, *rows], has_header=True, is_sure=is_sure)
