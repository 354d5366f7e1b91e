"""A word processor's footnotes, in the form in which `index.limits` ties them to their text."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from voicerag.documents.office.flow import Grid, Line, Part
from voicerag.documents.office.runs import Run

_MOST_MARKS = 999


def reference(note: Iterable[Part], look: Run) -> Run:
    """The place in a line from which a note hangs."""
    text = " ".join(part.text.strip() for part in note if isinstance(part, Line))
    return replace(look, text="", note=text.strip())


def with_footnotes(parts: Iterable[Part]) -> Iterator[Part]:
    """Each note follows the paragraph, list or table that refers to it."""
    notes: list[Line] = []
    done = 0
    for part in parts:
        if not (isinstance(part, Line) and part.bullet):
            yield from notes[done:]
            done = len(notes)
        yield _marked(part, notes)
    yield from notes[done:]


def _marked(part: Part, notes: list[Line]) -> Part:
    if isinstance(part, Grid):
        rows = [
            [replace(cell, parts=[_marked(each, notes) for each in cell.parts]) for cell in row]
            for row in part.rows
        ]
        return replace(part, rows=rows)
    runs: list[Run] = []
    for run in part.runs:
        if not run.note:
            runs.append(run)
        elif not run.struck and (before := [each for each in runs if each.text.strip()]):
            mark = f"[{len(notes) % _MOST_MARKS + 1}]"
            runs.append(replace(before[-1], text=mark, rise=0, font=""))
            notes += [] if before[-1].struck else [Line([Run(f"{mark} {run.note}")])]
    return replace(part, runs=runs)
