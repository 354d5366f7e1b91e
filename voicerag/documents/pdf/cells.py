"""Lines up the cells of a table without rules, where short cells are centred beside tall ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from voicerag.documents.pdf.lines import Word


@dataclass
class _Cell:
    words: list[Word]
    left: float
    right: float
    wraps: int = 0
    """Above zero if over a third of its later lines open in lower case, as wrapped ones do."""

    @property
    def first_baseline(self) -> float:
        return self.words[0].baseline

    @property
    def last_baseline(self) -> float:
        return self.words[-1].baseline


def with_cells_at_top(words: Sequence[Word]) -> Iterator[Word]:
    """Writers draw such a table cell by cell, so the order of the words shows the cells."""
    rows = _rows(_cells(words))
    for before, row in zip([[], *rows], rows, strict=False):
        tallest = max(row, key=lambda cell: cell.last_baseline - cell.first_baseline)
        for cell in row:
            above = cell.first_baseline - tallest.first_baseline
            below = tallest.last_baseline - cell.last_baseline
            slack = 0.2 * cell.words[0].size
            is_centred_or_low = abs(above - below) < 2 * slack or abs(below) < slack
            is_taken = any(
                tallest.first_baseline - slack < other.last_baseline < cell.first_baseline
                and other.left < cell.right
                and cell.left < other.right
                for other in before
            )
            is_halfway = abs(above - below) < slack and above < 6 * slack
            if (
                (tallest.wraps > 0 or is_halfway)
                and above > slack
                and is_centred_or_low
                and not is_taken
            ):
                yield from (replace(word, baseline=word.baseline - above) for word in cell.words)
            else:
                yield from cell.words


def _cells(words: Sequence[Word]) -> list[_Cell]:
    cells: list[_Cell] = []
    for before, word in zip([*words[:1], *words], words, strict=False):
        drop, gap = word.baseline - before.baseline, word.left - before.right
        is_beside = abs(drop) < 0.2 * word.size and -1 < gap < 0.75 * word.size
        is_alike = (word.size, word.bold) == (before.size, before.bold)
        is_below = is_alike and 0.8 < drop / word.size < 1.7 and gap < 0
        if cells and (is_beside or (is_below and word.right > cells[-1].left)):
            cell = cells[-1]
            cell.words.append(word)
            cell.left, cell.right = min(cell.left, word.left), max(cell.right, word.right)
            cell.wraps += is_below * (2 if word.text[0].islower() else -1)
        else:
            cells.append(_Cell([word], word.left, word.right))
    return cells


def _rows(cells: Sequence[_Cell]) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    for cell in cells:
        if rows and _is_beside(rows[-1][-1], cell):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return rows


def _is_beside(before: _Cell, cell: _Cell) -> bool:
    top = max(before.first_baseline, cell.first_baseline)
    return cell.left > before.right and top < min(before.last_baseline, cell.last_baseline) + 1
