"""The one model that every file format is read into."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class ItemList:
    items: tuple[str, ...]
    ordered: bool = False


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


Block = Heading | Paragraph | ItemList | Table


@dataclass(frozen=True)
class Document:
    """Blocks hold plain text on one line, with no markup left.

    `date` is when it was written, unless its site shows it as current. One that `is_off_menu`
    is on a site whose menus do not lead to it.
    """

    id: str
    blocks: tuple[Block, ...]
    date: datetime.date | None = None
    is_post: bool = False
    is_off_menu: bool = False


class Detail(NamedTuple):
    """A name, phone, address or hours that a page declares for programs, and whose it is."""

    owner: str
    kind: str
    value: str


def text_of(block: Block) -> str:
    """A line for each item or row."""
    if isinstance(block, Table):
        return "\n".join("\t".join(row).rstrip() for row in (block.header, *block.rows))
    return "\n".join(block.items) if isinstance(block, ItemList) else block.text
