"""Strings glyphs into straight runs, and turns a page so that its text lies level."""

from bisect import bisect_left, bisect_right
from cmath import phase, rect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import radians
from typing import Generic, TypeVar

from voicerag.documents.pdf.ink import Box, Glyph, Shape

Run = list[Glyph]
"""Glyphs drawn one after another along one baseline."""

_Thing = TypeVar("_Thing")
_MOST_TILT = radians(12)
_LEAST_TILT = radians(0.05)


class ByHeight(Generic[_Thing]):
    """Finds what stands at some height without a pass over the page."""

    def __init__(self, things: Sequence[_Thing], height: Callable[[_Thing], float]) -> None:
        self._things = sorted(things, key=height)
        self._heights = [height(thing) for thing in self._things]

    def between(self, top: float, bottom: float) -> Sequence[_Thing]:
        return self._things[bisect_left(self._heights, top) : bisect_right(self._heights, bottom)]


def runs_of(glyphs: Iterable[Glyph]) -> list[Run]:
    runs: list[Run] = []
    for glyph in glyphs:
        if runs and _follows(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        elif not glyph.text.isspace():
            runs.append([glyph])
        elif runs and _ends_script(last := runs[-1][-1], glyph):
            runs[-1].append(replace(last, text=" ", origin=last.end, width=0))
    return runs


def text_of(run: Run) -> str:
    return "".join(
        " " * (gap_between(before, glyph) > 0.15 * glyph.size) + glyph.text
        for before, glyph in zip([run[0], *run], run, strict=False)
    ).strip()


def gap_between(before: Glyph, glyph: Glyph) -> float:
    return ((glyph.origin - before.origin) / before.direction).real - before.width


def _ends_script(before: Glyph, space: Glyph) -> bool:
    """The space after a raised mark is back on the line. Without it, a cell would end there."""
    return not before.text.isspace() and abs(space.origin - before.end) < 0.7 * space.size


def _follows(before: Glyph, glyph: Glyph) -> bool:
    if abs(glyph.direction - before.direction) > 0.05:
        return False
    step = (glyph.origin - before.origin) / before.direction
    size = max(before.size, glyph.size)
    if not -0.1 * size < step.real < before.width + 1.5 * size:
        return False
    if glyph.invisible:  # Text recognition places and sizes each word on its own.
        return abs(step.imag) < 0.4 * size
    if before.text.isdigit() and glyph.text.isdigit() and glyph.size < 0.8 * before.size:
        return False  # Small cents.
    is_resized = min(before.size, glyph.size) < 0.88 * size
    return abs(step.imag) < (0.08 if is_resized else 0.22) * size


def by_direction(runs: Sequence[Run]) -> list[tuple[complex, list[Run]]]:
    """The runs that lie about the same way, with that way; the most text comes first."""
    groups: list[list[Run]] = []
    for run in sorted(runs, key=len, reverse=True):
        for group in groups:
            if abs(phase(run[0].direction / group[0][0].direction)) < _MOST_TILT:
                group.append(run)
                break
        else:
            groups.append([run])
    groups.sort(key=lambda group: sum(map(len, group)), reverse=True)
    return [(_usual_direction(g), sorted(g, key=lambda run: run[0].order)) for g in groups]


def _usual_direction(runs: Sequence[Run]) -> complex:
    """By where the letters stand, for upright words may still step down a tilted scan."""
    first = runs[0][0].direction
    tilts: list[float] = []
    for run in runs:
        reach = run[-1].origin - run[0].origin
        way = reach if abs(reach) > 5 * run[0].size else run[0].direction
        tilts += [phase(way / first)] * len(run)
    tilt = sorted(tilts)[len(tilts) // 2]
    return first * rect(1, tilt) if abs(tilt) > _LEAST_TILT else first


class Turn:
    """Turns a page about its centre until `direction` points to the right."""

    def __init__(self, direction: complex, width: float, height: float) -> None:
        is_sideways = abs(direction.imag) > abs(direction.real)
        self.width, self.height = (height, width) if is_sideways else (width, height)
        self._direction = direction
        self._shift = (complex(self.width, self.height) - complex(width, height) / direction) / 2

    def point(self, point: complex) -> complex:
        return point / self._direction + self._shift

    def run(self, run: Run) -> Run:
        """What tilt of its own the run has left is taken out too."""
        baseline = self.point(run[0].origin).imag
        for glyph in run:
            glyph.origin, glyph.direction = complex(self.point(glyph.origin).real, baseline), 1
        return run

    def shape(self, shape: Shape) -> Shape:
        if self._direction == 1:
            return shape
        corners = (complex(*shape.box[:2]), complex(*shape.box[2:]))
        edges = [(self.point(start), self.point(end)) for start, end in shape.straight_edges]
        return replace(shape, box=Box.around(map(self.point, corners)), straight_edges=edges)
