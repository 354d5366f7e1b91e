"""From level runs of glyphs to words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product
from statistics import median

from voicerag.documents.pdf.ink import UNKNOWN_LETTER, Glyph
from voicerag.documents.pdf.lines import WORD_GAP_SHARE, Word
from voicerag.documents.pdf.runs import Run, gap_between

# Dots that lead the eye to a price, and lines to write on.
_LEADER = re.compile(r"(?:[.·_] *+){4,}|(?:\. ++){2,}\.*|(?:… *+){2,}\.*|(?<!\S)\.(?=[$£€])")
_RECOGNISED_LEADER = re.compile(r"(?:[.·_…] *+){2,}|…")
_SAME_SIZE_SHARE = 0.2


def words_of(runs: Sequence[Run]) -> list[Word]:
    _even_out_sizes([run for run in runs if run[0].invisible])
    words = _without_overprint([word for run in runs for word in _words(run)])
    # Where a PDF writes its spaces out, a gap without one is the edge of a table's cell.
    if sum(word.spaced for word in words) > len(words) / 2:
        return [word if word.spaced else replace(word, ends_cell=True) for word in words]
    return words


def _even_out_sizes(runs: Sequence[Run]) -> None:
    """Sizes measured on a scan differ a little from line to line, which means nothing."""
    sized = [(median(glyph.size for glyph in run), run) for run in runs]
    while sized:
        usual = sorted(size for size, run in sized for _ in run)
        middle = usual[len(usual) // 2]
        for size, run in sized:
            if abs(size - middle) <= _SAME_SIZE_SHARE * middle:
                for glyph in run:
                    glyph.size = middle
        sized = [pair for pair in sized if abs(pair[0] - middle) > _SAME_SIZE_SHARE * middle]


def _words(run: Run) -> Iterator[Word]:
    widest_gap = _letter_spacing(run) + WORD_GAP_SHARE * run[0].size
    glyphs = _without_leaders(run)
    letters: list[Glyph] = []
    for glyph, following in zip(glyphs, [*glyphs[1:], None], strict=False):
        if glyph.text.isspace():
            continue
        letters.append(glyph)
        is_spaced = following is not None and following.text.isspace()
        if following is None or is_spaced or gap_between(glyph, following) > widest_gap:
            yield _word(letters, is_spaced=is_spaced or glyph.invisible)
            letters = []


def _letter_spacing(run: Run) -> float:
    gaps = [gap_between(a, b) for a, b in pairwise(run) if a.text.isalpha() and b.text.isalpha()]
    spacing = median(gaps) if len(gaps) >= 2 else 0
    return spacing if 0 < spacing < 0.6 * run[0].size else 0


def _without_leaders(run: Run) -> Run:
    letters = "".join(glyph.text[0] for glyph in run)
    leader = _RECOGNISED_LEADER if run[0].invisible else _LEADER
    leaders = {at for found in leader.finditer(letters) for at in range(*found.span())}
    return [glyph for at, glyph in enumerate(run) if at not in leaders]


def _word(letters: Sequence[Glyph], *, is_spaced: bool) -> Word:
    first, last = letters[0], letters[-1]
    # A soft hyphen that is drawn is a hyphen like any other.
    text = "".join(glyph.text for glyph in letters if glyph.text != "\xad" or glyph.width)
    return Word(
        text="•" if text == UNKNOWN_LETTER else text.replace("\xad", "-") or "-",
        left=first.origin.real,
        right=last.origin.real + last.width,
        baseline=first.origin.imag,
        size=letters[len(letters) // 2].size,
        order=first.order,
        bold=letters[len(letters) // 2].bold,
        spaced=is_spaced,
        recognised=first.invisible,
        doubtful=any(glyph.doubtful for glyph in letters),
    )


def _without_overprint(words: Sequence[Word]) -> list[Word]:
    """Text is drawn twice to look bold, or to cast a shadow."""
    places: dict[tuple[str, int, int], Word] = {}
    kept = []
    for word in words:
        reach = max(round(min(0.2 * word.size, (word.right - word.left) / 2), 1), 0.1)
        x, y = round(word.left / reach), round(word.baseline / reach)
        near = (places.get((word.text, x + dx, y + dy)) for dx, dy in product((-1, 0, 1), repeat=2))
        if not any(twin and abs(twin.centre - word.centre) <= reach for twin in near):
            places[word.text, x, y] = word
            kept.append(word)
    return kept
