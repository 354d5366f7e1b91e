"""A file as a flat list of strings: what the passes make of its tree, on the way to blocks."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeVar

from voicerag.documents.document import Heading, ItemList, Paragraph, Table

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
    r"\ud800-\udfff]"
)
# Where there are no styles, people strike text out with a combining stroke after each character.
_STROKED = re.compile(".[\u0335\u0336]+")
_BESIDE_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾⅐-⅞])|(?<=[¼½¾⅐-⅞])(?=\d)")
_LIGATURES_AND_WIDE_FORMS = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)]
_LOOK_ALIKES = {0x2010: "-", 0x2011: "-"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES_AND_WIDE_FORMS
}
_Part = TypeVar("_Part")


class Unreadable(Exception):
    """Why a file cannot be used, and the fix."""


class NotADocument(Unreadable):
    """A file that is sound, but is meant for a program and holds nothing for callers."""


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


@dataclass(frozen=True)
class Omission:
    """A part of a readable file that could not be read, and the fix."""

    what: str


class Edge(Enum):
    """Of a card. A heading inside one stands over nothing after its end."""

    START = auto()
    END = auto()


Piece = Text | Item | Heading | Table | Omission | Edge


def plain(text: str) -> str:
    """One line, single spaces, and nothing invisible."""
    visible = _INVISIBLE.sub("", text)
    if not visible.isascii():
        visible = unicodedata.normalize("NFC", _STROKED.sub("", visible).translate(_LOOK_ALIKES))
        visible = _BESIDE_FRACTION.sub(" ", visible)
    return " ".join(visible.split())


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
