"""Finds the headings that a writer only made bold, large or short, and levels them all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from voicerag.documents.document import Heading, Paragraph
from voicerag.documents.lines import (
    could_be_heading,
    ends_sentence,
    is_labelled,
    reads_as_heading,
)
from voicerag.documents.pieces import Edge, Piece, Text

# Lower ranks higher. A marked heading's level comes first, then what a guessed one looks like.
_Rank = tuple[float, ...]
_BELOW_MARKED_LEVELS = 10
_TITLE = (-1,)
_LARGER = 1.08
_ORDERS = re.compile(
    r"\b(?:call|dial|ring|text|phone):? \d{3}|^please (?!note\W*$|read\W*$)"
    r"|^(?:warning|caution|important|notice|attention|reminder|note)\b ?[:!–—-] ?\w+ \w+ \w",
    re.IGNORECASE,
)


def body_size(texts: Sequence[Text]) -> float:
    """The size in which the sentences are set."""
    prose = [text for text in texts if not text.bold and not could_be_heading(text.text)]
    sizes: Counter[float] = Counter()
    for text in prose:
        sizes[text.size] += len(text.text)
    return max(sizes, key=sizes.__getitem__, default=min((t.size for t in texts), default=0))


@dataclass
class _Open:
    """A heading that still stands over what follows."""

    rank: _Rank
    heading: Heading
    card_depth: int
    has_text: bool = False


def find_headings(pieces: Sequence[Piece]) -> list[Piece | Paragraph]:
    """Each `Text` becomes a heading or a paragraph, and levels count from 1 without gaps.

    Where text follows a card, the heading above the card is given again.
    """
    ranks = iter(_ranks([piece for piece in pieces if not isinstance(piece, Edge)]))
    result: list[Piece | Paragraph] = []
    trail: list[_Open] = []
    depth, card_ended = 0, False
    for piece in pieces:
        if isinstance(piece, Edge):
            depth += 1 if piece is Edge.START else -1
            while trail and trail[-1].card_depth > depth:
                trail.pop()
                card_ended = True
        elif (rank := next(ranks)) is not None and isinstance(piece, Text | Heading):
            while trail and (
                _is_answered(trail[-1], piece) or not _stands_over(trail[-1], rank, depth)
            ):
                trail.pop()
            is_title = not result and rank <= (1,)
            result.append(heading := Heading(len(trail) + 1, piece.text))
            trail.append(_Open(rank, heading, 0 if is_title else depth))
            card_ended = False
        else:
            if trail:
                result += [trail[-1].heading] * card_ended
                trail[-1].has_text = True
            result.append(Paragraph(piece.text) if isinstance(piece, Text) else piece)
            card_ended = False
    return result


def _is_answered(above: _Open, title: Text | Heading) -> bool:
    """A question that has its answer stands over no later one that is only set bold."""
    are_questions = above.heading.text.endswith("?") and title.text.endswith("?")
    return are_questions and above.has_text and isinstance(title, Text)


def _stands_over(above: _Open, rank: _Rank, card_depth: int) -> bool:
    """A card's title is under a heading that looks the same, unless that has text of its own."""
    if card_depth > above.card_depth and above.rank[0] == rank[0]:
        return rank[0] == _BELOW_MARKED_LEVELS or not above.has_text
    return above.rank < rank


def _ranks(pieces: Sequence[Piece]) -> list[_Rank | None]:
    body = body_size([piece for piece in pieces if isinstance(piece, Text)])
    ranks = [_rank(piece, body) for piece in pieces]
    _demote_bare_lists(pieces, ranks)
    for index in reversed(range(len(pieces))):
        piece, rank = pieces[index], ranks[index]
        if rank is None or not isinstance(piece, Text):
            continue
        below = ranks[index + 1] if index + 1 < len(ranks) else (0,)
        if index == 0 and len(pieces) > 1 and _is_title(rank, ranks[1:]):
            ranks[index] = _TITLE
        elif piece.text.endswith("?"):
            continue
        elif piece.size <= body * _LARGER and _is_notice(piece.text, pieces[index + 1 : index + 3]):
            ranks[index] = None
        elif below == rank and piece.size <= body * _LARGER:
            ranks[index] = (*rank[:-1], -1)  # Of two headings in a row, the first is the parent.
        elif below is not None and below < rank:
            ranks[index] = None  # With nothing under it, it is a remark.
    return ranks


def _is_notice(text: str, following: Sequence[Piece]) -> bool:
    """A bold line that tells or orders something, or is one of several "label: value" lines."""
    labelled = [each for each in following if isinstance(each, Text) and is_labelled(each.text)]
    is_alike = all(each.text.partition(":")[0].isupper() for each in labelled) and text.isupper()
    is_entry = is_labelled(text) and is_alike and len(labelled) > 0
    return is_entry or (not text.endswith(":") and bool(_ORDERS.search(text)))


def _is_title(rank: _Rank, later: Sequence[_Rank | None]) -> bool:
    """Not if later headings look the same: "Central" must not stand over "North"."""
    if later[0] is not None and later[0] < rank:
        return True
    return all(other is None or len(other) == 1 or other > rank for other in later)


def _rank(piece: Piece, body: float) -> _Rank | None:
    if isinstance(piece, Heading):
        return (piece.level,)
    if not isinstance(piece, Text) or not could_be_heading(piece.text):
        return None
    stands_out = piece.size > body * _LARGER or (piece.bold and piece.size >= body * 0.8)
    if not stands_out and not (piece.bare and reads_as_heading(piece.text)):
        return None
    looks = (-piece.size, not piece.bold, not piece.text.isupper())
    return (_BELOW_MARKED_LEVELS, *looks, 0)


def _demote_bare_lists(pieces: Sequence[Piece], ranks: list[_Rank | None]) -> None:
    """Short lines after a colon, after an unfinished line, or three in a row are not headings."""

    def is_bare(index: int) -> bool:
        piece = pieces[index] if index < len(pieces) else None
        if not isinstance(piece, Text) or piece.text.endswith("?"):
            return False
        return piece.bare and not piece.bold and ranks[index] is not None

    for index in range(1, len(pieces)):
        before = pieces[index - 1]
        is_unfinished = (
            isinstance(before, Text) and ranks[index - 1] is None and not ends_sentence(before.text)
        ) and (before.text.endswith(":") or reads_as_heading(before.text))
        if is_bare(index) and (is_unfinished or (is_bare(index + 1) and is_bare(index + 2))):
            ranks[index] = None
