"""Tables that only the gaps in their lines draw, and headers that stand apart from their table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from voicerag.documents.lines import ends_sentence
from voicerag.documents.pdf.figures import is_amount, is_figure
from voicerag.documents.pdf.lines import Extent, Grid, Line, Part, Phrase, lines_in
from voicerag.text.words import words

_MOST_HEADER_LINES = 4
_LONGEST_NAME_WORDS = 6


@dataclass(eq=False)
class _Column:
    left: float
    right: float
    cells: dict[int, str] = field(default_factory=dict)
    """By row."""


def with_tables(parts: Iterable[Part]) -> list[Part]:
    result: list[Part] = []
    for is_ruled, group in groupby(parts, key=lambda part: isinstance(part, Grid)):
        for part in group if is_ruled else _unruled(lines_in(group)):
            if isinstance(part, Line):
                result.append(part)
                continue
            above = result[-_MOST_HEADER_LINES:]
            if header := _header_lines(part, above):
                result[-_MOST_HEADER_LINES:] = [line for line in above if line not in header]
            result += _in_sections(_headed(part, header) if header else part)
    return result


def _in_sections(grid: Grid) -> Iterator[Part]:
    """The header holds past a subheading."""
    header = [row for row in grid.rows[:1] if not any(map(is_amount, row[1:]))]
    for start, end in pairwise([0, *grid.subheadings, len(grid.rows)]):
        yield from [grid.subheadings[start]] if start else []
        yield replace(grid, rows=[*(header if start else ()), *grid.rows[start:end]])


def _unruled(lines: Sequence[Line]) -> Iterator[Part]:
    start = 0
    while start < len(lines):
        grid, end = max(_barred(lines, start), _aligned(lines, start), key=lambda each: each[1])
        first = lines[start]
        is_fee = _is_fee(first) and all(is_figure(phrase.text) for phrase in first.phrases[1:])
        if end < len(lines) and _is_header(lines[start:end], lines[end]):
            yield from lines[start:end]
            start = end
        elif len(grid.rows) > 1 or (is_fee and len(grid.columns) > 2):
            yield replace(
                grid,
                page=first.page,
                has_header=first.bold and not lines[end - 1].bold,
                side_heading_size=first.size * (first.words[0].bold and not first.words[-1].bold),
            )
            start = end
        else:
            yield first
            start += 1


def _is_fee(line: Line) -> bool:
    """Whether it is a name, and then figures."""
    name, *others = (is_figure(phrase.text) for phrase in line.phrases)
    return not name and any(others)


def _is_header(lines: Sequence[Line], row: Line) -> bool:
    """Whether they are a header that must be fitted to its figures, for it is aligned otherwise.

    Lines that look like the row may be rows too, with "Varies" in place of a price.
    """
    if len(lines) > _MOST_HEADER_LINES or not _is_fee(row):
        return False
    names = [phrase.text for line in lines for phrase in line.phrases]
    is_cornerless = lines[0].left > row.phrases[0].right
    is_uneven = len(lines) == 1 and (
        len(names) != len(row.phrases) or len(set(names)) < len(names) > 4
    )
    is_marked = is_cornerless or is_uneven or all(line.bold for line in lines)
    return is_marked and not any(map(is_amount, names))


def _barred(lines: Sequence[Line], start: int) -> tuple[Grid, int]:
    """A table typed with bars between its cells, and the line after it."""
    end = start
    while end < len(lines) and 0 < lines[end].text.count("|") == lines[start].text.count("|"):
        end += 1
    return Grid([line.text.split("|") for line in lines[start:end] if words(line.text)]), end


def _aligned(lines: Sequence[Line], start: int) -> tuple[Grid, int]:
    """The table that the gaps in these lines draw, and the line after it."""
    first = lines[start]
    columns = [_Column(phrase.left, phrase.right, {0: phrase.text}) for phrase in first.phrases]
    subheadings: dict[int, Line] = {}
    end, row, row_gap = start + 1, 0, None
    while len(columns) > 1 and end < len(lines):
        line, gap = lines[end], lines[end].top - lines[end - 1].bottom
        # A header may be aligned in another way than its figures, so it is fitted afterwards.
        if _is_header(lines[start:end], line) or (line.opens_column and line.bold):
            break
        if not (places := _places(columns, line, line.column_offset - first.column_offset)):
            break
        cells = list(zip(places, line.phrases, strict=True))
        # Figures on a line of their own are another row, however close they stand.
        is_stacked = any(is_figure(p.text) and is_figure(c.cells.get(row, "")) for c, p in cells)
        goes_on = -0.3 * line.size <= gap < 0.5 * line.size and not is_stacked
        if places[0] is columns[0] and not line.text[0].islower():
            goes_on &= len(places) == 1 and _describes(lines[end - 1 : end + 3], row_gap)
        if len(places) == 1 and not goes_on:
            following = lines[end + 1] if end + 1 < len(lines) else line
            is_inside = any(map(_is_fee, lines[start:end]))
            is_inside &= _is_fee(following) and line.size <= first.size + 1
            shift = following.column_offset - first.column_offset
            if (
                not is_inside
                or ends_sentence(line.text)
                or not _places([*columns], following, shift)
            ):
                break
            subheadings[row + 1] = line
            cells = []
        elif not goes_on:
            row, row_gap = row + 1, gap
        for column, phrase in cells:
            shift = line.column_offset - first.column_offset
            column.cells[row] = f"{column.cells.get(row, '')}\n{phrase.text}".strip()
            column.left = min(column.left, phrase.left - shift)
            column.right = max(column.right, phrase.right - shift)
        end += 1
    rows = [[column.cells.get(at, "") for column in columns] for at in range(row + 1)]
    extents = [(column.left, column.right) for column in columns]
    return Grid(rows, extents, top=first.top, subheadings=subheadings), end


def _places(columns: list[_Column], line: Line, shift: float) -> list[_Column]:
    """The column of each phrase, if all fit. A figure may add one that was blank so far."""
    found: list[_Column] = []
    for at, phrase in enumerate(line.phrases):
        left, right = phrase.left - shift, phrase.right - shift
        under = [column for column in columns if left < column.right and column.left < right]
        if not under and len(line.phrases) == len(columns):
            has_figures = any(map(is_figure, columns[at].cells.values()))
            under = [] if has_figures and is_figure(phrase.text) else [columns[at]]
        if not under and at and is_amount(phrase.text) and _is_fee(line):
            under = [_Column(left, right)]
        # A name may be typed with wide gaps in it.
        is_name = bool(under) and under[0] is columns[0] and _is_fee(line)
        if len(under) != 1 or (under[0] in found and (is_figure(phrase.text) or not is_name)):
            return []
        found += under
    columns += [column for column in found if not column.cells]
    columns.sort(key=lambda column: column.left)
    return found


def _describes(lines: Sequence[Line], row_gap: float | None) -> bool:
    """Whether the second stands nearer to the first than rows do, as a dish's description does."""
    above, line = lines[:2]
    gaps = (b.top - a.bottom for a, b in pairwise(lines[1:]) if len(b.phrases) > 1)
    row_gap = next(gaps, 0) if row_gap is None else row_gap
    return not line.bold and line.top - above.bottom < row_gap - 0.2 * line.size


