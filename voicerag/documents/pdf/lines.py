"""Words, and the lines that they make. Distances are in points."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from voicerag.documents.grouping import gathered
from voicerag.documents.marks import TICKED, UNTICKED

WORD_GAP_SHARE = 0.15
DOUBT = "\ufdd8"
"""A noncharacter that goes with doubtful text until its sentence, row or section is known.

Unlike a flag, it cannot be left behind when lines are joined or cut. It never leaves `pdf/`.
"""
# A gutter may be as narrow as a wide space, but other lines were drawn before it was crossed.
_LETTERS_BETWEEN_COLUMNS = 20
_MARKER = re.compile(r"\W|\w{1,2}[.)]")
_AMOUNT = re.compile(r"\(?\d[\d,.]*\)?|-")

Extent = tuple[float, float]
"""From left to right."""


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    order: int
    bold: bool = False
    spaced: bool = False
    """Whether the PDF writes a space after it."""
    ends_cell: bool = False
    recognised: bool = False
    doubtful: bool = False

    @property
    def centre(self) -> complex:
        return complex((self.left + self.right) / 2, self.baseline - 0.3 * self.size)


@dataclass(frozen=True)
class Phrase:
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


@dataclass(frozen=True, eq=False)
class Line:
    words: tuple[Word, ...]
    phrases: tuple[Phrase, ...]
    top: float
    bottom: float
    size: float
    bold: bool
    column_right: float | None = None
    column_offset: float = 0
    """How far its column stands from the first one."""
    opens_column: bool = False
    page: int = 0

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def left(self) -> float:
        return self.phrases[0].left

    @property
    def right(self) -> float:
        return self.phrases[-1].right

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.bottom - other.bottom) < 0.3 * self.size


@dataclass(frozen=True, eq=False)
class Grid:
    """A table on the page. Its cells keep their line breaks."""

    rows: Sequence[Sequence[str]]
    columns: Sequence[Extent] = ()
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0
    page: int = 0
    has_header: bool = False
    is_sure: bool = True
    subheadings: dict[int, Line] = field(default_factory=dict)
    """By the row that they stand above."""
    side_heading_size: float = 0
    """The size of its first cell, if only that is bold."""


Part = Line | Grid


def lines_in(parts: Iterable[Part]) -> list[Line]:
    return [part for part in parts if isinstance(part, Line)]


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows = gathered(sorted(words, key=lambda word: word.centre.imag), _is_level)
    return [_line(list(_whole(sorted(row, key=lambda word: word.left)))) for row in rows]


def with_doubts(line: Line) -> Line:
    """The mark goes inside a word, where it changes neither how a line opens nor how it ends."""
    doubtful = [word.left for word in line.words if word.doubtful]
    phrases = [
        replace(phrase, text=_marked(phrase.text))
        if any(phrase.left <= left < phrase.right for left in doubtful)
        else phrase
        for phrase in line.phrases
    ]
    return replace(line, phrases=tuple(phrases)) if doubtful else line


def _marked(text: str) -> str:
    """Every sentence in it."""
    marked, count = re.subn(r"(?<=[^\W\d])(?=[^\W\d])|(?<=\d)(?= |$)", DOUBT, text)
    return marked if count else text[0] + DOUBT + text[1:]


def _is_level(row: Sequence[Word], word: Word) -> bool:
    first = row[0]
    if abs(word.baseline - first.baseline) < max(1, 0.15 * max(first.size, word.size)):
        return True
    return word.centre.imag - first.centre.imag < 0.45 * min(first.size, word.size)


def _whole(row: Sequence[Word]) -> Iterator[Word]:
    """A word may be drawn in pieces."""
    word = row[0]
    for piece in row[1:]:
        size = min(word.size, piece.size)
        touches = -0.3 * size < piece.left - word.right < WORD_GAP_SHARE * size
        # A spreadsheet sets the currency at the left of its cell, and the amount at the right.
        is_amount = word.text in ("$", "£") and _AMOUNT.fullmatch(piece.text)
        if is_amount or (
            touches and not word.spaced and not {word.text, piece.text} & {"•", TICKED, UNTICKED}
        ):
            longer = max(word, piece, key=lambda part: len(part.text))
            word = replace(
                piece,
                text=word.text + piece.text,
                left=word.left,
                size=longer.size,
                bold=longer.bold,
                doubtful=word.doubtful or piece.doubtful,
            )
        else:
            yield word
            word = piece
    yield word


def _line(words: Sequence[Word]) -> Line:
    letters = [word for word in words for letter in word.text if letter.isalnum()] or words
    size = round(median(word.size for word in letters) * 2) / 2
    baseline = median(word.baseline for word in letters)
    stretched = _stretched_space(words)
    phrases: list[Phrase] = []
    for before, word in zip([words[0], *words], words, strict=False):
        widest_space = max(stretched, size * (0.18 if before.ends_cell else 0.75))
        are_prices = before.text[0] in "$£" and word.text[0] in "$£"
        if are_prices or word.order - before.order > len(before.text) + _LETTERS_BETWEEN_COLUMNS:
            widest_space = min(widest_space, 0.4 * size)
        is_after_marker = len(phrases) == 1 and _MARKER.fullmatch(phrases[0].text)
        is_after_bullet = before.text == "•" and word.left - before.right < 3 * size
        if phrases and (
            is_after_marker or is_after_bullet or word.left - before.right < widest_space
        ):
            phrases[-1] = Phrase(f"{phrases[-1].text} {word.text}", phrases[-1].left, word.right)
        else:
            phrases.append(Phrase(word.text, word.left, word.right))
    top, bottom = baseline - 0.8 * size, baseline + 0.2 * size
    return Line(tuple(words), tuple(phrases), top, bottom, size, all(w.bold for w in letters))


def _stretched_space(words: Sequence[Word]) -> float:
    """Justified prose has wide spaces, but unlike a table's they are all the same."""
    gaps = [word.left - before.right for before, word in pairwise(words)]
    if len(gaps) < 2 or not any(word.text[0].islower() for word in words[1:]):
        return 0
    is_even = max(gaps) - min(gaps) < 0.1 * words[0].size and max(gaps) < 3 * words[0].size
    return max(gaps) + 0.01 if is_even else 0
