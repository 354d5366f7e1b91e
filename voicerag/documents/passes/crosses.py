"""Signs that are a no only in some places, for they also multiply, close a notice or adorn one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from voicerag.documents.document import Heading
from voicerag.documents.lines import NEGATING, plain
from voicerag.documents.marks import TICKS
from voicerag.documents.passes.columns import Row
from voicerag.documents.passes.pieces import Item, Piece, Text
from voicerag.documents.tree import Omission

_NO_ENTRY = frozenset("🚫⛔")
_NAME = r"(?!.*\b(?:avoid|stop|only|warning|danger|caution|cancel\w*)\b)[^\W\d]+(?: [^\W\d]+)?"
_SURE_NO = re.compile(
    rf"^[🚫⛔](?= ?{_NAME}\.?$)|(?:(?<=[:?] )(?:×|[🚫⛔])|^({_NAME} )[🚫⛔])(?=\.?$)", re.I
)
_NO_AMONG_TICKS = re.compile(r"(?<!\d)(?<!\d )[×🚫⛔](?! ?\d)")
_OPENS_ITEM = re.compile(r"^\s*×(?= ?[^\W\d])", re.MULTILINE)


def mark_crosses(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Each that surely means no becomes "✗"."""
    for piece in pieces:
        if isinstance(piece, Text | Item) and not {"×", *_NO_ENTRY}.isdisjoint(piece.text):
            text = _OPENS_ITEM.sub("✗", piece.text) if isinstance(piece, Item) else piece.text
            text = text if set(TICKS).isdisjoint(text) else _NO_AMONG_TICKS.sub("✗", text)
            lines = (_SURE_NO.sub(r"\1✗", plain(line)) for line in text.split("\n"))
            piece = replace(piece, text="\n".join(lines))
        yield piece
        # The sign turns "Eat after midnight" into its opposite, but not "Keep dogs outside".
        text = piece.text if isinstance(piece, Text | Item | Heading) else ""
        if not _NO_ENTRY.isdisjoint(text) and not NEGATING.search(text):
            yield Omission(
                f'the no-entry sign in "{plain(text)[:40]}" is not said; '
                "if it means no, say so in words"
            )


def with_crossed_cells(rows: list[Row]) -> list[Row]:
    """A no-entry sign is a no. Among ticks so is a dash or an X, but not in a column of values."""
    ticks, blanks = {*TICKS, "√"}, {*"-–—−×xX"}
    has_ticks = not all(map(ticks.isdisjoint, rows))
    columns = list(zip(*rows, strict=True))
    for at, column in enumerate(columns[1:], 1):
        is_ticked = ticks.intersection(column) or (has_ticks and {*column[1:]} <= {*blanks, ""})
        marks = dict.fromkeys({*_NO_ENTRY, *(blanks if is_ticked else ())}, "✗") | {"√": "✓"}
        columns[at] = tuple(marks.get(cell, cell) for cell in column)
    return list(zip(*columns, strict=True))
