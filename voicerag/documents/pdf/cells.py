"""Lines up the cells of a table without rules, where short cells are centred beside tall ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from voicerag.documents.grouping import gathered
from voicerag.documents.pdf.ink import Box
from voicerag.documents.pdf.lines import Word

_Cell = tuple[Box, list[Word]]
"""The box runs from its first baseline to its last."""


def with_cells_at_top(words: Sequence[Word]) -> Iterator[Word]:
    """Writers draw such a table cell by cell, so the order of the words shows the cells."""
    rows = gathered(((_bounds(cell), cell) for cell in gathered(words, _goes_on)), _is_beside)
    for before, row in pairwise([[], *rows]):
        tallest, tallest_words = max(row, key=lambda cell: cell[0].height)
        for box, cell in row:
            above, below = box.top - tallest.top, tallest.bottom - box.bottom
            slack = 0.2 * cell[0].size
            is_centred_or_low = abs(above - below) < 2 * slack or abs(below) < slack
            is_taken = any(
                tallest.top - slack < other.bottom < box.top
                for other, _ in before
                if other.left < box.right and box.left < other.right
            )
            is_halfway = abs(above - below) < slack and above < 6 * slack
            is_low = above > slack and is_centred_or_low and not is_taken
            if is_low and (is_halfway or _is_wrapped(tallest_words)):
                cell = [replace(word, baseline=word.baseline - above) for word in cell]
            yield from cell


def _bounds(cell: Sequence[Word]) -> Box:
    left, right = min(word.left for word in cell), max(word.right for word in cell)
    return Box(left, cell[0].baseline, right, cell[-1].baseline)


def _goes_on(cell: Sequence[Word], word: Word) -> bool:
    before = cell[-1]
    drop, gap = word.baseline - before.baseline, word.left - before.right
    if abs(drop) < 0.2 * word.size:
        return -1 < gap < 0.75 * word.size
    is_alike = (word.size, word.bold) == (before.size, before.bold)
    is_below = is_alike and 0.8 < drop / word.size < 1.7 and gap < 0
    return is_below and any(word.right > other.left for other in cell)


def _is_wrapped(cell: Sequence[Word]) -> bool:
    """Whether over a third of its later lines open in lower case."""
    openings = [b.text[0] for a, b in pairwise(cell) if b.baseline - a.baseline > b.size / 2]
    return 3 * sum(map(str.islower, openings)) > len(openings)


def _is_beside(row: Sequence[_Cell], cell: _Cell) -> bool:
    before, box = row[-1][0], cell[0]
    return box.left > before.right and max(before.top, box.top) < min(before.bottom, box.bottom) + 1
