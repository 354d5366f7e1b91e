"""A tick box in a paragraph of its own, whose label is the paragraph after or before it."""

import re
from collections.abc import Sequence

from voicerag.documents.grouping import gathered
from voicerag.documents.lines import BOX, ends_sentence, plain
from voicerag.documents.marks import TICKS
from voicerag.documents.passes.pieces import Item, Piece, Text
from voicerag.documents.tree import Omission

_BOX = re.compile(BOX)
_ASKING = (":", "?")
_LONGEST_LABEL_WORDS = 12


def with_labels_joined(pieces: Sequence[Piece]) -> list[Piece]:
    texts = [piece.text.strip() if isinstance(piece, Text | Item) else "" for piece in pieces]
    result = list(pieces)
    for run in reversed(_runs_of_boxes(texts)):
        first, last, boxes = run[0], run[-1], [texts[at] for at in run]
        before, after = (_label(pieces, index) for index in (first - 1, last + 1))
        inner = [plain(text) for text in texts[first + 1 : last : 2]]
        precedes, follows = _sides(before, inner, after)
        if follows and precedes and not set(boxes) <= set(TICKS):
            warning = (
                f'the boxes from "{before[:40]}" on were left out, since each stands between two '
                "labels; put each box on the line of its label"
            )
            result[first - 1 : last + 2] = [Omission(warning)]
        elif follows:
            pairs = zip(boxes, [*inner, after], strict=True)
            result[first : last + 2] = [Item(f"{box} {label}") for box, label in pairs]
        elif precedes:
            pairs = zip(boxes, [before, *inner], strict=True)
            result[first - 1 : last + 1] = [Item(f"{label} {box}") for box, label in pairs]
    return result


def _sides(before: str, inner: Sequence[str], after: str) -> tuple[bool, bool]:
    """Whether the labels may stand before their boxes, and whether after."""
    if before.endswith((".", "!")):
        before = ""
    # "We accept:" leads up to the boxes, and "Pets allowed:" is the label of one.
    asks = any(text.endswith(_ASKING) for text in (*inner, after))
    is_prose = ends_sentence(after) and not any(map(ends_sentence, inner))
    follows = bool(after) and not asks and not (before and is_prose)
    return bool(before) and not (follows and before.endswith(_ASKING)), follows


def _runs_of_boxes(texts: Sequence[str]) -> list[list[int]]:
    """The indexes in each run of lone boxes with one text between each two."""
    return gathered(
        (index for index, text in enumerate(texts) if _BOX.fullmatch(text)),
        lambda run, at: at == run[-1] + 2 and texts[at - 1] and not _BOX.search(texts[at - 1]),
    )


def _label(pieces: Sequence[Piece], index: int) -> str:
    piece = pieces[index] if 0 <= index < len(pieces) else None
    if not isinstance(piece, Text | Item) or _BOX.search(piece.text):
        return ""
    text = plain(piece.text)
    return text if len(text.split()) <= _LONGEST_LABEL_WORDS else ""
