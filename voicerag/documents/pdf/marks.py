"""What the look of a level page adds to its letters: strikes, raised text, boxes and bullets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from statistics import median

from voicerag.documents.lines import is_value
from voicerag.documents.marks import TICKED, UNTICKED, lowered, raised
from voicerag.documents.passes.tables import is_name
from voicerag.documents.pdf.ink import Box, Glyph, Shape
from voicerag.documents.pdf.lines import DOUBT
from voicerag.documents.pdf.runs import ByHeight, Run, gap_between, text_of

_LONGEST_SCRIPT = 12
_TICK_GLYPHS = frozenset("xX✓✔✗✘✕×●•■")


def _baseline(run: Run) -> float:
    return run[0].origin.imag


def _left(run: Run) -> float:
    return run[0].origin.real


def _right(run: Run) -> float:
    last = next((glyph for glyph in reversed(run) if not glyph.text.isspace()), run[0])
    return last.origin.real + last.width


def strike_out(runs: Sequence[Run], shapes: Sequence[Shape]) -> None:
    """Blanks the letters that a line crosses. A name leaves a mark, for what it names must go."""
    marks = ByHeight(shapes, lambda shape: shape.box.centre.imag)
    rows = ByHeight(runs, _baseline)
    names: list[Run] = []
    for run in runs:
        size, baseline, written = run[0].size, _baseline(run), text_of(run)
        for shape in marks.between(baseline - 0.6 * size, baseline - 0.13 * size):
            is_across = _left(run) <= shape.box.right and shape.box.left <= _right(run)
            if is_across and _strikes(shape, run):
                _blank(run, shape.box)
                names += [run] * (not text_of(run) and is_name(written))
    body_size = median(glyph.size for run in runs for glyph in run) if names else inf
    for name in names:
        row = filter(text_of, rows.between(_baseline(name) - 1, _baseline(name) + 1))
        first = min(row, key=_left, default=None)
        is_heading = not first and name[0].size > 1.1 * body_size
        if is_heading or (first and _left(first) > _left(name) and is_value(text_of(first))):
            name[:] = [replace(name[0], text=f"X{DOUBT}x", width=name[-1].end.real - _left(name))]


def _blank(run: Run, box: Box) -> None:
    """The letter before takes their room, which would pass for a gutter."""
    kept: Glyph | None = None
    for before, glyph in zip([run[0], *run], run, strict=False):
        if not box.left <= glyph.centre.real <= box.right:
            kept = kept if glyph.text.isspace() else glyph
            continue
        if gap_between(before, glyph) > 0.75 * glyph.size:  # Another cell.
            kept = None
        if kept:
            kept.width = (glyph.end - kept.origin).real
        glyph.text = " "


def _strikes(shape: Shape, run: Run) -> bool:
    box, size = shape.box, run[0].size
    # A letter may be drawn again as an outline, and no part of that is a strike.
    is_plain = not shape.curved and len(shape.straight_edges) <= 5
    is_thin = box.height < min(0.22 * size, box.width / 3) and (is_plain or box.width > size)
    is_stroke = is_plain and len(shape.straight_edges) == 1 and not shape.filled
    is_slash = is_stroke and box.height < min(1.5 * size, 1.5 * box.width)
    # A rule that runs behind a heading is drawn first, and shows on both sides of it.
    overhang = min(_left(run) - box.left, box.right - _right(run))
    is_behind = shape.order < run[0].order and overhang > 3 * size
    is_drawn = bool(shape.straight_edges) and not shape.white and box.width > 0.4 * size
    return is_drawn and (is_thin or is_slash) and not is_behind


def with_scripts_marked(runs: Sequence[Run]) -> list[Run]:
    """Raised or lowered text becomes one wrapped glyph, on the baseline of the text beside it."""
    rows = ByHeight(runs, _baseline)
    result: list[Run] = []
    for run in runs:
        first, text = run[0], "".join(glyph.text for glyph in run)
        host = _host(run, rows) if len(run) <= _LONGEST_SCRIPT else None
        if host and _is_cents(run, host):
            while host[-1].text.isspace():
                host.pop()
            end, width = host[-1].end, _right(run) - _right(host)
            host.append(replace(host[-1], text=raised(text.strip()), origin=end, width=width))
            host[-1].doubtful |= first.doubtful
            continue
        if host:
            wrap = raised if _baseline(run) < _baseline(host) else lowered
            place = complex(_left(run), _baseline(host))
            mark = text.strip() if text.strip() in "$£€¥" else wrap(text.strip())
            script = replace(first, text=mark, origin=place, width=_right(run) - place.real)
            script.size, script.bold = host[0].size, host[0].bold
            space = replace(script, text=" ", origin=place + script.width, width=0)
            run = [script, space] if text[-1].isspace() else [script]
        result.append(run)
    return result


def _host(run: Run, rows: ByHeight[Run]) -> Run | None:
    size, baseline = run[0].size, _baseline(run)
    for other in rows.between(baseline - size, baseline + 1.6 * size):
        large = other[0].size
        rise = (_baseline(other) - baseline) / large
        if _is_cents(run, other):
            return other
        if run[0].invisible:  # Sizes and baselines on a scan are too rough for the rest.
            continue
        if 0.3 * large < size < 0.9 * large:
            is_script = 0.12 < rise < 0.65 or -0.6 < rise < -0.08
        else:  # Some writers raise a mark without making it smaller.
            is_script = size <= large and 0.22 <= rise < 0.6 and len(run) <= min(3, len(other))
        if not is_script:
            continue
        gaps = (_left(run) - _right(other), _left(other) - _right(run))
        is_inside = _left(other) < _left(run) < _right(other) and size > 0.45 * large
        if is_inside or any(-0.3 * large < gap < 0.4 * large for gap in gaps):
            return other
    return None


def _is_cents(run: Run, price: Run) -> bool:
    """Two small digits just after a large number, whether they are raised or not."""
    large = price[0].size
    if run[0].size > 0.8 * large or not -0.3 < (_left(run) - _right(price)) / large < 0.4:
        return False
    is_beside = -0.05 < (_baseline(price) - _baseline(run)) / large < 0.65
    return is_beside and bool(re.search(r"\d[.,]? \d\d$", f"{text_of(price)} {text_of(run)}"))


def drawn_marks(runs: Sequence[Run], shapes: Sequence[Shape]) -> Iterator[Run]:
    """Tick boxes and bullets that are shapes, as glyphs. A tick typed in a box is used up."""
    rows = ByHeight(runs, _baseline)
    small = [shape for shape in shapes if max(shape.box.width, shape.box.height) < 30]
    near = ByHeight(small, lambda shape: shape.box.centre.imag)
    done: set[int] = set()
    rounds: list[Glyph] = []
    for shape in sorted(small, key=lambda shape: -shape.box.width):
        box = shape.box
        if id(shape) in done or box.width < 2 or abs(box.width - box.height) > 0.15 * box.width:
            continue
        inner = [s for s in near.between(box.top, box.bottom) if box.holds(s.box.centre)]
        done.update(map(id, inner))
        level = rows.between(box.centre.imag, box.bottom + 0.4 * box.height + 4)
        typed = [g for run in level if _left(run) < box.right for g in run if box.holds(g.centre)]
        typed = [glyph for glyph in typed if not glyph.text.isspace()]
        label = min(level, key=lambda run: _distance(box, run), default=None)
        if label and (text := _mark(shape, inner, typed, label)):
            for glyph in typed:
                glyph.text = " "
            place = complex(box.left, _baseline(label))
            mark = Glyph(text, place, 1, box.width, label[0].size, label[0].order)
            if text != "•" and not _is_square(shape):
                rounds.append(mark)
            else:
                yield [mark]
    # Circles are a choice only where one is picked and another of its size is not.
    kinds = {(round(mark.width), mark.text) for mark in rounds}
    for mark in rounds:
        if all((round(mark.width), text) in kinds for text in (TICKED, UNTICKED)):
            yield [mark]


def _distance(box: Box, run: Run) -> float:
    if box.holds(run[0].centre) and len(run) < 3:
        return inf
    return min(abs(_left(run) - box.right), abs(box.left - _right(run)) + run[0].size / 2)


def _mark(shape: Shape, inner: Sequence[Shape], typed: Sequence[Glyph], label: Run) -> str | None:
    box, size = shape.box, label[0].size
    if box.width < 0.6 * size:
        is_bullet = not typed and 0 < _left(label) - box.right < 2 * size
        return "•" if is_bullet else None
    is_circle = shape.curved and not typed and all(s.curved for s in inner)
    if (
        not (is_circle or _is_square(shape))
        or box.width > 1.8 * size
        or any(g.text not in _TICK_GLYPHS for g in typed)
    ):
        return None
    ticks = [s for s in inner if s.box.width < 0.8 * box.width or _slants(s)]
    if len(ticks) > 2:  # It is an icon.
        return None
    is_hollow = any(not s.filled or s.white for s in inner) or len(inner) > 1
    return TICKED if typed or ticks else UNTICKED if is_hollow else None


def _is_square(shape: Shape) -> bool:
    sides, width = map(Box.around, shape.straight_edges), shape.box.width
    straight = [side for side in sides if min(side.width, side.height) < 0.1 * width]
    return sum(max(side.width, side.height) > 0.55 * width for side in straight) >= 3


def _slants(shape: Shape) -> bool:
    sides = map(Box.around, shape.straight_edges)
    return any(min(side.width, side.height) > 0.25 * shape.box.width for side in sides)
