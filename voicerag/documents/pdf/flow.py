"""From the lines of a PDF back to its paragraphs, lists and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise
from statistics import median

from voicerag.documents import tree
from voicerag.documents.grouping import gathered
from voicerag.documents.lines import as_item, ends_sentence, is_entry, is_labelled, wraps
from voicerag.documents.marks import SUPERSCRIPTS
from voicerag.documents.passes.calendars import header_of_month
from voicerag.documents.pdf.figures import is_amount, only_sure
from voicerag.documents.pdf.hyphens import Hyphens
from voicerag.documents.pdf.lines import DOUBT, Grid, Line, Part, lines_in, with_doubts
from voicerag.documents.pdf.page import Page
from voicerag.documents.pdf.sides import is_bare_value
from voicerag.documents.pdf.tables import with_tables
from voicerag.documents.tree import Bullet

_BARE_PRICE = re.compile(rf"\d+(?:\.\d\d|\.?[{SUPERSCRIPTS}]{{2}})")
_USUAL_LEADING = 0.3
_INDENT_POINTS = 8
_RAGGED_SHARE = 0.15
_FEWEST_WRAPPED_WORDS = 4


def flow(parts: Sequence[Part], pages: Sequence[Page]) -> Iterator[tree.Node]:
    """`parts` runs through all the pages, so that a page break divides nothing."""
    parts = [with_doubts(part) if isinstance(part, Line) else part for part in parts]
    lines = lines_in(parts)
    rows = [row for part in parts if isinstance(part, Grid) for row in part.rows]
    hyphens = Hyphens([*(line.text for line in lines), *map(" ".join, rows)])
    prose = _Prose(lines, pages[0].width, hyphens)
    sure = only_sure(with_tables(_joined_overleaf(parts)), [page.left_out for page in pages])
    for is_prose, group in groupby(sure, key=lambda part: isinstance(part, Line)):
        members = list(group)
        yield from prose.paragraphs(lines_in(members)) if is_prose else ()
        for grid in (part for part in members if isinstance(part, Grid)):
            yield from _table(grid, hyphens)


def _joined_overleaf(parts: Sequence[Part]) -> Iterator[Part]:
    for first, *rest in gathered(parts, lambda run, part: _goes_on_overleaf(run[-1], part)):
        more = [row for grid in rest if isinstance(grid, Grid) for row in grid.rows]
        yield replace(first, rows=[*first.rows, *more]) if isinstance(first, Grid) else first


def _goes_on_overleaf(before: Part, part: Part) -> bool:
    if not isinstance(before, Grid) or not isinstance(part, Grid):
        return False
    is_anew = part.top <= before.top + 1 and part.left < before.right
    return (
        is_anew and len(part.columns) == len(before.columns) and header_of_month(part.rows) is None
    )


def _table(grid: Grid, hyphens: Hyphens) -> Iterator[tree.Node]:
    rows = [[reduce(hyphens.join, cell.split("\n")) for cell in row] for row in grid.rows]
    # A header may lose a doubtful name, but no row is said with a part missing.
    if grid.has_header or (len(rows) > 1 and not any(map(is_amount, rows[0][1:]))):
        rows[0] = ["" if DOUBT in name else name for name in rows[0]]
    rows = [row for row in rows if DOUBT not in "".join(row)]
    size = grid.side_heading_size
    if size and all(len(r) == 2 and ends_sentence(r[1]) and not is_bare_value(r[1]) for r in rows):
        yield from (tree.Line.of(text, size, not at) for row in rows for at, text in enumerate(row))
    else:
        yield tree.Grid.of(rows, has_header=grid.has_header)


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

    def paragraphs(self, lines: Sequence[Line]) -> list[tree.Line]:
        paragraphs: list[tree.Line] = []
        wrapped_at = 0.0
        for above, line in zip([None, *lines], lines, strict=False):
            item = as_item(line.text, _depth(line))
            bullet = item.bullet if item else None
            if above and self._goes_on(above, line, paragraphs[-1].bullet, bullet, wrapped_at):
                paragraphs[-1] = paragraphs[-1].reworded(
                    self._joined(paragraphs[-1].text, above, line)
                )
                is_long = len(above.words) >= _FEWEST_WRAPPED_WORDS and not line.opens_column
                wrapped_at = max(wrapped_at, above.right) if is_long else 0
                continue
            wrapped_at, entry = 0, tree.Line.of(line.text, bullet=Bullet())
            follows_entry = above and self._is_close(above, line) and is_entry(above.text)
            if item and bullet and not (bullet.ordered and line.bold):
                paragraphs.append(item)
            elif len(line.words) > 1 and _BARE_PRICE.fullmatch(line.words[-1].text):
                paragraphs.append(entry)  # A dish and its price are no heading, however bold.
            elif follows_entry and is_entry(line.text):
                paragraphs[-1:] = [
                    replace(paragraphs[-1], bullet=paragraphs[-1].bullet or entry.bullet),
                    entry,
                ]
            else:
                is_bare = not self._has_styles or line.words[0].recognised  # Bold is not seen.
                paragraphs.append(tree.Line.of(line.text, line.size, line.bold, bare=is_bare))
        return paragraphs

    def _joined(self, text: str, above: Line, line: Line) -> str:
        """A price that stands off to the right is not in the middle of the sentence beside it."""
        price = above.phrases[-1]
        if len(above.phrases) > 1 and is_bare_value(price.text) and line.right < price.left:
            start = text.removesuffix(price.text).rstrip()
            return f"{self._hyphens.join(start, line.text)} {price.text}"
        return self._hyphens.join(text, line.text)

    def _is_close(self, above: Line, line: Line, slack: float = 0.2) -> bool:
        return (line.top - above.bottom) < (self._leading + slack) * line.size

    def _goes_on(
        self, above: Line, line: Line, last: Bullet | None, item: Bullet | None, wrapped_at: float
    ) -> bool:
        """`last` and `item` are their bullets, and `wrapped_at` is how far earlier lines reach."""
        runs_on = line.text[0].islower() and not ends_sentence(above.text)
        is_resized = above.size != line.size and not (runs_on and line.words[0].recognised)
        if is_resized or (above.bold != line.bold and not runs_on):
            return False
        first_word = len(line.text.split()[0]) + 2
        needed = (line.phrases[0].right - line.left) * first_word / len(line.phrases[0].text)
        # A full line of a paragraph goes on even with a name or a number.
        is_cut = 0 < wrapped_at < above.right + needed and not (
            last or item or ends_sentence(above.text) or is_labelled(line.text)
        )
        if line.opens_column or (above.column_right and not line.column_right):
            is_open = above.text.endswith(("-", ",")) and not item
            return runs_on or is_open or (is_cut and line.opens_column and line.top < above.top)
        margin = above.column_right or self._right
        if not ends_sentence(above.text):  # A stray long line may have set the margin too far out.
            margin -= (margin - above.left) * _RAGGED_SHARE
        full = is_cut or above.right + needed * 1.1 > margin
        if item and (last or not item.ordered or not full or ends_sentence(above.text)):
            return False
        if last and _depth(line) < last.depth and not (runs_on and full):
            return False
        if above.text[-1] in "-–" and above.text[-2:-1].isalnum() and self._is_close(above, line):
            return True
        # Raised or lowered text pushes the lines of a paragraph apart.
        is_close = self._is_close(above, line, slack=0.5 if runs_on and full else 0.2)
        return is_close and wraps(above.text, line.text, full=full)
