"""Cards: parts of a page whose title stands over their own content only."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bs4 import Tag

from voicerag.documents.document import Heading
from voicerag.documents.lines import could_be_heading, is_value
from voicerag.documents.passes.labels import as_entry
from voicerag.documents.pieces import Edge, Piece, Text, plain

_CARD_TAGS = frozenset({"details", "aside", "blockquote", "figure", "fieldset", "table"})
_CARD_CLASS = re.compile(
    r"(?:.*[-_])?(?:card|callout|alert|admonition|notice|panel|sidebar|tab-pane|toggle|blurb"
    r"|(?:accordion|faq)[-_]+(?:item|section))",
    re.IGNORECASE,
)
_UNMARKED_LEVEL = 7


def is_card(tag: Tag) -> bool:
    if tag.name in _CARD_TAGS or tag.get("role") in ("tabpanel", "alert", "complementary"):
        return True
    return any(map(_CARD_CLASS.fullmatch, tag.get_attribute_list("class")))


def title_level(pieces: Sequence[Piece]) -> int | None:
    """The level of the title that the pieces open with, if they do and there is more."""
    first = pieces[0] if len(pieces) > 1 else None
    if isinstance(first, Heading):
        return first.level
    is_title = isinstance(first, Text) and first.bold and could_be_heading(plain(first.text))
    return _UNMARKED_LEVEL if is_title else None


def with_title_first(pieces: list[Piece]) -> list[Piece]:
    """A price or a time that is set above a title belongs under it."""
    first = pieces[0] if pieces else None
    if not isinstance(first, Text) or not is_value(plain(first.text)):
        return pieces
    is_one_card = not any(isinstance(piece, Heading | Edge) for piece in pieces[2:])
    if is_one_card and title_level([*pieces[1:2], first]):
        return [pieces[1], first, *pieces[2:]]
    return pieces


def card(pieces: list[Piece]) -> list[Piece]:
    if len(pieces) == 1 and isinstance(pieces[0], Text):
        return [replace(pieces[0], bold=False)]  # A title with nothing under it is a remark.
    if entry := as_entry(pieces):
        return [entry]
    if all(isinstance(piece, Heading) for piece in pieces):
        return pieces
    return [Edge.START, *_under_title(pieces), Edge.END]


def _under_title(pieces: list[Piece]) -> list[Piece]:
    """A title that is only bold still stands over the marked headings inside its card."""
    title, *rest = pieces
    levels = [piece.level for piece in rest if isinstance(piece, Heading)]
    is_bold = isinstance(title, Text) and title_level(pieces) and not isinstance(rest[0], Heading)
    if not levels or not is_bold or not isinstance(title, Text):
        return pieces
    lowered = (replace(p, level=p.level + 1) if isinstance(p, Heading) else p for p in rest)
    return [Heading(min(levels), title.text), *lowered]


def row_of_cards(siblings: Sequence[list[Piece]]) -> list[Piece]:
    """Like elements side by side are cards if several open with a like title."""
    levels = list(map(title_level, siblings))
    top = min((level for level in levels if level is not None), default=None)
    if top is None or levels.count(top) < 2:
        return [piece for pieces in siblings for piece in pieces]
    groups: list[list[Piece]] = [[]]
    for pieces, level in zip(siblings, levels, strict=True):
        if level == top:
            groups.append([])
        groups[-1] += pieces
    return groups[0] + [piece for group in groups[1:] for piece in card(group)]
