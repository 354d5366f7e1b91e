"""A file as a flat list of strings: what the passes make of its tree, on the way to blocks."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from voicerag.documents.document import Heading, Table
from voicerag.documents.marks import CROSSED_BOXES, CROSSES, TICKS, UNTICKED

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff"
    r"\ud800-\udfff]"
)
# Where there are no styles, people strike text out with a combining stroke after each character.
_STROKED = re.compile(".[\u0335\u0336]+")
_BESIDE_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾⅐-⅞])|(?<=[¼½¾⅐-⅞])(?=\d)")
_BOX_SIGNS = frozenset(TICKS + CROSSES + CROSSED_BOXES + UNTICKED)
_LIGATURES_AND_WIDE_FORMS = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)]
_LOOK_ALIKES = {0x2010: "-", 0x2011: "-"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES_AND_WIDE_FORMS
}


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


def join_runs(runs: Sequence[Text]) -> list[Text]:
    """A paragraph from its differently styled runs; a bold first line is set apart."""
    for index, run in enumerate(runs):
        before, line_break, after = run.text.partition("\n")
        if line_break:
            first = _merged([*runs[:index], Text(before, run.size, run.bold)])
            rest = _merged([Text(after, run.size, run.bold), *runs[index + 1 :]])
            if first and rest and first[0].bold and not rest[0].bold:
                opens_anew = not rest[0].text.lstrip()[:1].islower()
                return first + rest if opens_anew else _merged(runs)
            break
    return _merged(runs)


def _merged(runs: Sequence[Text]) -> list[Text]:
    worded = [run for run in runs if any(map(str.isalnum, run.text))] or [
        run for run in runs if not _BOX_SIGNS.isdisjoint(run.text)
    ]
    if not worded:
        return []
    text = "".join(run.text for run in runs)
    return [Text(text, min(run.size for run in worded), all(run.bold for run in worded))]
