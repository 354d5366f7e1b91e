"""Finds the headings that a writer only made bold, large or short, and levels them all."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from voicerag.documents.document import Heading, Paragraph
from voicerag.documents.lines import (
    could_be_heading,
    ends_sentence,
    is_labelled,
    reads_as_heading,
    states_something,
)
from voicerag.documents.passes.pieces import Edge, Piece, Text
from voicerag.documents.tree import Span

# Lower ranks higher. A marked heading's level comes first, then what a guessed one looks like.
_Rank = tuple[float, ...]
_BELOW_MARKED_LEVELS = 10
_TITLE = (-1,)
_LARGER = 1.08
_FEWEST_UNRELATED = 3
_BANS = re.compile(r"(?:absolutely |strictly )?(?:no|never|do not) [a-z]", re.IGNORECASE)
_ORDERS = re.compile(
    r"\b(?:call|dial|ring|text|phone|emergenc\w+):? \d{3}|^please (?!note\W*$|read\W*$)"
    r"|^(?:warning|caution|important|notice|attention|reminder|note)\b ?[:!–—-] ?\w+ \w+ \w",
    re.IGNORECASE,
)


def body_size(texts: Sequence[Text | Span]) -> float:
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
        is_small = piece.size <= body * _LARGER
        if index == 0 and len(pieces) > 1 and _is_title(rank, ranks[1:]):
            ranks[index] = _TITLE
        elif piece.text.endswith("?"):
            continue
        elif is_small and _is_notice(piece.text, _section(pieces, ranks, index)):
            ranks[index] = None
        elif below == rank and is_small:
            ranks[index] = (*rank[:-1], -1)  # Of two headings in a row, the first is the parent.
        elif below is not None and below < rank:
            ranks[index] = None  # With nothing under it, it is a remark.
    return ranks


def _section(pieces: Sequence[Piece], ranks: Sequence[_Rank | None], index: int) -> list[Piece]:
    """The first few pieces that a heading at this index would stand over."""
    ahead = range(index + 1, min(index + 1 + _FEWEST_UNRELATED, len(pieces)))
    return [pieces[at] for at in takewhile(lambda at: ranks[at] is None, ahead)]


def _is_notice(text: str, section: Sequence[Piece]) -> bool:
    """A bold line that orders something, or is one of several "label: value" lines.

    One that states something may lead into a list or a paragraph or two, but heads no more.
    """
    paragraphs = [each.text for each in section if isinstance(each, Text)]
    labels = [each.partition(":")[0] for each in paragraphs[:2] if is_labelled(each)]
    if is_labelled(text) and text.isupper() and labels and all(map(str.isupper, labels)):
        return True
    is_statement = states_something(text) or _BANS.match(text)
    is_apart = is_statement and len(paragraphs) == _FEWEST_UNRELATED
    return not text.endswith(":") and bool(is_apart or _ORDERS.search(text))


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
