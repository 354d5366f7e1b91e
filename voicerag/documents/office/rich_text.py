"""RTF, as WordPad, TextEdit and Word save it, with tracked changes accepted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise

from voicerag.documents.office.flow import EMBEDDED, document
from voicerag.documents.office.rtf_groups import Control, parse
from voicerag.documents.office.rtf_text import Characters, Event, Marker, TextBox
from voicerag.documents.office.runs import Run, line_of
from voicerag.documents.tree import Bullet, Cell, Grid, Line, Node, SitePart

_PARAGRAPH_ENDS = ("par", "\n", "\r", "sect", "cell", "nestcell")
_PARAGRAPH_SETTINGS = ("s", "outlinelevel", "ls", "ilvl", "intbl", "itap")
_BODY_LEVEL = 9
_DEEPEST = 20


def read(data: bytes) -> Iterator[Node | SitePart]:
    root = parse(data)
    styles = {
        style.controls.get("s"): style.text.lower()
        for sheet in root.find("stylesheet")
        for style in sheet.find("s")
    }
    characters = Characters(root)
    # The first page's own header is kept when it is no longer shown.
    kinds = ("", "r", "f" * ("titlepg" in root.controls), "l" * ("facingp" in root.controls))
    names = {edge + kind for edge in ("header", "footer") for kind in kinds}
    groups = [root, *(group for group in root.find() if group.name in names)]
    body, *margins = (_Layout(styles).parts(characters.events(group)) for group in groups)
    yield from document(body, chain(*margins), has_picture=any(root.find("pict")))
    if any(root.find("object")):
        yield EMBEDDED


@dataclass
class _Row:
    """RTF has no tables, only rows, each with the right edges of its own cells."""

    edges: list[int] = field(default_factory=lambda: [0])
    merges: list[set[str]] = field(default_factory=lambda: [set()])
    is_header: bool = False
    cells: Sequence[Sequence[Node]] = ()


@dataclass
class _Table:
    rows: list[_Row] = field(default_factory=list)
    cells: list[list[Node]] = field(default_factory=lambda: [[]])


class _Layout:
    def __init__(self, styles: dict[int | None, str]) -> None:
        self._styles = styles
        self._settings: dict[str, int] = {}
        self._runs: list[Run] = []
        self._marker: str | None = None
        self._markers: dict[tuple[int, int], str] = {}
        self._floating: list[Node] = []
        self._row = _Row()
        # The page is the one cell of an outermost table.
        self._tables = [_Table()]

    def parts(self, events: Iterable[Event]) -> list[Node]:
        for event in events:
            if isinstance(event, Run):
                self._runs.append(event)
            elif isinstance(event, Marker):
                self._marker = line_of(event.runs).text.strip()
            elif isinstance(event, TextBox):
                self._floating += _Layout(self._styles).parts(event.events)
            else:
                self._control(event)
        self._end_paragraph(0)
        return self._tables[0].cells[0]

    def _control(self, control: Control) -> None:
        word, value = control
        if word in _PARAGRAPH_ENDS:
            self._end_paragraph(self._depth(word))
            if word.endswith("cell"):
                self._tables[-1].cells.append([])
        elif word in ("row", "nestrow") and len(self._tables) > 1:
            table = self._tables[-1]
            cells = table.cells if table.cells[-1] else table.cells[:-1]
            table.rows.append(replace(self._row, cells=cells))
            table.cells = [[]]
        elif word == "pard":
            self._settings = {}
        elif word in _PARAGRAPH_SETTINGS:
            self._settings[word] = value or 0
        elif word == "trowd":
            self._row = _Row()
        elif word == "trleft":
            self._row.edges[0] = value or 0
        elif word == "trhdr":
            self._row.is_header = value != 0
        elif word in ("clvmrg", "clmrg"):
            self._row.merges[-1].add(word)
        elif word == "cellx":
            self._row.edges.append(value or 0)
            self._row.merges.append(set())

    def _depth(self, ending: str) -> int:
        """In how many tables the paragraph stands."""
        is_in_row = len(self._tables) > 1 and len(self._tables[1].cells) > 1
        least = 2 if ending == "nestcell" else int("intbl" in self._settings or is_in_row)
        return 1 if ending == "cell" else min(max(self._settings.get("itap", 0), least), _DEEPEST)

    def _end_paragraph(self, depth: int) -> None:
        while len(self._tables) > depth + 1:
            ended = self._tables.pop()
            unclosed = [part for cell in ended.cells for part in cell]
            self._tables[-1].cells[-1] += [_grid(ended.rows), *unclosed]
        self._tables += [_Table() for _ in range(depth + 1 - len(self._tables))]
        self._tables[-1].cells[-1] += [*self._line(), *self._floating]
        self._runs, self._marker, self._floating = [], None, []

    def _line(self) -> Iterator[Line]:
        style = self._styles.get(self._settings.get("s"), "")
        if re.match(r"toc ?(?:\d|heading)", style):
            return
        named = re.fullmatch(r"heading (\d)", style)
        level = self._settings.get("outlinelevel", int(named[1]) - 1 if named else _BODY_LEVEL) + 1
        bullet = None
        if self._marker or self._settings.get("ls"):
            place = (self._settings.get("ls", 0), self._settings.get("ilvl", 0))
            # Some programs write the marker of only the first item.
            self._markers[place] = marker = self._marker or self._markers.get(place, "")
            is_ordered = bool(re.fullmatch(r"\(?(?:[\d.]+|[a-zA-Z]+[.)])\)?", marker))
            bullet = Bullet(is_ordered, place[1], "" if is_ordered else marker)
        heading_level = 0 if style == "title" else level if level <= _BODY_LEVEL else None
        yield line_of(_whole_characters(self._runs), heading_level, bullet)


def _whole_characters(runs: Iterable[Run]) -> Iterator[Run]:
    """A character such as an emoji is written as two halves."""
    for look, group in groupby(runs, key=lambda run: replace(run, text="")):
        halves = "".join(run.text for run in group).encode("utf-16", "surrogatepass")
        yield replace(look, text=halves.decode("utf-16", "replace"))


def _grid(rows: Sequence[_Row]) -> Grid:
    """The row with the most cells sets the columns. A cell has those whose middle it covers."""
    widest = max((row.edges for row in rows), key=len, default=[])
    middles = [(left + right) / 2 for left, right in pairwise(widest[:64])]
    grid = []
    for row in rows:
        is_placed = len(row.cells) + 1 == len(row.edges) < len(widest)
        skipped = sum(middle < row.edges[0] for middle in middles) if is_placed else 0
        cells = [Cell(width=skipped)] if skipped else []
        for at, parts in enumerate(row.cells):
            span = sum(row.edges[at] <= m < row.edges[at + 1] for m in middles) if is_placed else 1
            merges = row.merges[at] if at < len(row.merges) else set()
            cells.append(Cell(parts, max(1, span), "clvmrg" in merges, "clmrg" in merges))
        grid.append(cells)
    return Grid(grid, bool(rows) and rows[0].is_header and not rows[-1].is_header)
