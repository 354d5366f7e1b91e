"""What `layout` flattens the tree into, for the later passes. No reader gives these."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from voicerag.documents.document import Heading, ItemList, Paragraph, Table
from voicerag.documents.tree import Omission

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Text:
    """Text that may be a paragraph or a heading; line breaks are kept.

    `size` only compares texts of one file. With `bare`, the file has no means to mark a heading.
    """

    text: str
    size: float = 0
    bold: bool = False
    bare: bool = False


@dataclass(frozen=True)
class Item:
    text: str
    ordered: bool = False
    depth: float = 0


class Edge(Enum):
    """Of a card. A heading inside one stands over nothing after its end."""

    START = auto()
    END = auto()


Piece = Text | Item | Heading | Table | Omission | Edge


def with_text(part: _Part, change: Callable[[str], str]) -> _Part:
    """A piece or a block with each of its strings changed. Anything else stays as it is."""
    if isinstance(part, Table):
        header, *rows = (tuple(map(change, row)) for row in (part.header, *part.rows))
        return replace(part, header=header, rows=tuple(rows))
    if isinstance(part, ItemList):
        return replace(part, items=tuple(map(change, part.items)))
    if isinstance(part, Text | Item | Heading | Paragraph):
        return replace(part, text=change(part.text))
    return part
