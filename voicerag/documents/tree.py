"""What a reader sees in a file: a tree of typed spans. `passes/` decides what it means."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from voicerag.documents.document import Detail

WIDEST_CELL = 63
"""In columns, as in Word. A cell of this width reaches across its table."""


class Unreadable(Exception):
    """Why a file cannot be used, and the fix."""


class NotADocument(Unreadable):
    """A file that is sound, but is meant for a program and holds nothing for callers."""


@dataclass(frozen=True)
class Omission:
    """A part of a readable file that could not be read, and the fix."""

    what: str


@dataclass(frozen=True)
class Span:
    """Text with one look. `size` only compares the spans of one file."""

    text: str
    size: float = 0
    bold: bool = False
    struck: bool = False
    hidden: bool = False
    raised: bool = False
    lowered: bool = False


@dataclass(frozen=True)
class Bullet:
    ordered: bool = False
    depth: float = 0
    symbol: str = ""


@dataclass(frozen=True)
class Line:
    """A paragraph, heading or list item, which may hold line breaks. A title has level 0.

    One that is `bare` is in a file that has no means to mark a heading.
    """

    spans: Sequence[Span]
    heading_level: int | None = None
    bullet: Bullet | None = None
    bare: bool = False

    @classmethod
    def of(cls, text: str, size: float = 0, bold: bool = False, **kind: Any) -> "Line":
        return cls([Span(text, size, bold)], **kind)

    @property
    def text(self) -> str:
        """What is neither struck out nor hidden."""
        return "".join(span.text for span in self.spans if not (span.struck or span.hidden))

    def reworded(self, text: str) -> "Line":
        return replace(self, spans=[replace(self.spans[0], text=text)])


@dataclass(frozen=True)
class Cell:
    """A merged cell that `continues_above` or `continues_left` has that neighbour's text."""

    nodes: Sequence["Node"] = ()
    width: int = 1
    continues_above: bool = False
    continues_left: bool = False


@dataclass(frozen=True)
class Grid:
    """A table as it is drawn. `has_header` if the file marks its first row as one.

    If it `is_cut_out` of a sheet, that row names the columns or is blank, and no row is a title.
    """

    rows: Sequence[Sequence[Cell]]
    has_header: bool = False
    is_cut_out: bool = False

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], **kind: bool) -> "Grid":
        return cls([[Cell([Line([Span(text)])]) for text in row] for row in rows], **kind)


@dataclass(frozen=True)
class Group:
    """What is set together. Neighbours with the same `style` may be a row of cards.

    A heading in a card or a section stands over nothing after it. An item's lines are one item.
    """

    nodes: Sequence["Node"]
    role: Literal["block", "section", "card", "item", "address"] = "block"
    style: str = ""
    bold: bool = False
    bullet: Bullet = Bullet()


Node: TypeAlias = Line | Grid | Group | Omission


@dataclass(frozen=True)
class SitePart:
    """The header and footer around a web page, and the parts of its `<title>`."""

    nodes: Sequence[Node]
    titles: tuple[str, ...]
    details: tuple[Detail, ...] = ()


def lines_in(nodes: Iterable[Node]) -> Iterator[Line]:
    for node in nodes:
        if isinstance(node, Line):
            yield node
        elif isinstance(node, Group):
            yield from lines_in(node.nodes)
        elif isinstance(node, Grid):
            yield from lines_in(each for row in node.rows for cell in row for each in cell.nodes)


def with_children(node: Node, change: Callable[[Sequence[Node]], Iterable[Node]]) -> Node:
    """The node with `change` applied to what it holds, or to what each of its cells holds."""
    if isinstance(node, Group):
        return replace(node, nodes=list(change(node.nodes)))
    if isinstance(node, Grid):
        rows = [[replace(c, nodes=list(change(c.nodes))) for c in row] for row in node.rows]
        return replace(node, rows=rows)
    return node


def with_lines(nodes: Iterable[Node], change: Callable[[Line], Line]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, Line):
            yield change(node)
        else:
            yield with_children(node, lambda children: with_lines(children, change))
