"""Leaves out what is too long to be language, so that it slows no question."""

import re
from collections.abc import Iterable

from voicerag.documents.document import Heading
from voicerag.documents.lines import plain
from voicerag.documents.passes.pieces import Piece, Text, with_text
from voicerag.documents.tree import Omission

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

    def shortened(text: str) -> str:
        return _LONG_WORD.sub(drop, text).strip(" ")

    result: list[Piece] = []
    for piece in (with_text(piece, shortened) for piece in pieces):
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
