"""Styled text in an office file, as it is seen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from voicerag.documents.marks import TICKED, UNTICKED, lowered, raised
from voicerag.documents.pieces import Text
from voicerag.documents.symbol_fonts import as_drawn

SCRIPT_RISE = 0.33
RISE_BY_ALIGNMENT = {"superscript": SCRIPT_RISE, "subscript": -SCRIPT_RISE}
# Files converted from PDF nudge ordinary words by a point or so.
_LEAST_RISE = 0.15
_LONGEST_MARK = 3


@dataclass(frozen=True)
class Run:
    """`rise` is the height above the line as a share of the size, negative if lowered."""

    text: str
    size: float = 0
    bold: bool = False
    struck: bool = False
    rise: float = 0
    font: str = ""
    note: str = ""
    """The text of a footnote that hangs here."""


def tick_box(is_ticked: bool, label: str = "") -> Run:
    return Run(f" {TICKED if is_ticked else UNTICKED} {label}")


def shown(runs: Iterable[Run]) -> list[Text]:
    """Without what is struck out, and with raised and lowered text marked."""
    kept = [replace(run, text=as_drawn(run.text, run.font)) for run in runs if not run.struck]
    worded = [run for run in kept if run.text.strip()]
    # A whole line may be raised, as small print. It is then not raised against anything.
    is_line = sum(len(run.text.strip()) for run in worded) > _LONGEST_MARK
    baseline = min((run.rise for run in worded), key=abs) if is_line else 0

    def level(run: Run) -> int:
        return (run.rise - baseline >= _LEAST_RISE) - (run.rise - baseline <= -_LEAST_RISE)

    texts: list[Text] = []
    for side, group in groupby(kept, key=level):
        parts = [Text(run.text, run.size, run.bold) for run in group]
        joined = "".join(part.text for part in parts)
        if side and joined.strip():
            marked = raised(joined) if side > 0 else lowered(joined)
            # A mark must not make a heading look smaller or lighter.
            before = texts.pop() if texts else replace(parts[0], text="")
            parts = [replace(before, text=before.text + marked)]
        texts += parts
    return texts


def text_of(runs: Iterable[Run]) -> str:
    return "".join(text.text for text in shown(runs))
