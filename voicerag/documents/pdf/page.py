"""What stands where on one page, of a PDF or of a scan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from voicerag.documents.lines import ends_sentence, holds_fact
from voicerag.documents.pdf.cells import with_cells_at_top
from voicerag.documents.pdf.grids import ruled_tables
from voicerag.documents.pdf.ink import Box, Glyph, Ink, Shape
from voicerag.documents.pdf.lines import Part, Word, lines_of
from voicerag.documents.pdf.marks import drawn_marks, strike_out, with_scripts_marked
from voicerag.documents.pdf.runs import Run, Turn, by_direction, runs_of, text_of
from voicerag.documents.pdf.words import words_of

_LONGEST_WATERMARK_WORDS = 4
# With more than this left out of a full page, what remains would be paired wrongly.
_MOST_DOUBTFUL_SHARE = 0.2
_MOST_DOUBTFUL_LETTERS = 200


@dataclass
class Page:
    width: float
    height: float
    parts: list[Part] = field(default_factory=list)
    asides: list[list[Part]] = field(default_factory=list)
    """Text that lies another way, such as the back panel of a folded leaflet."""
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Why, and the text."""


def page_of(ink: Ink) -> Page:
    shown, hidden = _by_visibility(ink)
    left_out = [("hidden", text_of(run)) for run in hidden]
    doubtful = [run for run in shown if any(glyph.doubtful for glyph in run)]
    left_out += [("doubtful", text_of(run)) for run in doubtful]
    recognised = [run for run in shown if run[0].invisible]
    if sum(map(len, doubtful)) > max(
        _MOST_DOUBTFUL_SHARE * sum(map(len, recognised)), _MOST_DOUBTFUL_LETTERS
    ):
        left_out = [("illegible", text_of(run)) for run in recognised]
        shown = [run for run in shown if not run[0].invisible]
    groups = by_direction(shown)
    # On a page with few words, a watermark may be most of them.
    groups.sort(key=lambda group: _is_watermark(*group))
    if not groups:
        return Page(ink.width, ink.height, left_out=left_out)
    turn = Turn(groups[0][0], ink.width, ink.height)
    shapes = [turn.shape(shape) for shape in ink.shapes]
    across = [run for way, runs in groups[1:] if _is_square(way / groups[0][0]) for run in runs]
    across = [run for run in across if not run[0].doubtful]
    pinned = [_pinned(run, turn) for run in across]
    words = _level_words(groups[0][1], turn, shapes)
    tables, free = ruled_tables(shapes, [*words, *pinned])
    pins, outside = set(map(id, pinned)), set(map(id, free))
    in_cells = {id(run) for run, pin in zip(across, pinned, strict=True) if id(pin) not in outside}
    unruled = with_cells_at_top([word for word in free if id(word) not in pins])
    parts: list[Part] = [*lines_of(unruled), *(table for table in tables if table.is_sure)]
    page = Page(turn.width, turn.height, parts, left_out=left_out)
    left_out += [
        ("unsure", text) for table in tables if not table.is_sure for (text,) in table.rows
    ]
    for direction, runs in groups[1:]:
        runs = [run for run in runs if id(run) not in in_cells]
        if _is_watermark(direction, runs):
            left_out += [("slanting", text_of(run)) for run in runs]
        else:
            turn = Turn(direction, ink.width, ink.height)
            shapes = [turn.shape(shape) for shape in ink.shapes]
            page.asides.append([*lines_of(_level_words(runs, turn, shapes))])
    return page


def _level_words(runs: Iterable[Run], turn: Turn, shapes: Sequence[Shape]) -> list[Word]:
    level = [turn.run(run) for run in runs]
    marks = list(drawn_marks(level, shapes))
    strike_out(level, shapes)
    return words_of([*with_scripts_marked(level), *marks])


def _pinned(run: Run, turn: Turn) -> Word:
    """A sideways run as one word at its middle, which is enough to find its cell."""
    middle, size = turn.point(run[len(run) // 2].centre), run[0].size
    baseline = middle.imag + 0.3 * size
    return Word(text_of(run), middle.real, middle.real, baseline, size, 0, spaced=True)


def _is_square(direction: complex) -> bool:
    return min(abs(direction.real), abs(direction.imag)) < 0.2


def _is_watermark(direction: complex, runs: Sequence[Run]) -> bool:
    texts = {text_of(run) for run in runs}
    is_brief = sum(len(text.split()) for text in texts) <= _LONGEST_WATERMARK_WORDS
    says_something = any(holds_fact(text) or ends_sentence(text) for text in texts)
    return not _is_square(direction) and is_brief and not says_something


def _by_visibility(ink: Ink) -> tuple[list[Run], list[Run]]:
    """The runs that a reader sees, and the others."""
    paper = Box(-1, -1, ink.width + 1, ink.height + 1)
    backgrounds = [*ink.pictures, *(s.box for s in ink.shapes if not s.white and s.box.height > 4)]
    # A page of nothing but invisible text is the recognised text of a scan.
    is_layer = all(glyph.invisible for glyph in ink.glyphs)

    def is_faint(glyph: Glyph) -> bool:
        return (glyph.invisible and not is_layer) or (glyph.white and not ink.shaded)

    def is_shown(run: Run) -> bool:
        ends = (run[0].centre, run[len(run) // 2].centre, run[-1].centre)
        if not any(map(paper.holds, ends)):
            return False
        behind = ink.pictures if run[0].invisible else backgrounds
        return not is_faint(run[0]) or any(box.holds(end) for box in behind for end in ends)

    runs = runs_of(glyph for glyph in ink.glyphs if not is_faint(glyph))
    runs += runs_of(filter(is_faint, ink.glyphs))
    verdicts = [(run, is_shown(run)) for run in runs]
    return [run for run, shown in verdicts if shown], [run for run, shown in verdicts if not shown]