def _header_lines(grid: Grid, above: Sequence[Part]) -> list[Line]:
    """The lines that name its columns, from the lowest up."""
    named = [not any(is_amount(cell.split("\n")[0]) for cell in row[1:]) for row in grid.rows]
    if len(grid.columns) < 2 or all(named):
        return []
    found: list[Line] = []
    top, names_end = grid.top, grid.columns[0][1]
    for line in reversed(above):
        if not isinstance(line, Line) or not _could_name(line):
            break
        if not -line.size < top - line.bottom < (1.5 if found else 4) * line.size:
            break
        names_all = line.left > names_end and 1 < len(line.phrases) == len(grid.columns) - 1
        if named[0] and (grid.has_header or not names_all):
            break  # Its own first row is the header.
        top = line.top
        if line.right < grid.columns[1][0] and line.left < names_end and len(line.phrases) == 1:
            continue  # A subheading for the first rows.
        is_alike = line.size == found[0].size if found else len(grid.columns) == 2
        is_over_one = len(_overlapped(grid.columns, line.phrases[0])) == 1 and line.left > names_end
        is_near = not found and 0 < grid.columns[1][0] - line.left < 8 * line.size < line.left
        if len(line.phrases) == 1 and not (is_alike and (is_over_one or is_near)):
            break
        found.append(line)
    return found


def _could_name(line: Line) -> bool:
    texts = [phrase.text for phrase in line.phrases]
    is_entry = texts[0].endswith(":") and not texts[-1].endswith(":")
    is_brief = all(len(text.split()) <= _LONGEST_NAME_WORDS for text in texts)
    return is_brief and not (is_entry or ends_sentence(line.text) or any(map(is_figure, texts)))


def _overlapped(columns: Sequence[Extent], phrase: Phrase) -> list[int]:
    return [at for at, (a, b) in enumerate(columns) if phrase.left < b and a < phrase.right]


def _headed(grid: Grid, header: Sequence[Line]) -> Grid:
    """It is unsure unless each column of figures gets a name of its own."""
    names = [""] * len(grid.columns)
    for line in header:
        phrases = line.phrases[line.left < grid.columns[0][1] :]
        share, rest = divmod(len(names) - 1, len(phrases) or 1)
        # As "Weekdays" stands over the first "Adult" and "Child".
        is_tier = all(names[1:]) and len(set(names[1:])) < len(names) - 1
        texts = {at: each.text for each in line.phrases for at in _overlapped(grid.columns, each)}
        if phrases and not rest and (share == 1 or is_tier):
            texts |= {at + 1: phrases[at // share].text for at in range(len(names) - 1)}
        names = [f"{texts.get(at, '')}\n{name}".strip() for at, name in enumerate(names)]
    priced = [n for at, n in enumerate(names) if at and any(is_figure(r[at]) for r in grid.rows)]
    is_sure = len(priced) < 2 or (all(priced) and len(set(priced)) == len(priced))
    return replace(
        grid,
        rows=[names, *grid.rows],
        has_header=header[0].bold or not names[0],
        is_sure=is_sure,
        subheadings={at + 1: line for at, line in grid.subheadings.items()},
    )
