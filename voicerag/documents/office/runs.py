"""What an office file says of a span, beyond what the tree keeps."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from voicerag.documents.marks import TICKED, UNTICKED, lowered, raised
from voicerag.documents.symbol_fonts import as_drawn
from voicerag.documents.tree import Bullet, Line, Node, Span, lines_in

RISES = {"superscript": 0.33, "subscript": -0.33, "super": 0.33, "sub": -0.33, "sup": 0.33}
# Files converted from PDF nudge ordinary words by a point or so.
_LEAST_RISE = 0.15
_LONGEST_MARK = 3


@dataclass(frozen=True)
class Run(Span):
    font: str = ""
    is_white: bool = False
    """On paper that is surely bare."""
    note: str = ""
    """The text of a footnote that hangs here."""

    def lifted(self, rise: float) -> Self:
        """`rise` is the height above the line as a share of the size, negative if lowered."""
        return replace(self, raised=rise >= _LEAST_RISE, lowered=rise <= -_LEAST_RISE)

    def with_note(self, note: Iterable[Node]) -> Self:
        return replace(self, text="", note=" ".join(map(written, lines_in(note))).strip())


def tick_box(is_ticked: bool, label: str = "") -> str:
    return f" {TICKED if is_ticked else UNTICKED} {label}"


def line_of(runs: Iterable[Run], level: int | None = None, bullet: Bullet | None = None) -> Line:
    shown = (run for run in runs if not (run.hidden or run.is_white))
    drawn = [replace(run, text=as_drawn(run.text, run.font)) for run in shown]
    worded = [run for run in drawn if run.text.strip()]
    # A whole line may be raised, as small print. It is then not raised against anything.
    is_long = sum(len(run.text.strip()) for run in worded) > _LONGEST_MARK
    if is_long and all(run.raised or run.lowered for run in worded):
        drawn = [run.lifted(0) for run in drawn]
    return Line(drawn, level, bullet)


def written(line: Line) -> str:
    """As a string, for a note, a header or a sheet's cell."""
    shown = (span for span in line.spans if not span.struck)
    return "".join(
        raised(s.text) if s.raised else lowered(s.text) if s.lowered else s.text for s in shown
    ).strip()
