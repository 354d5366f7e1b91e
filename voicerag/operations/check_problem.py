"""One thing that `check` warns of, and where it is."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "skipped", "unread", "omitted", "markup", "garbled", "long_word", "too_long", "orders",
    "contradiction", "dates", "exclude", "calibration", "taught",
]  # fmt: skip


@dataclass(frozen=True)
class Location:
    """A file without lines has a page, or else only a heading."""

    line: int | None = None
    page: int | None = None
    heading: str | None = None


@dataclass(frozen=True)
class Problem:
    kind: Kind
    files: tuple[str, ...]
    message: str
    quotes: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    """One for each of `files`, or none if the problem is the whole file's."""
