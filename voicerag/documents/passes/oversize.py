"""Leaves out what is too long to be language, so that it slows no question."""

import re
from collections.abc import Iterable
from dataclasses import replace

from voicerag.documents.document import Heading, Table
from voicerag.documents.pieces import Item, Omission, Piece, Text, plain

LONGEST_WORD = 200
# Every passage under a heading repeats it.
_LONGEST_HEADING = 500
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{LONGEST_WORD + 1},}}")
_RULED_LINE = re.compile(r"([._=*-])\1{9,}")
_MOST_WORDS_NAMED = 3


def without_oversize(pieces: Iterable[Piece]) -> list[Piece]:
    dropped: dict[str, None] = {}

    def drop(word: re.Match[str]) -> str:
        # Leaders join a name to its price in one long word.
        if len(short := _RULED_LINE.sub(r"\1\1\1", word[0])) <= LONGEST_WORD:
            return short
        dropped[word[0]] = None
        return ""

    def shortened(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_LONG_WORD.sub(drop, cell).strip() for cell in cells)

    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Table):
            piece = Table(shortened(piece.header), tuple(map(shortened, piece.rows)))
        elif isinstance(piece, Text | Item | Heading):
            piece = replace(piece, text=_LONG_WORD.sub(drop, piece.text))
        is_prose = isinstance(piece, Heading) and len(plain(piece.text)) > _LONGEST_HEADING
        result.append(Text(piece.text) if is_prose and isinstance(piece, Heading) else piece)
    named = [
        f'"{plain(word[:20])}..." ({len(word):,} characters)'
        for word in list(dropped)[:_MOST_WORDS_NAMED]
    ]
    if named:
        more = f" and {len(dropped) - len(named)} more" * (len(dropped) > len(named))
        result.append(
            Omission(
                f"words of over {LONGEST_WORD} characters were left out: {', '.join(named)}{more}; "
                "remove them"
            )
        )
    return result
